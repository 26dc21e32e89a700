"""What format 1 stored still opens, with the same money. The room is `tests/support/eventful.py`'s."""

import csv
import gzip
import io
import re
import zipfile
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import orjson
import pytest
from sqlalchemy import func, select

from dealerassist.audit import bundle
from dealerassist.audit.checkpoint import read_checkpoint, written
from dealerassist.audit.hash_checks import Fault
from dealerassist.audit.merkle import leaf_hash
from dealerassist.audit.verdict import VerifyOptions
from dealerassist.reports import exports
from dealerassist.reports.report import Scope
from dealerassist.rules.poker.showdown import why_returned
from dealerassist.service import checkpoints, restoring, verifying
from dealerassist.store.database import Database
from dealerassist.store.projections import ROUNDS
from tests.support.eventful import PRIVATE
from tests.support.evidence import SECOND, FloorOffice, Forger, said, unpacked
from tests.support.room import Clock, Room, quick_service

ROOMS = Path(__file__).parents[1] / "rooms"
RELEASED = ROOMS / "4"
HELD = VerifyOptions(held=[read_checkpoint((RELEASED / "checkpoint").read_text(encoding="utf-8"))])
SECOND_DAY, DAY_OF_NOTES = date(2026, 12, 11), date(2026, 12, 12)


def restored(stored, folder, url=None):
    (folder / "backup").write_bytes(gzip.decompress((stored / "room.backup.gz").read_bytes()))
    clock = Clock()
    clock.now = datetime(2026, 12, 13, 21, tzinfo=UTC)
    service = quick_service(Database(folder / "data", url), clock)
    restoring.restore(service, folder / "backup")
    return FloorOffice(Room(service))


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    office = restored(RELEASED, tmp_path_factory.mktemp("released"))
    yield office
    office.room.database.close()


@pytest.mark.parametrize("stored", ["4", "5"])
@pytest.mark.parametrize("name", ["whole.zip", "second-day.zip", "receipt.json"])
def test_stored_evidence_verifies(stored, name, tmp_path):
    words = said((ROOMS / stored / name).read_bytes(), tmp_path)
    has_gaps = (stored, name) == ("4", "second-day.zip")  # it came without the earlier entries that it rests on
    assert words.startswith("The log holds only as far as it could be checked" if has_gaps else "The log holds: ")
    assert ("(round.corrected, table A, round 1) is not proved" in words) == has_gaps


def test_a_correction_that_lacks_its_earlier_entries_is_still_held_to_its_own_figures(office, tmp_path):
    forger = Forger(office.room)
    entry = next(each for each in forger.find("round.corrected", "A") if each["round"] == 1)
    for difference, cents in zip(entry["data"]["differences"], (100, -100), strict=False):
        difference["now"] += cents
    with pytest.raises(Fault, match="do not end at its own figures"):
        said(forger.rewrite({entry["seq"]: entry}).days(office.export(day=SECOND_DAY), with_earlier=False), tmp_path)


@pytest.mark.parametrize("name", ["collections", "drop", "rounds", "wagers"])
def test_its_reports_are_what_they_were(office, name):
    job = exports.Job(name, "csv", Scope(date(2026, 12, 1), date(2026, 12, 31)))
    exports.write(office.room.service, job, out := io.BytesIO())
    with zipfile.ZipFile(RELEASED / "reports.zip") as reports:
        then = [*csv.DictReader(reports.read(f"{name}.csv").decode("utf-8-sig").splitlines())]
    now = [*csv.DictReader(out.getvalue().decode("utf-8-sig").splitlines())]
    if name == "drop":  # it used to compute what the room kept after corrections, and not what went into the box
        for row in now:
            del row["Uncounted"]
            assert (row.pop("Fees"), row.pop("Buy-ins")) == (row["Computed"], "0.00")
            given_back, not_dropped, in_play = (Decimal(row.pop(c)) for c in ("Given back", "Not dropped", "In play"))
            gap = given_back - not_dropped + in_play
            row["Computed"] = str(Decimal(row["Computed"]) - gap)
            row["Over"] = row["Over"] and str(Decimal(row["Over"]) + gap)
    if name == "rounds":  # which has gained three columns
        for row in now:
            bonus_bets, commission, house = (row.pop(c) for c in ("Bonus bets", "Commission", "House"))
            assert bonus_bets == "0.00"
            assert not house or Decimal(house) == Decimal(row["Bank"]) + Decimal(commission)
    if name == "wagers":  # and so has this
        assert {row.pop(c) for row in now for c in ("Bet", "Line")} == {""}
        fees = sum(Decimal(row.pop("Fees")) for row in now)
        of_banked_rounds = select(func.sum(ROUNDS.c.collection)).filter_by(kind="banked")
        with office.room.database.read() as conn:
            assert fees * 100 == conn.scalar(of_banked_rounds)
    for row in (*then, *now):
        del row["Log size"]
        row["Dealer"] = row.get("Dealer", "").partition(" (token")[0]
    assert then
    assert sorted(now, key=str) == sorted(then, key=str)


@pytest.mark.parametrize("stored", ["4", "5"])
def test_it_plays_on_from_the_middle_of_a_dispute_and_its_old_rounds_can_be_put_right(stored, tmp_path, url):
    office = restored(ROOMS / stored, tmp_path, url)
    held = VerifyOptions(held=[read_checkpoint((ROOMS / stored / "checkpoint").read_text(encoding="utf-8"))])
    dealer = office.room.dealer(table="N")
    assert dealer.table.hold == f"Open complaint: {PRIVATE}"
    dealer.do("decide", decision="It stands", **SECOND)
    dealer.do("undo", **SECOND)
    for seat in (3, 1):
        dealer.do("read", seat=seat, hand="win")
    dealer.do("close")
    office.room.dealer(table="W").do("close")
    office.void("N", 1, return_collection=True)
    office.resolve(office.room.entries("round.corrected")[0], "paid-by-house")
    office.correct("A", 3, hands=[{"seat": 2, "hand": "lose"}])
    office.correct("L", 1, wagers=[{"seat": 1, "amounts": [1600]}])
    office.next_day()
    checkpoints.sign(office.room.service)
    assert verifying.verify(office.room.service, held).notes[0] == "Every derived table is what the log gives."
    assert [each.type for each in office.room.entries() if each.v == 2 and b"555-0142" in each.line] == []
    assert "A held checkpoint covers the first" in said(office.export(), tmp_path, held)
    for table, number in (("A", 1), ("A", 2), ("L", 1), ("L", 4), ("C", 1), ("P", 1), ("G", 2), ("N", 1)):
        for page in ("", "/print", "/what-if"):
            assert office.client.get(f"/floor/tables/{table}/rounds/{number}{page}").status_code == 200
    assert f"Correction: {PRIVATE}" in office.client.get("/floor/tables/N/rounds/1").text
    office.room.database.close()


def withheld_in(content):
    lines = zipfile.ZipFile(io.BytesIO(content)).read(bundle.ENTRIES).splitlines()
    return [entry for entry in map(orjson.loads, lines) if "withheld" in entry]


def test_its_typed_text_is_withheld_from_evidence_and_verify_says_how_much(office, tmp_path):
    for content in (office.export(), office.export(day=DAY_OF_NOTES)):
        assert b"555-0142" not in unpacked(content)
        words = said(content, tmp_path, HELD if b"proof.json" not in content else VerifyOptions())
        assert words.startswith("The log holds only as far as it could be checked")
        assert re.search(r"\n\d+ old entries are withheld.*\nMoney depends on \d+ of them", words)
    assert b"555-0142" not in unpacked(office.export("request", day=DAY_OF_NOTES))
    whole = office.export()
    assert f"\n{len(withheld_in(whole))} old entries are withheld" in said(whole, tmp_path, VerifyOptions(replay=False))
    typed = {each.seq for each in office.room.entries() if b"555-0142" in each.line or b"The camera" in each.line}
    assert typed <= {each["seq"] for each in withheld_in(whole)}


def test_its_typed_text_goes_out_when_that_is_asked_for_and_then_all_is_proved(office, tmp_path):
    assert "old_notes" in office.client.get("/proof").text
    content = office.client.get("/proof/evidence?first=&last=&old_notes=on").data
    assert b"555-0142" in unpacked(content)
    assert said(content, tmp_path, HELD).startswith("The log holds: ")
    assert office.room.entries("export.made")[-1].data["scope"] == {"old_notes": True}


def test_a_receipt_for_an_old_round_withholds_its_reasons_unless_they_are_asked_for(office, tmp_path):
    receipt = office.client.get("/api/v1/tables/N/rounds/1/receipt").data
    assert b"555-0142" not in receipt
    assert "\n1 old entry is withheld" in said(receipt, tmp_path)
    address = re.search(r'href="([^"]*old_notes[^"]*)"', office.client.get("/floor/tables/N/rounds/1").text)[1]
    assert said(office.client.get(address).data, tmp_path).startswith("The log holds: ")
    assert b"555-0142" in office.client.get("/api/v1/tables/N/rounds/1/receipt?old_notes=true").data


def test_an_old_hand_shows_the_bet_that_went_back_apart_from_the_pot(office):
    ruling = next(each for each in office.room.entries("round.settled") if each.table == "L").event.ruling
    assert [str(why_returned(award)) for award in ruling.awards[:2]] == [
        "$8 bet after the draw goes back: a seven was checked.",
        "$16 bet after the draw goes back: a seven was checked.",
    ]


def hiding(forger, entry, **changes):
    """The honest log, with a copy in this entry's place."""
    forger.lines[entry["seq"]] = orjson.dumps(
        entry | changes | {"withheld": written(leaf_hash(forger.honest[entry["seq"]]))}
    )
    return forger.whole()


def test_only_an_old_entry_that_can_hold_typed_text_may_be_withheld(office, forger, tmp_path):
    old = Forger(office.room)
    for content in (hiding(old, old.find("round.settled")[0]), hiding(forger, forger.find("round.corrected")[0])):
        with pytest.raises(Fault, match="is withheld, but only an entry of format 1 with typed text may be"):
            said(content, tmp_path, VerifyOptions(replay=False))


def test_a_withheld_entrys_hash_and_its_copys_figures_are_both_checked(office, tmp_path):
    copy = next(each for each in withheld_in(office.export()) if each["type"] == "round.corrected")
    forger = Forger(office.room)
    forger.lines[copy["seq"]] = orjson.dumps(copy | {"withheld": written(bytes(32))})
    with pytest.raises(Fault, match="is not as it was"):
        said(forger.whole(), tmp_path)
    copy["data"]["differences"][0]["was"] += 100
    forger.lines[copy["seq"]] = orjson.dumps(copy)
    with pytest.raises(Fault, match="the differences"):
        said(forger.whole(), tmp_path)
