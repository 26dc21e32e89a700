"""A packet holds what was asked for, all that its reports rest on, and no more."""

import io
import re
from datetime import timedelta
from decimal import Decimal
from random import Random

import orjson
import pytest
from pypdf import PdfReader

from dealerassist.audit.hash_checks import Fault
from dealerassist.demo import sample
from dealerassist.demo.simulation import SIMULATED, simulate
from dealerassist.reports.exports import REPORTS
from dealerassist.service import counts
from dealerassist.store.projections import BOXES, ROUNDS, today
from tests.cli.test_commands import run
from tests.support import machine, packets
from tests.support.eventful import PRIVATE
from tests.support.evidence import SECOND, FloorOffice, unpacked
from tests.support.room import TABLE
from tests.support.week import FIRST_DAY, LAST_DAY, Week


def test_it_verifies_and_its_tables_are_complete(case, tmp_path):
    words = case.packet.said(tmp_path)
    assert words.startswith(f"The log holds: {len(case.packet.entries)} of its ")
    assert f"For tables A, L, N, gaming days {case.days[1]} to {case.days[2]} are complete, in a log" in words
    assert "It answers the request of Agent Ng, case C-17." in words
    assert f"Its CSV reports ({', '.join(name for name in REPORTS if name not in ('patron', 'sessions'))})" in words


def test_it_has_every_entry_of_its_tables_in_its_days(case):
    _, start, _, end = (entry.seq for entry in case.room.entries("day.opened"))
    theirs = [each.line for each in case.room.entries() if start < each.seq < end and each.table in ("A", "L", "N")]
    assert len(theirs) > 50
    assert set(theirs) <= set(case.packet.lines)


def test_nothing_of_another_table_or_case_is_in_it(case):
    packet = case.packet
    everything = b"".join(unpacked(data) for name, data in packet.files.items() if not name.endswith((".whl", ".pdf")))
    for name in (name for name in packet.files if name.endswith(".pdf")):
        everything += "".join(page.extract_text() for page in PdfReader(io.BytesIO(packet.files[name])).pages).encode()
    for table in {entry.table for entry in case.room.entries()} - {None, "A", "L", "N"}:
        assert not re.search(
            rf'"{table}"|[Tt]able {table}\b|\b{table}-A\b|SET-{table}\b|,{table},'.encode(), everything
        )
    assert [entry["seq"] for entry in packet.find("export.made")] == [orjson.loads(packet.outline["line"])["seq"]]
    assert b"Another case" not in unpacked(packet.content)
    of_no_table = {entry["type"] for entry in packet.entries if not entry["table"]}
    assert of_no_table == {"room.opened", "staff.added", "day.opened", "report.signed_off", "export.made"}


def test_only_the_staff_that_it_names_are_in_its_roster_and_access_report(case):
    staff = [row for row in case.packet.rows("roster/names.csv") if row["Kind"] == "staff member"]
    assert sorted(row["Number"] for row in staff) == ["101", "201", "202", "301"]
    assert [row["Staff id"] for row in case.packet.rows("reports/access.csv")] == [row["Id"] for row in staff]
    assert sample.ADMIN.name.encode() not in unpacked(case.packet.content)


def test_notes_go_only_if_they_are_asked_for_and_only_those_of_its_tables(case, tmp_path):
    notes = {orjson.loads(line)["text"] for line in case.packet.evidence["notes.jsonl"].splitlines()}
    assert {f"Complaint: {PRIVATE}", f"Correction: {PRIVATE}", "The camera"} <= notes
    assert not {PRIVATE, f"Bar: {PRIVATE}", f"Defect: {PRIVATE}", f"Alarm: {PRIVATE}", f"Case: {PRIVATE}"} & notes
    assert f"Complaint: {PRIVATE}".encode() in case.packet.files["reports/exceptions.csv"]
    for tables, with_notes in (("N", False), ("A", True)):
        packet = packets.export(case.room, case.days[2], tables=tables, notes=with_notes)
        assert b"555-0142" not in unpacked(packet.content)
        assert packet.said(tmp_path).startswith("The log holds: ")


def test_a_void_a_misdeal_and_a_count_after_the_last_day_come_with_the_reports_that_they_change(case):
    later = [entry["type"] for entry in case.packet.entries if entry["seq"] >= case.packet.outline["stop"]]
    assert {"round.corrected", "round.voided", "box.swapped", "box.counted"} <= set(later)
    assert "dispute.decided" not in later
    assert [row["Status"] for row in case.packet.rows("reports/rounds.csv") if row["Table"] == "N"] == [
        "voided",
        "misdeal",
    ]
    assert [row["Counted"] for row in case.packet.rows("reports/drop.csv") if row["Table"] == "N"] == ["7.00"]


@pytest.mark.parametrize("tables", ["", "A", "F,G,H,J", "N,W"])
def test_each_day_verifies_alone_even_one_that_is_open_or_before_a_table_was_added(case, tables, tmp_path):
    for number, day in enumerate(case.days):
        words = packets.export(case.room, day, tables=tables, notes=bool(number % 2)).said(tmp_path)
        assert words.startswith("The log holds: ")
        assert ("when a day was still open" in words) == (day == case.days[-1])


def test_a_request_for_the_whole_room_withholds_only_other_exports(case, tmp_path):
    packet = packets.export(case.room, case.days[2])
    days = range(packet.outline["first"], packet.outline["stop"])
    withheld = [each.type for each in case.room.entries() if each.seq in days and each.line not in packet.lines]
    assert withheld == ["export.made", "export.made"]
    assert "For every table, gaming day" in packet.said(tmp_path)


def test_the_preview_says_what_then_leaves_and_logs_nothing(case):
    asked = {"first": case.days[1], "last": case.days[2], "table": "A,L,N", "notes": "true"}
    before = len(case.room.entries("export.made"))
    preview = case.office.client.get("/api/v1/regulator-request/preview", query_string=asked).json
    assert len(case.room.entries("export.made")) == before
    packet, roster = case.packet, case.packet.rows("roster/names.csv")
    assert (preview["days"], preview["tables"]) == ([str(day) for day in case.days[1:3]], ["A", "L", "N"])
    assert preview["entries"] + preview["other_entries"] == len(packet.entries) - 1  # which is the request
    assert preview["notes"] == len(packet.evidence["notes.jsonl"].splitlines()) - 2  # its requester and case
    assert preview["staff"] == [row["Name"] for row in roster if row["Kind"] == "staff member"]
    assert preview["patrons"] == sum(row["Kind"] == "patron" for row in roster)
    assert preview["files"] == [*packet.files]


def test_the_form_and_the_command_line_show_what_will_leave_first(lite_office, tmp_path):
    lite_office.eventful_day()
    client = lite_office.client()
    assert 'action="/proof/request/preview"' in client.get("/proof").text
    page = client.get(f"/proof/request/preview?table={TABLE}&requester=<b>Ng&case=C-17&notes=on").text
    assert "3 go, word for word" in page
    assert dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', page.partition("/proof/request")[2])) == {
        "table": TABLE,
        "notes": "True",
        "notes_read": "3",
        "requester": "&lt;b&gt;Ng",
        "case": "C-17",
    }
    env = machine.environment(lite_office.room.database.folder)
    asked = f"export request out.zip --day 2025-03-07 --table {TABLE} --requester Ng --case C-17"
    assert "Typed notes: None go; 3 stay" in run(env, f"{asked} --preview", cwd=tmp_path)
    assert not (tmp_path / "out.zip").exists()
    assert not lite_office.room.entries("export.made")
    run(env, f"{asked} --notes", cwd=tmp_path)
    assert "every note is proved: 3 of them" in run(env, "verify out.zip", cwd=tmp_path)


def test_a_drop_that_is_confirmed_days_later_is_in_the_packet_of_its_round_and_of_its_box(lite_room, tmp_path):
    office, dealer = FloorOffice(lite_room), lite_room.dealer()
    days = [office.next_day()]
    dealer.do("swap-box", box="9-B", tray=500_000, **SECOND)
    dealer.to_the_dice().do("wager", seat=2, spot=2, amount=2500, **SECOND)
    for opening in ([], ["repeat", "no-more-bets"]):
        for command in opening:
            dealer.do(command)
        dealer.do("dice", total=9)
        for seat in (3, 2):
            dealer.do("read", seat=seat, hand="push")
        dealer.do("close")
    days += [office.next_day(), office.next_day()]
    dealer.do("swap-box", box="9-C", tray=500_000, **SECOND)
    dealer.do("chips-moved")
    confirmed = lite_room.entries("chips.posted")[-1]
    assert (confirmed.data["how"], confirmed.data["round"], confirmed.round) == ("confirmed", 1, 3)
    days.append(office.next_day())
    found = [packets.export(lite_room, day, tables=TABLE) for day in days]
    assert [confirmed.line in packet.lines for packet in found] == [True, False, True, False]
    assert all(packet.said(tmp_path).startswith("The log holds: ") for packet in found)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_any_days_and_tables_of_a_seeded_week_verify(lite_room, seed, tmp_path):
    """Days end in the middle of rounds, and boxes stay on for days."""
    luck, room, office = Random(seed), lite_room, FloorOffice(lite_room)

    def on_each_tap(event):
        room.clock.advance(minutes=luck.randrange(12))

    room.service.recent_commits.add = on_each_tap
    with room.database.read() as conn:
        first = today(conn).date
    for turn in range(14):
        among = luck.sample(SIMULATED, 3)
        simulate(room.service, 9, luck.randrange(10**6), among=among)
        office = FloorOffice(room)
        with room.database.read() as conn:
            played = conn.execute(ROUNDS.select().filter_by(status="settled")).all()
            off = conn.execute(BOXES.select().where(BOXES.c.removed.is_not(None))).all()
        for round in luck.sample(played, 2):
            office.put_right("void", round.table_id, round.number, return_collection=luck.random() < 0.5)
        swap = {"version": room.table(among[0]).version, "box": f"{among[0]}-week-{turn}", "tray": 500_000, **SECOND}
        assert office.client.post(f"/api/v1/tables/{among[0]}/commands/swap-box", swap).status_code < 300
        for box in luck.sample(off, min(len(off), 2)):
            counts.record(room.service, None, [counts.Count(box.table_id, box.placed, turn * 100, ("Ann", "Bo"))])
    with room.database.read() as conn:
        days = (today(conn).date - first).days
    assert days >= 5
    assert len(room.entries("round.corrected")) > 15
    for _ in range(12):
        start = first + timedelta(days=luck.randrange(days))
        tables = ",".join(luck.sample(SIMULATED, luck.choice([0, 1, 3, 6])))
        packet = packets.export(room, start, start + timedelta(days=luck.randrange(2)), tables, luck.random() < 0.5)
        assert packet.said(tmp_path).startswith("The log holds: ")


def test_a_misdeal_of_a_round_that_dropped_the_day_before_says_who_paid(lite_room, tmp_path):
    dealer = lite_room.dealer().to_the_dice()
    dealer.do("dice", total=9)
    dealer.do("read", seat=3, hand="win")
    day = FloorOffice(lite_room).next_day()
    dealer.do("misdeal", reason="dice", **SECOND)
    packet = packets.export(lite_room, day, tables=TABLE)
    assert sum(Decimal(row["Fees"]) for row in packet.rows("reports/wagers.csv")) == Decimal("4.00")
    assert packet.said(tmp_path).startswith("The log holds: ")


@pytest.mark.slow
def test_any_days_of_the_week_with_every_fee_box_and_tray_verify(tmp_path):
    week = Week(tmp_path / "data", None, 1)
    tables = sorted({entry.table for entry in week.room.entries("round.settled", "round.collected")})
    for start in range((LAST_DAY - FIRST_DAY).days + 1):
        first = FIRST_DAY + timedelta(days=start)
        for asked in ("", ",".join(tables[start % 2 :: 2])):
            packet = packets.export(week.room, first, first + timedelta(days=start % 2), asked, notes=True)
            assert packet.said(tmp_path).startswith("The log holds: ")
    week.room.database.close()


def test_the_preview_shows_each_note_and_a_later_one_stops_the_export(lite_office):
    lite_office.room.dealer().short_bank_round().do("call-floor", note="As at <i>table 7")
    client, asked = lite_office.client(), f"table={TABLE}&requester=Ng&case=C-17&notes=on"
    assert "As at &lt;i&gt;table 7" in client.get(f"/proof/request/preview?{asked}").text
    lite_office.correct(1, None)
    page = client.get(f"/proof/request?{asked}&notes_read=1").text
    assert "The notes have changed since the preview" in page
    assert "The camera" in page
    assert client.get(f"/proof/request?{asked}&notes_read=2").mimetype == "application/zip"


def test_a_table_that_is_named_twice_counts_once_and_none_is_dropped(lite_office, tmp_path):
    assert "For tables 1, 6, " in packets.export(lite_office.room, None, tables="1, 6, 1").said(tmp_path)
    client = lite_office.client()
    for query in ("table=1&table=6", "table=,"):
        assert client.get(f"/api/v1/regulator-request/preview?{query}").status_code == 400
    env = machine.environment(lite_office.room.database.folder)
    asked = "export request out.zip --day 2025-03-07 --table 1 --table 6 --requester Ng --case C-17 --preview"
    assert "Tables: 1, 6" in run(env, asked, cwd=tmp_path)


def test_a_mistyped_table_keeps_the_form(lite_office):
    page = lite_office.client().get("/proof/request/preview?table=1,66&requester=Ng&case=C-17").text
    assert 'name="table" value="1,66"' in page
    assert 'data-field="table"' in page


def test_it_still_verifies_when_it_is_zipped_again_with_its_folders(case, tmp_path):
    again = case.packet.with_files(dict.fromkeys(("verifier/", "reports/", "roster/"), b""))
    again.content = packets.zipped(dict(sorted(again.files.items())))
    assert "is the same code as this program" in again.said(tmp_path)


def test_a_later_settlement_or_dispute_goes_too_and_cannot_be_taken_out(lite_room, tmp_path):
    office = FloorOffice(lite_room)
    lite_room.dealer().short_bank_round()
    day = office.next_day() - timedelta(days=1)
    office.correct(TABLE, 1, hands=[{"seat": 3, "hand": "push"}])
    office.resolve(lite_room.entries("round.corrected")[0], "written-off")
    office.client.post(f"/api/v1/tables/{TABLE}/rounds/1/disputes", {"complaint": "Short", "decision": "It stands"})
    packet = packets.export(lite_room, day, tables=TABLE)
    assert packet.said(tmp_path).startswith("The log holds: ")
    for kind in ("difference.resolved", "dispute.recorded"):
        (entry,) = packet.find(kind)
        with pytest.raises(Fault, match=str(entry["seq"])):
            packet.withholding([entry["seq"]]).said(tmp_path)
