"""Whatever is taken out of a packet, put in or changed, `verify` fails and names it."""

import io
import subprocess
import sys
import zipfile
from importlib import metadata

import orjson
import pytest

from dealerassist.audit.checkpoint import read_checkpoint, written
from dealerassist.audit.hash_checks import Fault
from dealerassist.audit.merkle import leaf_hash
from dealerassist.audit.verdict import VerifyOptions
from dealerassist.reports.packet import verifier
from dealerassist.reports.packet.checks import verify_packet
from dealerassist.service import checkpoints
from tests.cli.test_commands import run
from tests.support import machine, packets
from tests.support.evidence import Forger, said
from tests.support.packets import zipped

HASHES_ONLY = VerifyOptions(replay=False)


def of_the_days(packet):
    return [entry for entry in packet.entries if packet.outline["first"] <= entry["seq"] < packet.outline["stop"]]


def unnoticed(packet, entries, folder):
    """With no replay and no reports to help, the counts alone must notice."""
    assert packet.withholding([]).said(folder, HASHES_ONLY)
    assert entries
    found = []
    for entry in entries:
        try:
            packet.withholding([entry["seq"]]).said(folder, HASHES_ONLY)
        except Fault:
            continue
        found.append((entry["seq"], entry["type"]))
    return found


def test_no_entry_of_its_tables_days_can_be_withheld(case, tmp_path):
    entries = [entry for entry in of_the_days(case.packet) if entry["table"] or entry["type"] == "day.opened"]
    assert {"command.refused", "round.corrected", "box.counted"} <= {entry["type"] for entry in entries}
    assert unnoticed(case.packet, entries, tmp_path) == []


def test_nor_can_any_of_a_day_that_is_still_open(case, tmp_path):
    packet = packets.export(case.room, case.days[-1], tables="N")
    assert unnoticed(packet, of_the_days(packet), tmp_path) == []


def test_nor_can_any_of_a_request_for_the_whole_room(case, tmp_path):
    packet = packets.export(case.room, case.days[2])
    closing = packet.find("day.opened")[-1]["seq"]
    assert unnoticed(packet, [entry for entry in of_the_days(packet) if entry["seq"] <= closing], tmp_path) == []


def test_a_whole_table_or_a_whole_day_cannot_be_withheld(case, tmp_path):
    packet, entries = case.packet, of_the_days(case.packet)
    start, middle, end = (entry["seq"] for entry in packet.find("day.opened"))

    def refused(why, wanted, **outline):
        with pytest.raises(Fault, match=why):
            packet.withholding([each["seq"] for each in entries if wanted(each)], **outline).said(tmp_path, HASHES_ONLY)

    refused("at table L is withheld", lambda entry: entry["table"] == "L")
    refused("at table N is withheld", lambda entry: entry["table"] == "N")  # which was added in those days
    refused(
        "count of table L",
        lambda entry: entry["table"] == "L" and start < entry["seq"] < middle and "day." not in entry["type"],
    )
    refused("The start of gaming day", lambda entry: entry["seq"] < middle, first=middle)
    last_opening = max(entry["seq"] for entry in packet.find("day.table_opened") if entry["seq"] < end)
    refused(
        "The end of gaming day",
        lambda entry: entry["seq"] > last_opening and entry["type"] != "table.added",
        stop=last_opening + 1,
    )
    refused("count of", lambda entry: entry["seq"] > last_opening, stop=orjson.loads(packet.outline["line"])["seq"] + 1)


def test_a_day_cannot_be_passed_off_as_one_of_format_1(case, tmp_path):
    opening = case.packet.find("day.opened")[0]
    line = case.packet.lines[case.packet.entries.index(opening)]
    copy = orjson.dumps(opening | {"withheld": written(leaf_hash(line))})
    with pytest.raises(Fault, match="format 1"):
        case.packet.with_evidence({"entries.jsonl": b"\n".join(case.packet.lines).replace(line, copy)}).said(tmp_path)


def test_a_count_that_the_room_misstates_is_caught_in_the_whole_log(case, tmp_path):
    forger = Forger(case.room)
    for entry in (forger.find("day.table_opened")[-1], forger.find("day.opened")[-1], forger.find("export.made")[-1]):
        entry["data"]["entry_counts"][[*entry["data"]["entry_counts"]][-1]] -= 1
        with pytest.raises(Fault, match=f"Entry {entry['seq']}.*By its count of"):
            said(forger.rewrite({entry["seq"]: entry}).whole(), tmp_path)


@pytest.mark.parametrize(
    ("kind", "why"),
    [
        ("round.corrected", "the request's own entry says that it is needed"),
        ("box.counted", "the request's own entry says that it is needed"),
        ("box.swapped", "the request's own entry says that it is needed"),
        ("round.voided", r"Row \d+ of reports/"),
    ],
)
def test_a_later_entry_that_a_report_rests_on_cannot_be_left_out(case, kind, why, tmp_path):
    later = case.packet.find(kind, "N")[-1]["seq"]
    assert later >= case.packet.outline["stop"]
    with pytest.raises(Fault, match=why):
        case.packet.withholding([later]).said(tmp_path)


@pytest.mark.slow
def test_without_any_one_entry_of_another_day_it_gets_a_verdict_and_never_a_crash(case, tmp_path):
    refused = set()
    for entry in (each for each in case.packet.entries if each not in of_the_days(case.packet)):
        try:
            case.packet.withholding([entry["seq"]]).said(tmp_path)
        except Fault:
            refused.add(entry["type"])
    assert {"room.opened", "table.added", "table.opened", "staff.added", "round.settled", "export.made"} <= refused


def test_an_unsigned_entry_cannot_be_added_at_the_end(case, tmp_path):
    count = case.packet.find("box.counted")[-1] | {
        "seq": read_checkpoint(case.packet.evidence["checkpoint"].decode()).size
    }
    count["data"] = count["data"] | {"amount": 900, "was": 700}
    with pytest.raises(Fault, match="goes on past its checkpoint"):
        case.packet.with_evidence({"entries.jsonl": b"\n".join([*case.packet.lines, orjson.dumps(count)])}).said(
            tmp_path
        )


def test_its_own_verifier_checks_it_with_nothing_else_of_this_program(case, tmp_path):
    zipfile.ZipFile(io.BytesIO(case.packet.files[verifier.file_name()])).extractall(tmp_path / "site")
    (tmp_path / "packet.zip").write_bytes(case.packet.content)
    assert f"pip install packet/{verifier.file_name()}\n".encode() in case.packet.files["README.txt"]
    (script,) = next(metadata.distributions(path=[str(tmp_path / "site")])).entry_points
    assert f"bin/{script.name} packet.zip".encode() in case.packet.files["README.txt"]
    command = [sys.executable, "-c", f"from {script.module} import {script.attr}; {script.attr}()"]

    def said(*arguments):
        done = subprocess.run(
            [*command, *arguments], cwd=tmp_path / "site", capture_output=True, text=True, timeout=120
        )
        return done.returncode, done.stdout + done.stderr

    status, words = said("../packet.zip")
    assert (status, "This verifier came in a packet" in words) == (0, True), words
    assert "Name the packet" in said()[1]


def test_an_edited_entry_or_note_fails(case, tmp_path):
    for name, old, new, why in (
        ("entries.jsonl", b'"amount":700,', b'"amount":900,', "not those of the log that the checkpoint signs"),
        ("notes.jsonl", b"Complaint: ", b"Compliment: ", r"The complaint of entry \d+ is not what was typed"),
        ("notes.jsonl", b"C-17", b"C-18", r"The case of entry \d+ is not what was typed"),
        ("request.json", b'\\"A\\",', b"", "table A, which was not asked for"),
    ):
        with pytest.raises(Fault, match=why):
            case.packet.with_evidence({name: case.packet.evidence[name].replace(old, new)}).said(tmp_path)
    notes = case.packet.evidence["notes.jsonl"].partition(b"\n")[2]
    with pytest.raises(Fault, match="was asked for, and is not in"):
        case.packet.with_evidence({"notes.jsonl": notes}).said(tmp_path)


def test_an_added_or_a_dropped_row_of_any_report_is_named(case, tmp_path):
    for name in (name for name in case.packet.files if name.endswith(".csv")):
        headings, *rows = case.packet.files[name].splitlines(keepends=True)
        with pytest.raises(Fault, match=f"Row 2 of {name} is one that the evidence does not give: 'made,up'"):
            case.packet.with_files({name: b"".join([headings, b"made,up\r\n", *rows])}).said(tmp_path)
        if rows:
            with pytest.raises(Fault, match=f"At row 2, {name} lacks one that the evidence gives"):
                case.packet.with_files({name: b"".join([headings, *rows[1:]])}).said(tmp_path)


@pytest.mark.parametrize(
    ("name", "old", "new", "why"),
    [
        ("reports/drop.csv", b",7.00,", b",9.00,", "has Counted '9.00', but the evidence gives '7.00'"),
        ("reports/drop.csv", b"Counted", b"Count", "Row 1 of reports/drop.csv has Counted 'Count'"),
        ("reports/drop.csv", b"Ann", b"\xff", "reports/drop.csv is no longer CSV"),
        ("reports/drop.txt", b"Counted: 7.00", b"Counted: 9.00", r"Line \d+ of reports/drop.txt"),
        ("reports/access.csv", b"dealer", b"admin", "has Role 'admin'"),
        ("roster/names.csv", b",101,", b",102,", "has Number '102'"),
        ("rules-and-fees.txt", b"version 1", b"version 7", r"Line \d+ of rules-and-fees.txt"),
        ("README.txt", b"C-17", b"C-18", "Line 2 of README.txt"),
    ],
)
def test_an_edited_figure_is_named(case, name, old, new, why, tmp_path):
    with pytest.raises(Fault, match=why):
        case.packet.with_files({name: case.packet.files[name].replace(old, new)}).said(tmp_path)


def test_a_missing_or_an_added_file_is_named(case, tmp_path):
    with pytest.raises(Fault, match=r"0 files called reports/rounds\.csv"):
        case.packet.with_files({"reports/rounds.csv": None}).said(tmp_path)
    with pytest.raises(Fault, match=r"no part of a packet: 'reports/more\.csv'"):
        case.packet.with_files({"reports/more.csv": b"1"}).said(tmp_path)


def test_a_bundle_cannot_stand_in_for_its_evidence_to_spare_the_reports_their_check(case, tmp_path):
    with pytest.raises(Fault, match="an ordinary bundle"):
        case.packet.with_files({"evidence.zip": case.office.export(day=case.days[1])}).said(tmp_path)


def test_a_program_of_ones_own_says_whether_the_packets_verifier_is_the_same(case, tmp_path):
    assert "The verifier in the packet is the same code as this program." in case.packet.said(tmp_path)
    changed = zipped(verifier.files() | {"dealerassist/audit/excerpt.py": b"pass"})
    words = case.packet.with_files({verifier.file_name(): changed}).said(tmp_path)
    assert "NOT the same code as this program: it differs in 'dealerassist/audit/excerpt.py'." in words


def test_a_held_checkpoint_anchors_it_or_contradicts_it(case, tmp_path):
    forger, first = Forger(case.room), case.packet.outline["first"]
    signed = checkpoints.sign(case.room.service)
    # Its size is odd, so that no run of withheld entries happens to end at it.
    never_stored = forger.checkpoint_at(case.room.entries("round.corrected")[-5].seq | 1)
    assert first < never_stored.size
    packet = packets.export(case.room, case.days[1], tables="H", held=(never_stored.size,))
    for held in (signed, never_stored):
        assert f"covers the first {held.size:,} entries" in packet.said(tmp_path, VerifyOptions(held=[held]))
    rewritten = forger.rewrite({3: forger.entry(3) | {"by": 9}}).checkpoint_at(signed.size)
    with pytest.raises(Fault, match="contradicts the held checkpoint"):
        packet.said(tmp_path, VerifyOptions(held=[rewritten]))
    with pytest.raises(Fault, match="could not be checked"):
        packets.export(case.room, case.days[1], tables="H").said(tmp_path, VerifyOptions(held=[never_stored]))


def test_the_outer_zip_has_limits_too(case, tmp_path):
    def refused(why, files):
        (tmp_path / "packet.zip").write_bytes(zipped(case.packet.files | files, zipfile.ZIP_DEFLATED))
        with pytest.raises(Fault, match=why):
            verify_packet(tmp_path / "packet.zip", VerifyOptions())

    bomb = bytes(20 * 2**20)
    for name in ("evidence.zip", "reports/rounds.csv", "reports/rounds.txt", "README.txt", verifier.file_name()):
        refused(f"oversized: its {name}", {name: bomb})
    refused("over 200 files", {str(n): b"" for n in range(200)})
    refused("is another packet", {"evidence.zip": zipped(case.packet.files, zipfile.ZIP_DEFLATED)})
    refused("damaged", {"evidence.zip": b"PK, and no more"})


def test_a_zip_that_is_no_evidence_is_told_so(case, tmp_path):
    (tmp_path / "wrapped.zip").write_bytes(zipped({"case-17/packet.zip": case.packet.content}))
    words = run(machine.environment(tmp_path / "empty"), "verify wrapped.zip", exits=1, cwd=tmp_path)
    assert words.startswith(
        "Error: This zip is not evidence: it has no entries.jsonl at its top, but 'case-17/packet.zip'."
    )
