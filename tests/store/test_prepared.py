import psycopg
import pytest
from sqlalchemy import literal, select, text
from sqlalchemy.exc import IntegrityError, OperationalError

from dealerassist.store.database import Database
from dealerassist.store.prepared import Prepared

SEVEN = Prepared(select(literal(7)))


@pytest.fixture
def database(tmp_path, url):
    database = Database(tmp_path, url)
    with database.write() as conn:
        conn.exec_driver_sql("CREATE TABLE seat (number INTEGER PRIMARY KEY)")
    yield database
    database.close()


def test_a_write_after_a_glance_is_still_all_or_nothing(database):
    sit = Prepared(text("INSERT INTO seat VALUES (:number)"))
    with database.glance() as conn:
        assert SEVEN.one(conn) == (7,)
    with pytest.raises(IntegrityError), database.write() as conn:
        sit.run(conn, {"number": 1})
        sit.run(conn, {"number": 1})
    with database.read() as conn:
        assert Prepared(text("SELECT number FROM seat")).first(conn) is None


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
@pytest.mark.parametrize("way", [Database.glance, Database.read, Database.write])
def test_lost_connections_fail_one_request_and_no_more(database, way):
    with database.read(), database.read(), psycopg.connect(database.url) as own:
        others = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        pids = own.execute(others).fetchall()
    with psycopg.connect(database.url) as own:
        for pid in pids:
            own.execute("SELECT pg_terminate_backend(%s, 5000)", pid)
    with pytest.raises(OperationalError), way(database) as conn:
        SEVEN.one(conn)
    with way(database) as conn, way(database) as other:
        assert SEVEN.one(conn) == SEVEN.one(other) == (7,)
