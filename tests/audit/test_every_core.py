"""A log that is shared out among workers holds, or fails, just as it does in one process."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

from dealerassist.audit import bundle, workers
from dealerassist.audit.hash_checks import Fault, Unproved
from dealerassist.audit.replay.split import SplitReplayer
from dealerassist.audit.verdict import VerifyOptions
from dealerassist.service import verifying
from tests.audit.test_released_room import RELEASED, ROOMS, restored
from tests.support.evidence import Forger, said

ONE, TWO = VerifyOptions(), VerifyOptions(cores=2)


@pytest.fixture
def any_log_is_long(monkeypatch):
    monkeypatch.setattr(workers, "MIN_ENTRIES", 0)


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    """Its log has both formats."""
    office = restored(RELEASED, tmp_path_factory.mktemp("released"))
    office.next_day()
    office.void("A", 3)
    office.next_day()
    yield office
    office.room.database.close()


def test_a_short_log_starts_no_process():
    assert not isinstance(bundle.verify_file(ROOMS / "5" / "whole.zip", TWO).replayer, SplitReplayer)


@pytest.mark.parametrize("stored", ["4/whole.zip", "4/second-day.zip", "5/whole.zip", "5/second-day.zip"])
def test_sound_evidence_gets_the_same_verdict_from_workers(stored, any_log_is_long):
    alone, shared = (bundle.verify_file(ROOMS / stored, options) for options in (ONE, TWO))
    assert isinstance(shared.replayer, SplitReplayer)
    assert shared.lines(TWO) == alone.lines(ONE)
    assert multiprocessing.active_children() == []


@pytest.mark.parametrize("stored", ["4", "5"])
def test_so_does_a_database_with_its_derived_tables(stored, tmp_path, any_log_is_long):
    room = restored(ROOMS / stored, tmp_path).room
    alone, shared = (verifying.verify(room.service, options) for options in (ONE, TWO))
    room.database.close()
    assert isinstance(shared.replayer, SplitReplayer)
    assert shared.lines(TWO) == alone.lines(ONE)


def two_tables_collections(forger):
    first, *rest = forger.find("round.settled")
    forged = [first, next(entry for entry in rest if entry["table"] != first["table"])]
    for entry in forged:
        entry["data"]["collection"] += 100
    return forged


def a_tables_count_of_entries(forger):
    entry = forger.find("day.table_opened")[-1]
    entry["data"]["entry_counts"] = {subject: n + 1 for subject, n in entry["data"]["entry_counts"].items()}
    return [entry]


def appended(forger, entry):
    forger.honest.append(b"")
    return entry | {"seq": len(forger.honest) - 1}


def a_return_to_format_1(forger):
    return [appended(forger, forger.find("login.started")[0])]


def a_table_left_out_of_the_last_opening(forger):
    """Another table's entry ends the opening, and the log."""
    left_out, other = forger.find("day.table_opened")[-1], forger.find("day.table_opened")[-2]
    return [left_out | {"type": "log.heartbeat", "table": other["table"], "data": {}}]


def a_schedule_filed_under_a_table(forger):
    added = {"type": "fee_schedule.added", "version": None, "data": {"schedule": {"label": {"id": 9}}}}
    entry = forger.find("login.started")[-1] | added
    return [appended(forger, entry | {"table": "A", "round": 1}), appended(forger, entry)]


@pytest.mark.parametrize(
    ("forge", "finding"),
    [
        (two_tables_collections, "collection"),
        (a_tables_count_of_entries, "By its count of table"),
        (a_return_to_format_1, "the log had already reached 2"),
        (a_table_left_out_of_the_last_opening, "the tables as gaming day"),
        (a_schedule_filed_under_a_table, "added already"),
    ],
)
def test_the_first_fault_is_named_in_the_same_words(office, forge, finding, tmp_path, any_log_is_long):
    forger = Forger(office.room)
    forger.honest = forger.honest[: forger.find("day.table_opened")[-1]["seq"] + 1]
    forged = forger.rewrite({entry["seq"]: entry for entry in forge(forger)}).whole()
    assert_same_fault(forged, finding, tmp_path)


def test_a_fault_in_the_replay_comes_before_a_later_one_in_the_hashes(office, tmp_path, any_log_is_long):
    forger = Forger(office.room)
    forger.rewrite({entry["seq"]: entry for entry in two_tables_collections(forger)})
    del forger.lines[-2]
    assert_same_fault(forger.whole(), "collection", tmp_path)
    del forger.rewrite({}).lines[-2]
    assert_same_fault(forger.whole(), "missing or out of place", tmp_path)


def assert_same_fault(evidence, finding, folder):
    with pytest.raises(Fault, match=finding) as alone:
        said(evidence, folder, ONE)
    with pytest.raises(Fault) as shared:
        said(evidence, folder, TWO)
    assert (shared.type, str(shared.value)) == (alone.type, str(alone.value))


@pytest.mark.parametrize("killed_in_pass", [0, 1], ids=["replaying", "remaking"])
def test_a_killed_worker_is_no_pass(office, killed_in_pass, any_log_is_long):
    def kill_one(done, total):
        if done == killed_in_pass * total // 2:
            multiprocessing.active_children()[0].kill()

    with pytest.raises(Unproved, match="ended before it was done"):
        verifying.verify(office.room.service, replace(TWO, progress=kill_one))
    assert multiprocessing.active_children() == []


BUSY_PARENT = """
import multiprocessing
from dealerassist.audit import workers
with workers.started([dict, dict]) as team:
    workers.ask(team, "copy")
    print(*(child.pid for child in multiprocessing.active_children()), flush=True)
    while True:
        workers.ask(team, "copy")
"""


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc")
@pytest.mark.parametrize(("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGKILL)])
def test_no_worker_outlives_ctrl_c_or_its_parents_death(send, number):
    script = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n{BUSY_PARENT}"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", script], start_new_session=True, **pipes) as parent:
        children = [*map(int, parent.stdout.readline().split())]
        send(parent.pid, number)
        assert parent.wait(timeout=60) != 0
    give_up = time.monotonic() + 30
    while any(map(is_running, children)) and time.monotonic() < give_up:
        time.sleep(0.05)
    assert [is_running(pid) for pid in children] == [False, False]
