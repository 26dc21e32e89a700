"""`rebuild` and `upgrade` read the log while tables deal."""

import gzip
import sqlite3
from contextlib import closing, suppress
from itertools import count

import pytest
from sqlalchemy import select

from dealerassist.audit import workers
from dealerassist.audit.hash_checks import Fault
from dealerassist.audit.verdict import VerifyOptions
from dealerassist.demo import simulation
from dealerassist.service import old_days, rooms, verifying
from dealerassist.store import derived_index, derived_rows, log, log_lines, schema, search, terms, upgrading
from dealerassist.store.database import SQLITE_FILE, Database
from dealerassist.store.models import DERIVED, core
from tests.audit.test_released_room import RELEASED
from tests.store.test_log import drop_guards, run
from tests.support.evidence import FloorOffice
from tests.support.room import quick_service

DAMAGE = (
    "UPDATE closed_round SET collection = collection + 100 WHERE number < 3",
    "DELETE FROM round_drop",
    "INSERT INTO defective_deck VALUES ('no such deck')",
    "UPDATE tray SET play = play + 500",
    "DELETE FROM search_term WHERE term = 't1'",
    "INSERT INTO search_term SELECT 'p999', span, bitmap FROM search_term WHERE term = 't3'",
)


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(derived_rows, "ROWS_A_BATCH", 4)
    for module in (terms, derived_index):
        monkeypatch.setattr(module, "SPAN", 128)


def play_and_seal(room):
    run(room, "DELETE FROM search_term", "UPDATE search_mark SET size = 0")  # it was written in longer spans
    simulation.simulate(room.service, 8, seed=1, among=["1", "3"])
    FloorOffice(room).next_day()
    old_days.seal_now(room.service)


def stored(room):
    with room.database.read() as conn:
        return {rows.name: {*conn.execute(select(rows))} for rows in (*map(core, DERIVED), terms.TERMS)}


def before_each_write(monkeypatch, room, action):
    """Of the service that this returns, which has connections of its own."""
    database = Database(room.database.folder, room.database.url)
    write = database.write

    def act_and_write(**how):
        action()
        return write(**how)

    monkeypatch.setattr(database, "write", act_and_write)
    return quick_service(database, room.clock)


@pytest.mark.parametrize("cores", [1, 2])
def test_tables_deal_all_through_a_rebuild(room, cores, monkeypatch):
    monkeypatch.setattr(workers, "MIN_ENTRIES", 0)
    if cores > 1:  # workers have spans of the true length
        for module in (terms, derived_index):
            monkeypatch.setattr(module, "SPAN", 2**16)
    play_and_seal(room)
    run(room, *DAMAGE)
    seeds = count(2)

    def deal(*_):
        if (seed := next(seeds)) < 10:
            simulation.simulate(room.service, 1, seed, among=["1", "3"])
        search.keep_up(room.database, lambda: None)

    rebuilder = before_each_write(monkeypatch, room, deal)
    with closing(rebuilder.database):
        verifying.rebuild(rebuilder, VerifyOptions(progress=deal, cores=cores))
    assert next(seeds) > 5
    assert verifying.verify(room.service).notes == ["Every derived table is what the log gives."]
    assert len(room.entries("derived.rebuilt")) == 1


def test_a_rebuild_that_is_stopped_anywhere_has_touched_no_right_row_and_the_next_finishes(lite_room, monkeypatch):
    room = lite_room
    play_and_seal(room)
    sound = stored(room)
    with room.database.read() as conn:
        a_round = log_lines.of_rounds(conn, "3", [1])
    run(room, *DAMAGE)
    right = {name: rows & sound[name] for name, rows in stored(room).items()}
    last_span = max(row.span for row in sound["search_term"])  # it grows
    right["search_term"] = {row for row in right["search_term"] if row.span < last_span}

    class Killed(BaseException):
        pass

    def die_at_the_second():
        if next(writes) == 2:
            raise Killed

    rebuilder, stops = before_each_write(monkeypatch, room, die_at_the_second), 0
    with closing(rebuilder.database):
        while any(stored(room)[name] != sound[name] for name in ("closed_round", "round_drop", "defective_deck")):
            writes = count(1)
            with suppress(Killed):
                verifying.rebuild(rebuilder)
            stops += 1
            now = stored(room)
            assert now["tray"] == sound["tray"]  # play goes by it, so it is put right first
            assert [name for name in right if right[name] - now[name]] == []
            with room.database.read() as conn:
                assert log_lines.of_rounds(conn, "3", [1]) == a_round
    assert stops > 2
    verifying.rebuild(room.service)
    verifying.verify(room.service)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE gaming_table SET state = 'text, where bytes were'",
        "UPDATE closed_round SET number = 'one' WHERE number = 1",
        "UPDATE staff SET id = -id",
        "UPDATE search_mark SET size = 1000000",
        "UPDATE search_mark SET size = 5",
    ],
)
def test_any_hand_edit_is_put_right(lite_room, statement):
    play_and_seal(lite_room)
    run(lite_room, statement)
    with pytest.raises(Fault, match="rebuild"):
        verifying.verify(lite_room.service)
    verifying.rebuild(lite_room.service)
    verifying.verify(lite_room.service)


def test_nothing_is_rebuilt_from_a_log_whose_hashes_do_not_hold(lite_room):
    lite_room.dealer().short_bank_round()
    drop_guards(lite_room)
    run(lite_room, "UPDATE log_entry SET line = line || ' ' WHERE type = 'round.settled'", "DELETE FROM closed_round")
    before = stored(lite_room)
    with pytest.raises(Fault, match="does not match the hashes"):
        verifying.rebuild(lite_room.service)
    assert stored(lite_room) == before


def test_an_upgrade_reads_the_log_before_it_changes_anything_and_indexes_it_after(tmp_path):
    file, seen = tmp_path / SQLITE_FILE, []
    file.write_bytes(gzip.decompress((RELEASED / "room.backup.gz").read_bytes()))
    with closing(sqlite3.connect(file, isolation_level=None)) as old_server, closing(Database(tmp_path)) as database:
        for (guard,) in old_server.execute(
            "SELECT name FROM sqlite_master WHERE type = 'trigger' AND tbl_name = 'log_head'"
        ).fetchall():
            old_server.execute(f"DROP TRIGGER {guard}")
        [(size,)] = old_server.execute("SELECT size FROM log_head")
        old_server.execute("UPDATE log_head SET size = (SELECT max(seq) FROM gaming_day)")

        def deal_the_last_day():
            seen.append(schema.stored_revision(database))
            old_server.execute("UPDATE log_head SET size = ?", [size])

        def start_a_new_server():
            database.test_writing()
            with database.read() as conn:
                seen.append((schema.revision(conn), terms.indexed(conn)))
            verifying.verify(quick_service(database))

        assert rooms.upgrade(
            database, upgrading.Steps(before_changing=deal_the_last_day, once_changed=start_a_new_server)
        )
        assert seen == ["0001_room", (schema.our_revision(), 0)]
        with database.read() as conn:
            assert terms.indexed(conn) == log.head(conn).size == size
        verifying.verify(quick_service(database))
