import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy.exc import IntegrityError
from sqlmodel import SQLModel

from dealerassist.audit.hash_checks import Fault
from dealerassist.service import verifying
from dealerassist.store import log, paging


def run(room, *statements):
    with room.database.write() as conn:
        for statement in statements:
            conn.exec_driver_sql(statement)


def drop_guards(room):
    """What someone with the database's own password could do."""
    if not room.database.is_sqlite:
        return run(room, "DROP FUNCTION log_refuse, log_entry_check, log_entry_check_sealed, log_head_check CASCADE")
    with room.database.read() as conn:
        triggers = conn.exec_driver_sql("SELECT name FROM sqlite_master WHERE type = 'trigger'").scalars().all()
    return run(room, *(f"DROP TRIGGER {name}" for name in triggers))


def test_the_migrations_make_the_schema_that_the_models_describe(room):
    with room.database.read() as conn:
        assert compare_metadata(MigrationContext.configure(conn), SQLModel.metadata) == []


def test_the_database_itself_refuses_to_change_the_log(room):
    copy = "SELECT {}, type, table_id, round_no, line, hashes FROM log_entry WHERE seq = 1"
    statements = [
        "UPDATE log_entry SET type = 'x' WHERE seq = 3",
        "DELETE FROM log_entry WHERE seq = 3",
        "DELETE FROM log_entry",
        f"INSERT INTO log_entry {copy.format(9999)}",
        "UPDATE log_head SET size = size - 1",
        "UPDATE log_head SET size = size + 1",
        "DELETE FROM log_head",
    ]
    if room.database.is_sqlite:
        statements += [
            f"INSERT OR REPLACE INTO log_entry {copy.format(3)}",
            "REPLACE INTO log_head SELECT * FROM log_head",
        ]
    else:
        statements += ["TRUNCATE log_entry", "TRUNCATE log_head"]
    for statement in statements:
        with pytest.raises(IntegrityError, match="append-only"):
            run(room, statement)
    assert verifying.verify(room.service).tree.size == len(room.entries())


@pytest.mark.parametrize(
    ("statement", "finding"),
    [
        ("UPDATE log_entry SET line = (SELECT line FROM log_entry WHERE seq = 6) WHERE seq = 5", "Entry 5 does not"),
        ("UPDATE log_entry SET line = 'edited' WHERE seq = 5", "Entry 5 does not match"),
        ("DELETE FROM log_entry WHERE seq = 5", "Entry 5 is missing"),
        ("DELETE FROM log_entry WHERE seq > 5", "but 6 are stored"),
        ("UPDATE log_entry SET table_id = '7' WHERE seq = 5", "Entry 5 says that it is"),
        ("UPDATE log_head SET edge = (SELECT hashes FROM log_entry WHERE seq = 0)", "The head counts"),
    ],
)
def test_verify_names_what_was_changed_behind_the_guards(room, statement, finding):
    drop_guards(room)
    run(room, statement)
    with pytest.raises(Fault, match=finding):
        verifying.verify(room.service)


@pytest.mark.parametrize("past", [0, 7, 2**63 - 1])
def test_verify_sees_an_entry_that_was_slipped_in_past_the_head(room, past):
    drop_guards(room)
    seq = min(len(room.entries()) + past, 2**63 - 1)
    run(
        room, f"INSERT INTO log_entry SELECT {seq}, type, table_id, round_no, line, hashes FROM log_entry WHERE seq = 1"
    )
    with pytest.raises(Fault, match=f"Entry {seq} is stored past the head"):
        verifying.verify(room.service)


@pytest.mark.parametrize("seq", [0, 8, 9, 10, "(SELECT max(seq) FROM log_entry)"])
def test_verify_sees_an_entry_that_is_there_twice_wherever_a_page_ends(room, monkeypatch, seq):
    monkeypatch.setattr(paging, "ROWS_A_PAGE", 10)
    assert verifying.verify(room.service).tree.size == len(room.entries())
    drop_guards(room)
    run(
        room,
        f"CREATE TABLE loose AS SELECT * FROM log_entry UNION ALL SELECT * FROM log_entry WHERE seq = {seq}",
        "DROP TABLE log_entry",
        "ALTER TABLE loose RENAME TO log_entry",
    )
    with pytest.raises(Fault, match="the next one stored is"):
        verifying.verify(room.service)


def test_a_change_and_its_entry_commit_together_or_not_at_all(room, monkeypatch):
    dealer = room.dealer()
    before, entries, append = dealer.table, room.entries(), log.append

    def append_and_fail(*arguments):
        append(*arguments)
        raise OSError

    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(log, "append", append_and_fail)
        dealer.send("sit", key="k", seat=1, patron="new")
    assert (dealer.table, room.entries()) == (before, entries)
    assert dealer.do("sit", key="k", seat=1, patron="new")["version"] == before.version + 1


def test_a_clock_that_steps_back_stops_no_tap(room, caplog):
    dealer = room.dealer()
    room.clock.advance(hours=-1)
    dealer.do("sit", seat=1, patron=1)
    assert "stepped back" in caplog.text
    assert room.entries()[-1].type == "player.sat"


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
def test_postgresql_is_told_to_give_up_on_a_host_that_has_died(room):
    for holding in (room.database.snapshot(), room.database.write(whole_room=True)):
        with holding as conn:
            assert conn.exec_driver_sql("SHOW tcp_keepalives_idle").scalar() == "4"
    with room.database.write() as conn:
        assert conn.exec_driver_sql("SHOW idle_in_transaction_session_timeout").scalar() == "10s"
