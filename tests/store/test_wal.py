"""SQLite before 3.51.3 can lose commits that race a checkpoint of its write-ahead log, so none may."""

import fcntl
import sqlite3
from contextlib import closing

from sqlalchemy import event

from dealerassist.service import upkeep
from dealerassist.store.database import SQLITE_FILE


def another_server_could_write(folder):
    with (folder / "write.lock").open("ab") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def another_program_could_write(folder):
    with closing(sqlite3.connect(folder / SQLITE_FILE, timeout=0, isolation_level=None)) as conn:
        try:
            conn.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return False
    return True


def at_each(room, statement, look):
    """Returns a list that gains what `look` finds, whenever SQLite itself starts such a statement."""
    found = []
    room.database.close()

    @event.listens_for(room.database.engine, "connect")
    def trace(connection, record):
        connection.set_trace_callback(lambda sql: statement in sql and found.append(look(room.database.folder)))

    return found


def test_nobody_can_commit_while_upkeep_checkpoints(lite_room):
    could_write = at_each(lite_room, "wal_checkpoint", another_program_could_write)
    lite_room.dealer().short_bank_round()
    upkeep.tick(lite_room.service)
    assert could_write == [False]


def test_no_other_server_can_write_during_a_commit_which_may_itself_checkpoint(lite_room):
    could_write = at_each(lite_room, "COMMIT", another_server_could_write)
    lite_room.dealer().short_bank_round()
    upkeep.tick(lite_room.service)
    assert set(could_write) == {False}


def test_a_checkpoint_under_the_lock_copies_every_commit_into_the_file(lite_room):
    lite_room.dealer().short_bank_round()
    lite_room.database.checkpoint_wal()
    without_the_wal = f"{(lite_room.database.folder / SQLITE_FILE).as_uri()}?immutable=1"
    with closing(sqlite3.connect(without_the_wal, uri=True)) as conn:
        assert conn.execute("SELECT count(*) FROM log_entry").fetchone() == (len(lite_room.entries()),)
