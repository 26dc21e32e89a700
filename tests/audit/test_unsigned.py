"""When no checkpoint can be signed, an export either verifies, or is refused, or says that it is not signed."""

import io
import re
import zipfile
from dataclasses import replace

import openpyxl
import pytest
from pypdf import PdfReader

from dealerassist.reports import export_process
from dealerassist.service import backup, checkpoints, signing_keys
from dealerassist.store.projections import today
from tests.cli.test_commands import run
from tests.support import machine
from tests.support.client import Client, app_for
from tests.support.evidence import FloorOffice, Forger, said
from tests.support.room import TABLE

pytestmark = pytest.mark.slow


def lose_the_key(room):
    (room.database.folder / signing_keys.SIGNING_KEY).unlink()
    return "cannot be read.*key replace"


def bring_another_key(room):
    other = replace(Forger(room).key, seed=bytes(32))
    signing_keys.write_privately(room.database.folder / signing_keys.SIGNING_KEY, other.secret_text())
    return "is not this room's. Copy"


def contradict_a_checkpoint(room):
    lost = Forger(room).key.sign("earlier", 10**6, bytes(32))
    signing_keys.write_privately(room.database.folder / signing_keys.LAST_CHECKPOINT, lost.note)
    return "contradicts a checkpoint.*key replace"


class Stopped:
    """Tables 9 and 1 each played a round yesterday. Since signing stopped, table 1's has been voided."""

    def __init__(self, room, stop):
        self.room, office = room, FloorOffice(room)
        with room.database.read() as conn:
            self.yesterday = today(conn).date
        for table in (TABLE, "1"):
            room.dealer(table=table).short_bank_round()
        self.today = office.next_day()
        checkpoints.sign(room.service)
        self.why = stop(room)
        office.void("1", 1)
        self.get = Client(app_for(room), room.token("301").token).get


@pytest.fixture(params=[lose_the_key, bring_another_key, contradict_a_checkpoint])
def stopped(request, lite_room):
    return Stopped(lite_room, request.param)


def check_evidence(stopped, folder):
    request = "/api/v1/regulator-request?requester=Bureau&case=1&first="
    for path in (f"/api/v1/evidence?first={stopped.yesterday}", f"/proof/receipt/{TABLE}/1"):
        assert said(stopped.get(path).data, folder).startswith("The log holds: ")
    with zipfile.ZipFile(io.BytesIO(stopped.get(f"{request}{stopped.yesterday}").data)) as files:
        assert "is complete, in a log of" in said(files.read("evidence.zip"), folder)
        assert b"NOT SIGNED" in files.read("reports/rounds.txt")

    for path in ("/api/v1/evidence", f"/api/v1/evidence?first={stopped.today}", f"{request}{stopped.today}"):
        answer = stopped.get(path)
        assert (answer.status_code, answer.json["code"]) == (503, "no-key")
        assert re.search(f"does not cover .*{stopped.why}", answer.json["detail"])
    for path in ("/proof/evidence", "/proof/receipt/1/1"):
        answer = stopped.get(path)
        assert (answer.status_code, "does not cover" in answer.text) == (503, True)


def test_what_the_last_checkpoint_covers_goes_out_and_the_rest_is_refused(stopped, tmp_path):
    check_evidence(stopped, tmp_path)


def test_it_is_the_same_for_an_export_in_a_process_of_its_own(room, tmp_path, monkeypatch):
    monkeypatch.setattr(export_process, "FEW_ENTRIES", 0)
    check_evidence(Stopped(room, lose_the_key), tmp_path)


def test_a_report_says_in_every_form_that_it_is_not_signed(lite_room):
    stopped = Stopped(lite_room, lose_the_key)

    def report(form):
        return stopped.get(f"/api/v1/reports/rounds?first={stopped.yesterday}&format={form}")

    assert report("json").json["checkpoint"] is None
    assert "NOT SIGNED" in report("json").json["about"][2]
    assert [line.endswith(",NOT SIGNED") for line in report("csv").text.splitlines()] == [True] * 3
    assert "NOT SIGNED" in PdfReader(io.BytesIO(report("pdf").data)).pages[0].extract_text()
    assert "NOT SIGNED" in openpyxl.load_workbook(io.BytesIO(report("xlsx").data)).active["A3"].value
    assert "NOT SIGNED" in stopped.get("/reports/rounds").text


def test_the_command_line_writes_no_file_that_would_not_verify(lite_room, tmp_path):
    stopped, env = Stopped(lite_room, lose_the_key), machine.environment(lite_room.database.folder)
    assert re.search(stopped.why, run(env, "export evidence whole.zip", exits=1, cwd=tmp_path))
    assert not [*tmp_path.glob("*whole*")]
    run(env, f"export receipt {TABLE} 1 receipt.json", cwd=tmp_path)
    assert said((tmp_path / "receipt.json").read_bytes(), tmp_path).startswith("The log holds: ")


def test_a_checkpoint_of_an_earlier_key_goes_out_with_that_key(lite_room, tmp_path, monkeypatch):
    def replace_the_key_and_lose_it(room):
        with monkeypatch.context() as patch:
            patch.setattr(checkpoints, "sign", lambda service: None)
            backup.replace_key(room.service)
        for file in room.database.folder.glob(f"{signing_keys.SIGNING_KEY}*"):
            file.unlink()

    stopped = Stopped(lite_room, replace_the_key_and_lose_it)
    for path in (f"/api/v1/evidence?first={stopped.yesterday}", f"/proof/receipt/{TABLE}/1"):
        assert said(stopped.get(path).data, tmp_path).startswith("The log holds: ")


def test_a_checkpoint_that_the_log_contradicts_is_never_handed_out(lite_room):
    def store_a_false_checkpoint(room):
        size = len(room.entries()) + 1
        false = Forger(room).key.sign("earlier", size, bytes(32))
        with room.database.write() as conn:
            conn.execute(checkpoints.CHECKPOINTS.insert(), {"size": size, "at": room.service.now(), "note": false.note})

    stopped = Stopped(lite_room, store_a_false_checkpoint)
    answer = stopped.get(f"/api/v1/evidence?first={stopped.yesterday}")
    assert (answer.status_code, "contradicts the last one" in answer.json["detail"]) == (503, True)
