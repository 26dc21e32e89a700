"""Packets of days that the first release logged, of days that a wrong clock opened, and the first release's own."""

from datetime import date, timedelta
from pathlib import Path

import orjson
import pytest

from dealerassist.audit.checkpoint import written
from dealerassist.audit.hash_checks import Fault
from dealerassist.audit.merkle import leaf_hash
from dealerassist.audit.verdict import VerifyOptions
from tests.audit.test_released_room import DAY_OF_NOTES, RELEASED, SECOND_DAY, restored
from tests.service.test_gaming_days import YEAR, Floor, freeze
from tests.support import packets
from tests.support.evidence import SECOND, unpacked
from tests.support.room import TABLE

FIRST_DAY, DAY_OF_THE_UPGRADE, FIRST_NEW_DAY = date(2026, 12, 10), date(2026, 12, 13), date(2026, 12, 14)


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    office = restored(RELEASED, tmp_path_factory.mktemp("released"))
    office.room.dealer(table="W").do("close")
    office.correct("A", 3, hands=[{"seat": 2, "hand": "lose"}])
    office.next_day()
    office.room.dealer(table="N").do("decide", decision="It stands", **SECOND)
    office.void("N", 1, return_collection=True)
    office.next_day()
    yield office.room
    office.room.database.close()


def test_a_packet_of_the_first_release_verifies_but_for_its_reports(tmp_path):
    words = packets.Packet((Path(__file__).parent / "released-packet.zip").read_bytes()).said(tmp_path)
    assert "Gaming day 2026-12-10 is complete" in words
    assert "Its reports are NOT checked" in words


@pytest.mark.parametrize("notes", [False, True])
@pytest.mark.parametrize("day", [FIRST_DAY, SECOND_DAY, DAY_OF_NOTES, DAY_OF_THE_UPGRADE])
def test_an_old_days_reports_are_checked_and_it_is_not_called_complete(room, day, notes, tmp_path):
    packet = packets.export(room, day, tables="A,N,W", notes=notes)
    words = packet.said(tmp_path)
    assert words.startswith("The log holds only as far as it could be checked")
    assert f"it is NOT shown that these gaming days are complete: {day}." in words
    assert "Its CSV reports" in words
    assert b'"L"' not in packet.evidence["entries.jsonl"]
    assert notes or b"555-0142" not in unpacked(packet.content)
    assert b"Case: " not in packet.evidence["entries.jsonl"]


def test_old_days_of_the_whole_room_are_complete_unless_an_export_is_withheld(room, tmp_path):
    assert "to 2026-12-11 are complete" in packets.export(room, FIRST_DAY, SECOND_DAY, notes=True).said(tmp_path)
    assert "NOT shown" in packets.export(room, DAY_OF_NOTES).said(tmp_path)


def test_the_days_after_an_upgrade_are_shown_complete(room, tmp_path):
    assert "gaming day 2026-12-14 is complete" in packets.export(room, FIRST_NEW_DAY, tables="N").said(tmp_path)
    packet = packets.export(room, DAY_OF_THE_UPGRADE, FIRST_NEW_DAY, "A,N")
    assert "The later days are complete." in packet.said(tmp_path)
    for entry in (packet.find("dispute.decided")[-1], packet.find("round.corrected", "A")[-1]):
        with pytest.raises(Fault, match="something is withheld"):
            packet.withholding([entry["seq"]]).said(tmp_path)


def test_a_new_day_cannot_be_made_up_from_the_copies_of_old_openings(room, tmp_path):
    packet = packets.export(room, FIRST_NEW_DAY, tables="N", held=range(400))
    old = [entry for entry in room.entries() if entry.v == 1 and entry.line not in packet.lines][-2:]
    real, dropped = packet.find("day.opened"), {str(entry.seq) for entry in old}
    copies = [
        each | {"seq": entry.seq, "withheld": written(leaf_hash(entry.line))}
        for each, entry in zip(real, old, strict=True)
    ]
    hashes = [line for line in packet.evidence["withheld.txt"].decode().splitlines() if line.split()[0] not in dropped]
    lines = sorted([*packet.lines, *map(orjson.dumps, copies)], key=lambda line: orjson.loads(line)["seq"])
    forged = packet.with_evidence({"entries.jsonl": b"\n".join(lines), "withheld.txt": "\n".join(hashes)})
    of_the_day = [e["seq"] for e in packet.entries if packet.outline["first"] <= e["seq"] < packet.outline["stop"]]
    for gone, why in ((of_the_day, "nothing shows that its days are of format 1"), (of_the_day[1:], "had reached")):
        with pytest.raises(Fault, match=why):
            forged.withholding(gone, first=old[0].seq, stop=old[1].seq + 1).said(tmp_path, VerifyOptions(replay=False))


@pytest.fixture
def floor(tmp_path):
    floor = Floor(tmp_path / "data")
    yield floor
    floor.database.close()


def test_refiled_days_verify_and_the_refiling_names_no_table(floor, monkeypatch, tmp_path):
    freeze(floor, monkeypatch)
    for _ in range(2):
        floor.wait(days=1)
        floor.play()
    for day in sorted(set(floor.true_days)):
        for table in (TABLE, "1"):
            packet = packets.export(floor, date.fromisoformat(day), tables=table)
            assert f"gaming day {day} is complete" in packet.said(tmp_path)
            assert len(packet.rows("reports/rounds.csv")) == (floor.true_days.count(day) if table == TABLE else 0)
        assert f'"{TABLE}"'.encode() not in packet.evidence["entries.jsonl"]


def test_a_day_cannot_be_cut_short_at_an_opening_that_a_wrong_clock_made(floor, tmp_path):
    for wrong_by in (YEAR, timedelta()):
        floor.set_wrong(wrong_by)
        floor.play()
    floor.wait(days=1)
    packet = packets.export(floor, date(2027, 3, 1), tables=TABLE)
    assert len(packet.rows("reports/rounds.csv")) == 2
    assert "is complete" in packet.said(tmp_path)
    stop, refiling = packet.find("day.table_opened")[0]["seq"] + 1, packet.find("days.refiled")[0]["seq"]
    rest = [e["seq"] for e in packet.entries if stop <= e["seq"] < packet.outline["stop"] and e["seq"] != refiling]
    for gone, why in ((rest, "The end of gaming day"), ([*rest, refiling], r"count of days\.refiled")):
        with pytest.raises(Fault, match=why):
            packet.withholding(gone, stop=stop).said(tmp_path)
