"""A correction is worked out again from what it corrects, in every form that evidence takes."""

import io
import tracemalloc
import zipfile
from dataclasses import replace

import orjson
import pytest

from dealerassist.audit.hash_checks import Fault, Unproved
from dealerassist.audit.replay.replayer import Replayer
from dealerassist.audit.verdict import VerifyOptions
from dealerassist.common.json_forms import write_json
from dealerassist.demo import sample
from dealerassist.room.corrections.figures import Difference
from dealerassist.room.round_events import RoundCorrected
from dealerassist.rules.banked.ruling import REVISION
from dealerassist.service import checkpoints, corrections, verifying
from dealerassist.table.parties import Party, bank_number, wager_at
from tests.support.evidence import SECOND, FloorOffice, Forger, said
from tests.support.poker import poker_rules
from tests.support.room import TABLE

INVENTED = [
    {"party": write_json(wager_at(3, 1)), "patrons": [3], "was": -5_002_500, "now": -2500},
    {"party": write_json(bank_number(1)), "patrons": [1, 9], "was": 5_000_000, "now": 0},
]


def corrections_of(forger, table, number):
    return [entry for entry in forger.find("round.corrected", table) if entry["round"] == number]


def forge(forger, entry, change):
    change(entry["data"])
    return forger.rewrite({entry["seq"]: entry})


def overstate(data):
    """One party is owed $50,000 more, at another's cost. The differences still sum to zero."""
    data["differences"][0]["was"] -= 5_000_000
    data["differences"][1]["was"] += 5_000_000


def every_form(eventful, forger, table, number):
    """The forger's log as each kind of file, with how it is verified."""
    first_day = forger.checkpoint_at(forger.find("day.opened")[1]["seq"] + 1)
    yield forger.whole(), VerifyOptions()
    yield forger.whole(), VerifyOptions(held=[first_day], resume=True)
    yield forger.days(eventful.office.export(day=eventful.second_day)), VerifyOptions()
    yield forger.receipt(eventful.office.export("receipt", table=table, round=number)), VerifyOptions()


def test_honest_corrections_hold_in_every_form(eventful, forger, tmp_path):
    for content, asked in every_form(eventful, forger, "A", 1):
        assert said(content, tmp_path, asked).startswith("The log holds: ")
    assert "entries from earlier days" in said(eventful.office.export(day=eventful.second_day), tmp_path)
    assert verifying.verify(eventful.room.service).replayer.unchecked == []
    first_day = forger.checkpoint_at(forger.find("day.opened")[1]["seq"] + 1)
    assert verifying.verify(eventful.room.service, VerifyOptions(held=[first_day], resume=True)).first > 0


def another_owner(data):
    data["figures"]["wagers"][1]["parts"][0]["patron"] = 15
    for each in data["differences"]:
        each["patrons"] = [15] if each["party"].get("seat") == 3 else each["patrons"]


def other_payers(data):
    """The same fees go back, but the seat's and the bank's are exchanged."""
    seat, bank = (
        each
        for each in data["differences"]
        if str(Party(**each["party"])) in ("seat 2 (collection)", "bank 1 (collection)")
    )
    seat["was"], bank["was"] = bank["was"], seat["was"]


# Table A's round 1 is corrected twice, voided, has its collection given back, and is restored. Round 2 is a misdeal.
FORGERIES = {
    "invented differences": (
        1,
        0,
        lambda d: d.update(differences=INVENTED, resolutions=["paid-by-house"] * 2),
        "differences",
    ),
    "an overstated difference": (1, 0, overstate, r"the differences \(.*\) \(was\)"),
    "differences left out": (1, 0, lambda d: d.update(differences=[], resolutions=[]), "the differences"),
    "another party": (1, 0, lambda d: d["differences"][0].update(party=write_json(wager_at(5, 1))), "the differences"),
    "another patron": (1, 0, lambda d: d["differences"][0].update(patrons=[15]), r"\(patrons\)"),
    "another owner": (1, 0, another_owner, "whose the wager on seat 3 is"),
    "another owner, declared, of a wager at the table": (
        1,
        0,
        lambda d: another_owner(d) or d.update(rebooked=[write_json(wager_at(3, 1))]),
        "Only a wager on a paper sheet",
    ),
    "a resolution too few": (1, 0, lambda d: d["resolutions"].pop(), "one resolution for each"),
    "one signer": (1, 0, lambda d: d.update(signatures=d["signatures"][:1] * 2), "two different people"),
    "another entry": (1, 1, lambda d: d.update(corrects=d["corrects"] - 1), "the entry that held the round's figures"),
    "other limits": (1, 1, lambda d: d["figures"]["request"]["limits"].update(min=500), r"the request \(limits\)"),
    "a void with a wager less": (1, 2, lambda d: d["figures"]["wagers"].pop(), "a void's figures"),
    "its payouts taken out": (1, 0, lambda d: d["figures"].update(ruling=None), "a round with no payouts"),
    "a restore from nothing": (
        1,
        4,
        lambda d: d["figures"]["request"]["options"].update(spots=2),
        r"the request \(options\)",
    ),
    "a misdeal's payers": (2, 0, other_payers, r"the differences \(seat 2 \(collection\)\)"),
}


@pytest.mark.parametrize(("number", "nth", "change", "finding"), FORGERIES.values(), ids=FORGERIES)
def test_a_forged_correction_is_caught_in_every_form(eventful, forger, tmp_path, number, nth, change, finding):
    entry = corrections_of(forger, "A", number)[nth]
    for content, asked in every_form(eventful, forge(forger, entry, change), "A", number):
        with pytest.raises(Fault, match=rf"Entry {entry['seq']} \(table A, round {number}\): .*{finding}"):
            said(content, tmp_path, asked)


def test_a_correction_cannot_count_an_open_debt_as_settled(lite_room, tmp_path):
    office = FloorOffice(lite_room)
    lite_room.dealer().short_bank_round()
    office.correct(TABLE, 1, hands=[{"seat": 3, "hand": "push"}])
    day = office.next_day()
    office.resolve(lite_room.entries("round.corrected")[0], "recovered")
    office.void(TABLE, 1)
    days, receipt = office.export(day=day), office.export("receipt", table=TABLE, round=1)
    forger = Forger(lite_room)
    forge(forger, forger.find("difference.resolved")[0], lambda data: data.update(resolution="written-off"))
    for content in (forger.whole(), forger.days(days), forger.receipt(receipt)):
        with pytest.raises(Fault, match=r"the differences \(seat 3\)"):
            said(content, tmp_path)


def test_a_correction_cannot_leave_the_dealer_told_to_move_its_chips(lite_room, tmp_path):
    office, dealer = FloorOffice(lite_room), lite_room.dealer().to_the_dice(seats=(1, 2))
    dealer.do("dice", total=9)
    dealer.do("read", seat=2, hand="win")
    dealer.do("read", seat=2, hand="lose")
    dealer.do("close")
    with lite_room.service.transaction(None, "sign") as tx:
        closing = lite_room.entries("round.settled")[0]
        figures = corrections.figures_at(tx.conn, closing.seq)
        tx.record(RoundCorrected(closing.seq, "", (3, 4), REVISION, figures, (), ()), lite_room.table(), 1)
    with pytest.raises(Fault, match="still told to move chips"):
        said(office.export(), tmp_path)


def test_a_correction_cannot_pass_over_the_one_before_it(forger, tmp_path):
    first, second = corrections_of(forger, "A", 1)[:2]
    forger.rewrite({second["seq"]: second | {"data": first["data"]}})
    with pytest.raises(Fault, match="the entry that held the round's figures"):
        said(forger.whole(), tmp_path)


@pytest.mark.parametrize(
    ("filing", "finding"),
    [
        ({"round": 3}, "the entry that held the round's figures"),
        ({"table": "H"}, "the entry that held the round's figures"),
        ({"round": 99}, "has not closed"),
        ({"round": 900_000_077}, "no such earlier entry"),
        ({"version": 1}, "has no version"),
    ],
)
def test_a_correction_is_of_its_own_table_and_round(forger, tmp_path, filing, finding):
    entry = corrections_of(forger, "A", 1)[0]
    with pytest.raises(Fault, match=finding):
        said(forger.rewrite({entry["seq"]: entry | filing}).whole(), tmp_path)


PAPER = "the last paper round at table A"


@pytest.mark.parametrize(
    ("kind", "nth", "change", "finding"),
    [
        ("difference.resolved", 1, lambda d: d.update(party=write_json(wager_at(7, 1))), "no difference for seat 7"),
        ("difference.resolved", 1, lambda d: d.update(was="open"), "how it was resolved before"),
        ("box.counted", 1, lambda d: d.update(was=None), "the box's count before"),
        ("round.settled", PAPER, lambda d: d.update(late=None), "neither at its table nor from a paper sheet"),
        ("round.settled", PAPER, lambda d: d["late"]["discrepancies"][0].update(due=4000), "where its sheet differs"),
    ],
)
def test_what_else_looks_back_is_held_to_an_earlier_day(eventful, forger, tmp_path, kind, nth, change, finding):
    entries = forger.find(kind)
    if nth is PAPER:
        entries, nth = [each for each in forger.find(kind, "A") if each["data"].get("late")], -1
    forge(forger, entries[nth], change)
    for content in (forger.whole(), forger.days(eventful.office.export(day=eventful.second_day))):
        with pytest.raises(Fault, match=finding):
            said(content, tmp_path)


def test_a_day_of_format_2_cannot_pass_for_an_older_one_by_naming_no_revision(eventful, forger, tmp_path):
    forge(forger, forger.find("day.opened")[1], lambda data: data.update(revision=None))
    with pytest.raises(Fault, match="names revision None"):
        said(forger.days(eventful.office.export(day=eventful.second_day), with_earlier=False), tmp_path)


def test_leaving_the_earlier_entries_out_gets_a_forger_nowhere(eventful, forger, tmp_path):
    honest, entry = eventful.office.export(day=eventful.second_day), corrections_of(forger, "A", 1)[0]
    overstate(entry["data"])
    forger.rewrite({entry["seq"]: entry})
    with pytest.raises(Unproved, match=f"Entry {entry['seq']} .* is not proved"):
        said(forger.days(honest, with_earlier=False), tmp_path)


def test_an_earlier_entry_must_be_in_the_log(eventful, forger, tmp_path):
    bundle = forger.days(eventful.office.export(day=eventful.second_day))
    with pytest.raises(Fault, match="is not in the log that the checkpoint signs"):
        said(with_member(bundle, "earlier.jsonl", lambda text: text.replace(b"2500", b"2600")), tmp_path)
    with pytest.raises(Unproved, match="is not proved"):
        said(with_member(bundle, "earlier.jsonl", lambda text: b""), tmp_path)


def with_member(bundle, name, change):
    with zipfile.ZipFile(io.BytesIO(bundle)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        for each in old.namelist():
            new.writestr(each, change(old.read(each)) if each == name else old.read(each))
    return out.getvalue()


@pytest.mark.parametrize("left_out", [0, 1])
def test_a_receipt_with_an_entry_left_out_is_refused(eventful, tmp_path, left_out):
    receipt = orjson.loads(eventful.office.export("receipt", table="A", round=1))
    del receipt["entries"][left_out]
    with pytest.raises(Fault, match=r"A receipt is the entry that closed|the entry that held"):
        said(orjson.dumps(receipt), tmp_path)


def test_a_misdeals_receipt_without_its_postings_still_gives_back_only_what_was_collected(eventful, forger, tmp_path):
    honest, entry = eventful.office.export("receipt", table="A", round=2), corrections_of(forger, "A", 2)[0]
    assert "is not proved" in said(forger.receipt(honest, with_earlier=False), tmp_path)
    forge(forger, entry, overstate)
    with pytest.raises(Fault, match="the fees given back"):
        said(forger.receipt(honest, with_earlier=False), tmp_path)


@pytest.mark.parametrize("resume", [False, True])
def test_an_invented_correction_in_the_live_database_is_caught(room, tmp_path, resume):
    office = FloorOffice(room)
    room.dealer().short_bank_round()
    office.correct(TABLE, 1, hands=[{"seat": 3, "hand": "push"}])
    day = office.next_day()
    asked = VerifyOptions(held=[checkpoints.sign(room.service)], resume=resume)
    office.void(TABLE, 1)
    assert verifying.verify(room.service, asked).replayer.unchecked == []
    assert said(office.export(day=day), tmp_path).startswith("The log holds: ")

    honest, void = room.entries("round.corrected")
    invented = Difference(wager_at(3, 1), (3,), -5_000_000, 0), Difference(bank_number(1), (1,), 5_000_000, 0)
    forged = replace(honest.event, corrects=void.seq, differences=invented, resolutions=("paid-by-house",) * 2)
    with room.service.transaction(None, "sign") as tx:
        tx.record(forged, room.table(), 1)
    with pytest.raises(Fault, match="the differences"):
        verifying.verify(room.service, asked)


def test_the_verifiers_memory_does_not_grow_with_the_rounds_that_it_puts_aside(lite_room):
    lite_room.dealer().short_bank_round()
    settled, replayer = Forger(lite_room).find("round.settled")[0], Replayer()
    tracemalloc.start()
    for number in range(5000):
        replayer.recall(number, orjson.dumps(settled | {"round": number}))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 100 * len(orjson.dumps(settled))


def test_a_collection_that_was_waived_and_then_charged_stays_charged(lite_room):
    office = FloorOffice(lite_room)
    dealer = office.table("P", poker_rules("holdem"), 1, 2)
    dealer.do("waive", reason=sample.WAIVERS[0], **SECOND)
    dealer.do("close")
    office.correct("P", 1, waivers=[{"reason": None}])
    office.correct("P", 1, hands=[{"seat": 1, "hand": "win"}], wagers=[{"seat": s, "amounts": [800]} for s in (1, 2)])
    assert [entry.data["figures"]["collection"] for entry in lite_room.entries("round.corrected")] == [200, 200]
    verifying.verify(lite_room.service)
