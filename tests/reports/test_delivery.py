"""Exports from the command line, and from a process of their own under the real server."""

import io
import stat
import zipfile
from datetime import date
from urllib.request import Request, urlopen

import openpyxl
import pytest
from pypdf import PdfReader

from dealerassist.common.refusal import Refusal
from dealerassist.reports import export_process, exports
from dealerassist.reports.exports import Job
from dealerassist.reports.report import Scope
from tests.cli.test_commands import run
from tests.support import machine
from tests.support.evidence import unpacked

DAY = Scope(date(2025, 3, 7), date(2025, 3, 7))


def test_the_server_sends_what_its_child_makes(room, url):
    room.dealer().short_bank_round()
    headers = {"Authorization": f"Bearer {room.token('301').token}"}
    with machine.Server(machine.environment(room.database.folder, url)) as server:
        asked = f"{server.url}/api/v1/reports/rounds?format=xlsx&first=2025-01-01&last=2999-01-01"
        with urlopen(Request(asked, headers=headers)) as answer:
            heading, row = openpyxl.load_workbook(io.BytesIO(answer.read()))["Report"].values
    assert row[heading.index("Bank")] == -10


def test_a_child_makes_the_same_bytes_and_only_two_run_at_once(lite_office, monkeypatch):
    lite_office.eventful_day()
    service, job = lite_office.service, Job("wagers", "csv", DAY)
    here = b"".join(export_process.stream(service, job))
    monkeypatch.setattr(export_process, "FEW_ENTRIES", 0)
    finished, abandoned = (export_process.stream(service, job) for _ in range(2))
    with pytest.raises(Refusal, match="Two exports are running"):
        export_process.stream(service, job)
    assert b"".join(finished) == here
    next(abandoned)
    abandoned.close()
    with pytest.raises(Refusal, match="no gaming day"):
        export_process.stream(service, Job("request", "zip", Scope(date(2020, 1, 1), date(2020, 1, 1))))
    assert export_process._AT_ONCE._value == 2


def test_one_child_makes_export_after_export_and_is_replaced_if_it_dies(lite_office, monkeypatch):
    lite_office.eventful_day()
    service, job = lite_office.service, Job("wagers", "csv", DAY)
    here = b"".join(export_process.stream(service, job))
    monkeypatch.setattr(export_process, "FEW_ENTRIES", 0)
    export_process.get_ready()
    (child,) = export_process._WAITING.queue
    with pytest.raises(Refusal, match="no gaming day"):
        export_process.stream(service, Job("request", "zip", Scope(date(2020, 1, 1), date(2020, 1, 1))))
    assert b"".join(export_process.stream(service, Job("wagers", "pdf", DAY))).startswith(b"%PDF")
    assert b"".join(export_process.stream(service, job)) == here
    assert list(export_process._WAITING.queue) == [child]

    child._process.kill()
    child._process.wait()
    assert b"".join(export_process.stream(service, job)) == here


def test_an_export_whose_child_dies_half_way_fails_and_does_not_just_stop(lite_office, monkeypatch):
    monkeypatch.setattr(export_process, "FEW_ENTRIES", 0)
    export_process.get_ready()
    (child,) = export_process._WAITING.queue
    monkeypatch.setattr(exports, "signed", lambda service, size: child._process.kill())
    with pytest.raises(RuntimeError, match="An export failed"):
        export_process.stream(lite_office.service, Job("wagers", "csv", DAY))
    assert export_process._AT_ONCE._value == 2


def test_the_command_line_imports_counts_and_writes_private_files(lite_office, tmp_path):
    lite_office.deal()
    lite_office.floor("swap-box", box="9-B", tray=500_000)
    env = machine.environment(lite_office.room.database.folder)
    (tmp_path / "counts.csv").write_text("Box;Count;Counters\n9-A;3,50;Ann\n")
    assert "1 is recorded" in run(env, "counts counts.csv", cwd=tmp_path)
    run(env, "export report drop drop.csv --day 2025-03-07 --table 9", cwd=tmp_path)
    assert ",4.00,3.50,-0.50,Ann," in (tmp_path / "drop.csv").read_text(encoding="utf-8")
    assert "Over: -0.50" in (tmp_path / "drop.csv.txt").read_text(encoding="utf-8")
    assert {stat.S_IMODE(file.stat().st_mode) for file in tmp_path.glob("drop.*")} == {0o600}
    assert "no folder" in run(env, "export report drop nowhere/drop.csv", exits=1, cwd=tmp_path)
    assert len(lite_office.room.entries("export.made")) == 1


def test_a_regulator_gets_evidence_that_verifies_and_patrons_names_only_in_the_roster(office, tmp_path):
    office.eventful_day()
    office.room.clock.advance(days=1)
    asked = {"first": "2025-03-07", "table": "9", "requester": "Agent Ng", "case": "C-17"}
    files = zipfile.ZipFile(io.BytesIO(office.client().get("/api/v1/regulator-request", query_string=asked).data))
    evidence = files.extract("evidence.zip", tmp_path)
    run(machine.environment(tmp_path / "empty"), f"verify {evidence}")

    def text(name):
        data = files.read(name)
        if name.endswith(".pdf"):
            return "".join(page.extract_text() for page in PdfReader(io.BytesIO(data)).pages)
        return unpacked(data).decode()

    assert [name for name in files.namelist() if "Sample 100" in text(name)] == ["roster/names.csv"]
    assert [line.split(",")[1] for line in text("roster/names.csv").splitlines() if line.startswith("patron")] == [
        *"123"
    ]
    assert "For Agent Ng, case C-17." in text("README.txt")
    assert text("rules-and-fees.txt").startswith("Table 9, version 1")
    assert "Collected: 11.00" in text("reports/collections.txt")
    assert office.room.entries("export.made")[0].event.case == "C-17"
    assert min(member.date_time[0] for member in files.infolist()) > 1980
