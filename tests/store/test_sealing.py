"""A sealed day is the same log, and everything that reads it answers as before."""

import io
import re
import subprocess
import sys
import threading
import time
import zipfile
from datetime import timedelta
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import func, select
from sqlalchemy.exc import IntegrityError

from dealerassist.audit import proofs
from dealerassist.audit.hash_checks import Fault
from dealerassist.audit.merkle import Tree
from dealerassist.demo import simulation
from dealerassist.reports import exports
from dealerassist.reports.report import Scope
from dealerassist.service import alarms, backup, old_days, restoring, upkeep, verifying
from dealerassist.store import blocks, log, log_lines, past_states, sealing, search, table_state, terms
from dealerassist.store.database import SQLITE_FILE, Database
from dealerassist.store.projections import DAYS, ROUNDS
from tests.store.test_log import drop_guards, run
from tests.support import eventful, machine
from tests.support.evidence import FloorOffice, said
from tests.support.room import quick_service


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(sealing, "ENTRIES_A_BLOCK", 150)


def play_days(room, days, rounds=12):
    for day in range(days):
        simulation.simulate(room.service, rounds, seed=day, among=["1", "3"])
        FloorOffice(room).next_day()


def sealed_to(room):
    with room.database.read() as conn:
        return blocks.end(conn)


def first_entries_of_days(room):
    with room.database.read() as conn:
        return conn.scalars(select(DAYS.c.seq).order_by(DAYS.c.date)).all()


def answers(played):
    """Every page and route that reads old days, and every report."""
    room, client = played.room, played.office.client
    with room.database.read() as conn:
        size, rounds = log.head(conn).size, conn.execute(select(ROUNDS.c.table_id, ROUNDS.c.number)).all()
    paths = [f"/api/v1/tables/{table}/rounds/{number}{more}" for table, number in rounds for more in ("", "/entries")]
    paths += [f"/floor/tables/{table}/rounds/{number}/print" for table, number in rounds]
    paths += [
        f"/api/v1/search?{query}&limit=500" for query in ("table=A", "card=2&amount=1000", "kind=round.corrected")
    ]
    paths += [f"/api/v1/search?before={size}&limit=500", "/api/v1/search?table=A&round=1"]
    paths += [f"/api/v1/entries?{query}" for query in ("limit=7", "after=140&limit=20", "table=L&type=round.settled")]
    found = {}
    for path in paths:
        answer = client.get(path)
        assert answer.status_code == 200, path
        found[path] = answer.text[answer.text.find("<main") :] if "print" in path else answer.json
    scope = Scope(played.second_day - timedelta(days=1), played.second_day)
    for name in exports.REPORTS:
        exports.write(room.service, exports.Job(name, "csv", scope), out := io.BytesIO())
        found[name] = out.getvalue()
    for table in ("", "A"):
        with zipfile.ZipFile(io.BytesIO(played.office.export(day=played.second_day, table=table))) as bundle:
            found[f"evidence {table}"] = {name: bundle.read(name) for name in bundle.namelist()}
    return found


def test_every_page_report_and_export_is_the_same_once_its_days_are_sealed(tmp_path):
    played = eventful.play(tmp_path / "data")
    before = answers(played)
    assert old_days.seal_now(played.room.service) == first_entries_of_days(played.room)[-1]
    after = answers(played)
    assert [name for name in before if before[name] != after[name]] == []

    played.office.correct("A", 3, hands=[{"seat": 2, "hand": "lose"}])
    played.office.void("L", 1)
    assert verifying.verify(played.room.service).notes[0] == "Every derived table is what the log gives."
    for what in ({}, {"what": "receipt", "table": "A", "round": 1}):
        assert said(played.office.export(**what), tmp_path).startswith("The log holds: ")
    packet = played.office.export("request", day=played.second_day - timedelta(days=1), table="A")
    with zipfile.ZipFile(io.BytesIO(packet)) as files:
        assert said(files.read("evidence.zip"), tmp_path).startswith("The log holds: ")
    played.room.database.close()


def test_the_bytes_and_every_proof_are_the_same_on_either_database(room):
    play_days(room, 3)
    lines = [entry.line for entry in room.entries()]
    with room.database.read() as conn:
        subtrees = [(height, leaf) for leaf in range(len(lines)) for height in range(12) if (leaf + 1) % 2**height == 0]
        roots = log.roots(conn, subtrees)
    assert max(subtrees)[0] > blocks.TALL
    sealed = old_days.seal_now(room.service)
    assert old_days.seal_now(room.service) == 0
    assert [entry.line for entry in room.entries()] == lines

    @given(st.integers(0, len(lines)), st.integers(1, 400))
    def any_stretch_reads_the_same(first, length):
        stop = min(first + length, len(lines))
        assert [line for _, line in log_lines.between(conn, first, stop)] == lines[first:stop]
        assert log_lines.last_before(conn, stop, length) == lines[max(0, stop - length) : stop][::-1]
        tree = Tree(first, proofs.edge_of(log.nodes(conn), 0, first))
        expected = tree.copy()
        for line, stored in zip(log_lines.checked(conn, tree, stop), lines[first:stop], strict=True):
            expected.add(stored)
            assert (line, tree) == (stored, expected)

    with room.database.read() as conn:
        assert conn.scalar(select(func.min(log_lines.ENTRIES.c.seq))) == sealed
        assert log.roots(conn, subtrees) == roots
        any_stretch_reads_the_same()
    assert verifying.rebuild(room.service) == len(lines)
    assert verifying.verify(room.service).tree.size == len(lines) + 1


def test_the_server_seals_all_but_the_last_two_days_by_itself(lite_room):
    play_days(lite_room, 3, rounds=4)
    for _ in range(12):
        upkeep.tick(lite_room.service)
    assert sealed_to(lite_room) == first_entries_of_days(lite_room)[-2]


def test_a_reader_misses_nothing_when_entries_are_sealed_under_it(room, monkeypatch):
    monkeypatch.setattr("dealerassist.store.paging.ROWS_A_PAGE", 50)
    play_days(room, 2)
    search.catch_up(room.database)
    lines, read = [entry.line for entry in room.entries()], []
    with room.database.read() as conn:
        for seq, line in log_lines.between(conn, 0, len(lines)):
            read.append(line)
            if seq % 100 == 49:
                sealing.seal_a_block(room.database, days_left=1)
    assert read == lines
    assert sealed_to(room) > 300


def test_several_may_seal_at_once(room):
    play_days(room, 2)
    others = [Database(room.database.folder, room.database.url) for _ in range(3)]
    totals = []
    threads = [threading.Thread(target=lambda d=d: totals.append(old_days.seal_now(quick_service(d)))) for d in others]
    for thread in threads:
        thread.start()
    for thread, database in zip(threads, others, strict=True):
        thread.join()
        database.close()
    assert len(totals) == 3
    assert sealed_to(room) == first_entries_of_days(room)[-1]
    verifying.verify(room.service)


SEAL_IN_TINY_BLOCKS = """
from dealerassist.cli import main
from dealerassist.store import sealing

sealing.ENTRIES_A_BLOCK, seal_a_block = 7, sealing.seal_a_block
sealing.seal_a_block = lambda *args, **named: print(flush=True) or seal_a_block(*args, **named)
main(["seal"])
"""


@pytest.mark.slow
def test_sealing_survives_a_kill_at_any_point(room):
    play_days(room, 2)
    lines, luck, reached = [entry.line for entry in room.entries()], Random(1), []
    command = [sys.executable, "-c", SEAL_IN_TINY_BLOCKS]
    env = machine.environment(room.database.folder, room.database.url)
    for _ in range(8):
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as sealer:
            for _ in range(3):
                sealer.stdout.readline()
            time.sleep(luck.uniform(0, 0.02))
            sealer.kill()
        assert [entry.line for entry in room.entries()] == lines
        reached.append(sealed_to(room))
    assert 0 < reached[0] < reached[-1] < first_entries_of_days(room)[-1]
    assert re.search(r"Sealed \d+ entries", subprocess.run(command, env=env, capture_output=True, text=True).stdout)
    assert sealed_to(room) == first_entries_of_days(room)[-1]
    assert verifying.verify(room.service).tree.size == len(lines)


def test_a_round_is_found_while_the_index_is_being_remade(lite_room):
    play_days(lite_room, 2, rounds=4)
    filed = [entry.line for entry in lite_room.entries() if (entry.table, entry.round) == ("1", 2)]
    old_days.seal_now(lite_room.service)
    run(lite_room, "DELETE FROM search_term", "UPDATE search_mark SET size = 0")
    with lite_room.database.read() as conn:
        assert terms.indexed(conn) == 0
        assert filed and log_lines.of_rounds(conn, "1", [2]) == filed


def test_a_table_as_any_round_left_it_is_worked_out_from_the_few_that_are_kept(lite_room, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(table_state, "KEPT_EVERY", 1)
        play_days(lite_room, 2, rounds=22)
    with lite_room.database.read() as conn:
        states = conn.execute(select(ROUNDS.c.table_id, ROUNDS.c.number, ROUNDS.c.state)).all()
    verifying.rebuild(lite_room.service)
    old_days.seal_now(lite_room.service)
    with lite_room.database.read() as conn:
        assert 2 <= conn.scalar(select(func.count(ROUNDS.c.state))) <= len(states) / 8
        for table, number, state in states:
            assert past_states.after_round(conn, table, number) == table_state.unpacked(state)


def test_the_database_refuses_to_change_a_block_or_to_drop_an_entry_that_none_holds(room):
    play_days(room, 1, rounds=2)
    sealed = old_days.seal_now(room.service)
    for statement in (
        "UPDATE log_block SET stop = stop + 1",
        "DELETE FROM log_block",
        f"DELETE FROM log_entry WHERE seq = {sealed}",
        "INSERT INTO log_block SELECT stop + 1, stop + 9, root, hashes, packed FROM log_block WHERE first = 0",
        "INSERT INTO log_entry SELECT 0, type, table_id, round_no, line, hashes FROM log_entry LIMIT 1",
    ):
        with pytest.raises(IntegrityError, match="append-only"):
            run(room, statement)


@pytest.mark.parametrize(
    ("edit", "finding"),
    [
        ("UPDATE log_block SET packed = (SELECT packed FROM log_block WHERE first = 1)", "151 to 300 does not match"),
        ("UPDATE log_block SET packed = substr(packed, 1, 500)", "151 to 300 cannot be unpacked"),
        ("UPDATE log_block SET hashes = root", "151 to 300 does not match"),
        ("DELETE FROM log_block", "Entry 151 is missing"),
    ],
)
def test_verify_names_a_block_that_has_been_changed(lite_room, edit, finding):
    play_days(lite_room, 1, rounds=20)
    old_days.seal_now(lite_room.service)
    drop_guards(lite_room)
    run(lite_room, f"{edit} WHERE first = 151")  # the first block has only the room's opening, which is in no day
    with pytest.raises(Fault, match=finding):
        verifying.verify(lite_room.service)


def test_a_changed_entry_is_never_sealed_and_the_floor_is_told(lite_room):
    play_days(lite_room, 3, rounds=2)
    drop_guards(lite_room)
    run(lite_room, """UPDATE log_entry SET line = CAST(replace(line, '"by":null', '"by":1') AS BLOB) WHERE seq = 5""")
    for _ in range(2):
        upkeep.tick(lite_room.service)
    with lite_room.database.read() as conn:
        assert [alarm.kind for alarm in alarms.waiting(conn) if "not being sealed" in alarm.why] == ["damage"]
    with pytest.raises(Fault, match="Entry 5 does not match"):
        old_days.seal_now(lite_room.service)
    assert sealed_to(lite_room) < 5


def test_sealing_now_shrinks_the_file(lite_room):
    play_days(lite_room, 2)
    search.catch_up(lite_room.database)
    lite_room.database.checkpoint_wal()
    file = lite_room.database.folder / SQLITE_FILE
    before, raw = file.stat().st_size, sum(len(entry.line) for entry in lite_room.entries())
    old_days.seal_now(lite_room.service)
    assert file.stat().st_size < before - raw * 0.8


def test_a_sealed_room_is_backed_up_and_restored(room, tmp_path):
    play_days(room, 2, rounds=3)
    old_days.seal_now(room.service)
    head = backup.back_up(room.service, tmp_path / "backup")
    restored = quick_service(Database(tmp_path / "restored"), room.clock)
    restoring.restore(restored, tmp_path / "backup")
    assert verifying.verify(restored).tree.size > head.size
    restored.database.close()
