import psycopg
import pytest
from sqlalchemy import LargeBinary, String, bindparam, column, literal, select, table, text
from sqlalchemy.exc import DataError, IntegrityError, InternalError, OperationalError

from dealerassist.store.database import Database
from dealerassist.store.prepared import Prepared

SEAT = table("seat", column("number"), column("name", String), column("hand", LargeBinary))
SEVEN = Prepared(select(literal(7)))
SIT = Prepared(text("INSERT INTO seat (number) VALUES (:number)"))
NAME = Prepared(SEAT.insert().values(number=1, name=bindparam("who"), hand=bindparam("held")))
SEATED = Prepared(select(SEAT.c.number).order_by(SEAT.c.number))
on_postgresql = pytest.mark.parametrize("url", ["postgresql"], indirect=True)


@pytest.fixture
def database(tmp_path, url):
    database = Database(tmp_path, url)
    with database.write() as conn:
        binary = "BLOB" if database.is_sqlite else "BYTEA"
        conn.exec_driver_sql(f"CREATE TABLE seat (number INTEGER PRIMARY KEY, name TEXT, hand {binary})")
    yield database
    database.close()


def seated(database):
    with database.read() as conn:
        return [number for (number,) in SEATED.all(conn)]


@pytest.mark.parametrize("then", [lambda conn: None, SEVEN.one, lambda conn: conn.scalar(select(1))])
def test_a_write_that_fails_takes_the_others_with_it_wherever_it_is_noticed(database, then):
    assert seated(database) == []
    with pytest.raises(IntegrityError), database.write() as conn:
        SIT.run_each(conn, [{"number": 1}, {"number": 2}, {"number": 1}])
        then(conn)
    with database.write() as conn:
        SIT.run(conn, {"number": 3})
    assert seated(database) == [3]


@pytest.mark.parametrize("count", [1, 401])
def test_writes_that_are_given_up_never_ride_with_the_next_transaction(database, count):
    with pytest.raises(ZeroDivisionError), database.write() as conn:
        SIT.run_each(conn, [{"number": n} for n in range(count)])
        raise ZeroDivisionError
    with database.write() as conn:
        SIT.run(conn, {"number": -1})
    assert seated(database) == [-1]


def test_statements_of_both_kinds_run_in_the_order_given(database):
    with database.write() as conn:
        SIT.run(conn, {"number": 1})
        conn.execute(SEAT.update().values(number=SEAT.c.number + 10))
        SIT.run(conn, {"number": 1})
        assert SEATED.all(conn) == [(1,), (11,)]
        assert seated(database) == []
    assert seated(database) == [1, 11]


def test_a_snapshot_holds_from_its_first_read(database):
    with database.snapshot() as before:
        assert SEATED.all(before) == []
        with database.write() as conn:
            SIT.run(conn, {"number": 1})
        assert SEATED.all(before) == before.execute(select(SEAT)).all() == []


@pytest.mark.parametrize(
    "values",
    [("Nguyễn 陈 '; -- %s $1", bytes(range(256)) * 20_000), ("", b""), (None, None)],
    ids=["odd", "empty", "null"],
)
def test_values_come_back_as_they_were_given(database, values):
    with database.write() as conn:
        NAME.run(conn, dict(zip(("who", "held"), values, strict=True)))
    with database.read() as conn:
        assert Prepared(select(SEAT.c.name, SEAT.c.hand)).one(conn) == values


@on_postgresql
def test_text_is_never_cut_short_at_a_nul(database):
    with pytest.raises(DataError), database.write() as conn:
        NAME.run(conn, {"who": "a\0b", "held": None})
    assert seated(database) == []


@on_postgresql
def test_a_transaction_that_carries_on_after_a_failure_commits_nothing(database):
    with pytest.raises(InternalError, match="nothing is committed"), database.write() as conn:
        SIT.run(conn, {"number": 1})
        with pytest.raises(IntegrityError):
            SIT.run(conn, {"number": 1})
    assert seated(database) == []


def test_a_snapshot_is_read_a_few_rows_at_a_time(database):
    with database.write() as conn:
        SIT.run_each(conn, [{"number": n} for n in range(5)])
    with database.snapshot() as conn:
        assert [*conn.scalars(select(SEAT.c.number).execution_options(yield_per=2))] == [0, 1, 2, 3, 4]


@on_postgresql
@pytest.mark.parametrize("way", [Database.read, Database.write])
def test_connections_that_were_lost_while_idle_fail_no_request(database, way):
    with database.read(), database.read(), psycopg.connect(database.url) as own:
        others = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        pids = own.execute(others).fetchall()
    with psycopg.connect(database.url) as own:
        for pid in pids:
            own.execute("SELECT pg_terminate_backend(%s, 5000)", pid)
    with way(database) as conn, way(database) as other:
        assert SEVEN.one(conn) == SEVEN.one(other) == (7,)


@on_postgresql
@pytest.mark.parametrize("then", [lambda conn: None, SEVEN.one, lambda conn: conn.scalar(select(1))])
def test_a_connection_that_is_lost_before_the_commit_fails_it(database, then):
    with pytest.raises(OperationalError), database.write() as conn, psycopg.connect(database.url) as own:
        pid = conn.scalar(text("SELECT pg_backend_pid()"))
        SIT.run(conn, {"number": 1})
        own.execute("SELECT pg_terminate_backend(%s, 5000)", [pid])
        then(conn)
    assert seated(database) == []


@on_postgresql
def test_postgresql_keeps_one_plan_for_a_statement_whatever_the_size_of_its_numbers(database):
    with database.write() as conn:
        for number in (1, 100_000):
            SIT.run(conn, {"number": number})
        kept = conn.exec_driver_sql("SELECT statement FROM pg_prepared_statements").scalars().all()
    assert kept == ["INSERT INTO seat (number) VALUES ($1)"]
