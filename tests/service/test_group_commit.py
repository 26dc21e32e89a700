"""Taps that arrive together share a commit, and must not share a fate."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from sqlalchemy import exc, text

from dealerassist.common.refusal import Refusal
from dealerassist.service import commands, verifying
from dealerassist.service.auth import logins
from dealerassist.service.command_schemas import read_command_request
from dealerassist.service.group_commit import GroupCommit
from dealerassist.store import log, table_state


@contextmanager
def one_batch(room, size):
    """Holds the line until this many jobs wait in it."""
    gathered, full, line = threading.Event(), threading.Event(), room.service.taps

    def hold_the_line(gather):
        jobs = gather()
        gathered.set()
        return [full.wait() for _ in jobs]

    def wait_for(length):
        deadline = time.monotonic() + 20
        while len(line._line) < length and time.monotonic() < deadline:
            time.sleep(0.005)

    with ThreadPoolExecutor(size + 1) as pool:
        pool.submit(line.do, None, hold_the_line)
        gathered.wait()
        yield pool
        wait_for(size + 1)
        full.set()


@pytest.fixture
def dealers(room):
    return [room.dealer(badge, table) for badge, table in (("101", "1"), ("102", "2"), ("201", "3"))]


def test_taps_at_several_tables_are_appended_at_once_and_each_entry_names_its_own_dealer(room, dealers, monkeypatch):
    appends, append = [], log.append
    monkeypatch.setattr(log, "append", lambda *given: appends.append(append(*given)))
    with one_batch(room, 3) as pool:
        sent = [pool.submit(dealer.send, "sit", seat=1, patron=n) for n, dealer in enumerate(dealers, 1)]
    assert [reply.result()["table"] for reply in sent] == ["1", "2", "3"]
    sat = room.entries("player.sat")
    assert {(e.table, e.by, e.data["patron"]) for e in sat} == {
        (dealer.id, dealer.actor.id, n) for n, dealer in enumerate(dealers, 1)
    }
    assert len(appends) == 1
    assert verifying.verify(room.service).tree.size == len(room.entries())


def test_a_revoked_login_fails_its_own_tap_and_no_other(room, dealers):
    logins.revoke(room.service, None, dealers[1].actor.login)
    with one_batch(room, 3) as pool:
        sent = [pool.submit(dealer.send, "sit", seat=1, patron=n) for n, dealer in enumerate(dealers, 1)]
    with pytest.raises(Refusal, match="Sign in"):
        sent[1].result()
    assert sorted(entry.table for entry in room.entries("player.sat")) == ["1", "3"]


def test_one_key_sent_to_two_tables_at_once_is_taken_at_only_one(room):
    floor = room.token("201").actor
    order = read_command_request("hold", {"complaint": "A sample"})
    with one_batch(room, 2) as pool:
        sent = [pool.submit(commands.submit, room.service, floor, table, order, "the-same") for table in "12"]
    assert sorted(getattr(reply.exception(), "code", "taken") for reply in sent) == ["key-reused", "taken"]


def test_one_tap_sent_twice_in_a_batch_acts_once(room, dealers):
    version = dealers[0].table.version
    with one_batch(room, 2) as pool:
        sent = [pool.submit(dealers[0].send, "sit", "same", seat=1, patron=1, version=version) for _ in range(2)]
    assert sent[0].result() == sent[1].result()
    assert len(room.entries("player.sat")) == 1


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
def test_a_table_that_is_locked_holds_up_no_other(room, dealers):
    with ThreadPoolExecutor(1) as pool:
        with room.database.write() as conn:
            table_state.load(conn, "1", lock=True)
            waiting = pool.submit(dealers[0].send, "sit", seat=1, patron=1)
            dealers[1].do("sit", seat=1, patron=2)
            assert not waiting.done()
        assert "error" not in waiting.result()


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
def test_a_server_that_freezes_in_a_write_loses_its_locks(room, dealers):
    with pytest.raises(exc.DBAPIError), room.database.write() as frozen:
        table_state.load(frozen, "1", lock=True)
        for _ in range(6):
            try:
                dealers[0].do("sit", seat=1, patron=1)
                break
            except exc.OperationalError:
                continue
        frozen.execute(text("SELECT 1"))
    assert len(room.entries("player.sat")) == 1


def test_a_batch_takes_in_the_jobs_that_arrive_while_it_waits_for_its_lock():
    line, batches = GroupCommit(), []

    def together(gather):
        deadline = time.monotonic() + 20
        while len(line._line) < 3 and time.monotonic() < deadline:
            time.sleep(0.005)
        batches.append(jobs := gather())
        return [-job for job in jobs]

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(line.do, [1, 2, 3], [together] * 3)) == [-1, -2, -3]
    assert len(batches) == 1
