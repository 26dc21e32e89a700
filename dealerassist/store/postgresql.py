"""Connecting to PostgreSQL, directly or through a pooler such as PgBouncer.

A pooler in transaction mode gives each transaction whichever server connection is free. So nothing here outlasts a
transaction: settings are `SET LOCAL`, and locks are the transaction's own. A tap's statements are prepared on the
server, which spares it planning them each time, but only on a connection that has no pooler in between.
"""

import select
import sys
from collections.abc import Callable, Mapping
from typing import Any

import psycopg
from sqlalchemy import URL, Connection, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DisconnectionError

from dealerassist.common.refusal import Refusal
from dealerassist.store.watchdog import Watchdog, WatchedConnection, WatchedCursor

CONNECT_SECONDS = 3  # for each host that the URL names
ANSWER_SECONDS = 6  # for each statement. It is longer than the wait for a lock, whose error says more
_ONLY_WHEN_ASKED = sys.maxsize  # how often psycopg runs a statement before it prepares it unasked
_ROOM_LOCK = 0x6465616C  # any number, so long as every server uses the same
# A host that dies says nothing. With these, each end gives up on the other in about ten seconds.
_KEEPALIVES = {"keepalives_idle": 4, "keepalives_interval": 2, "keepalives_count": 3, "tcp_user_timeout": 10_000}
_SERVER_KEEPALIVES = "; ".join(f"SET LOCAL tcp_{k.removeprefix('tcp_')} = {v}" for k, v in _KEEPALIVES.items())


class PostgreSQL:
    def __init__(self, url: str, pool: Mapping[str, Any], lock_seconds: float, on_silence: Callable[[], None]) -> None:
        """`on_silence` is called when the server cannot be reached, or does not answer in time."""
        self._on_silence = on_silence
        self._watchdog = Watchdog(on_silence)
        self._begin = f"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '{lock_seconds}s'"
        self.engine = create_engine(
            _parsed(url),
            isolation_level="AUTOCOMMIT",  # as on SQLite, a read by itself is in no transaction
            use_native_hstore=False,
            connect_args={
                "connect_timeout": CONNECT_SECONDS,
                "client_encoding": "UTF8",
                "prepare_threshold": None,
                "cursor_factory": WatchedCursor,
                **_KEEPALIVES,
            },
            **pool,
        )
        event.listen(self.engine, "do_connect", self._connect)
        event.listen(self.engine, "checkout", _check_out)

    def close(self) -> None:
        self.engine.dispose()
        self._watchdog.stop()

    def begin_snapshot(self, conn: Connection) -> None:
        conn.exec_driver_sql(f"BEGIN ISOLATION LEVEL REPEATABLE READ; {_SERVER_KEEPALIVES}")
        self.lift_time_limit(conn)

    def begin_write(self, conn: Connection, whole_room: bool) -> None:
        """An app server that freezes in the middle of a write loses its locks when it has been idle too long."""
        idle = "SET LOCAL idle_in_transaction_session_timeout"
        if whole_room:
            lock = f"{_SERVER_KEEPALIVES}; {idle} = '60s'; SELECT pg_advisory_xact_lock({_ROOM_LOCK})"
        else:
            lock = f"{idle} = '10s'; SELECT pg_advisory_xact_lock_shared({_ROOM_LOCK})"
        conn.exec_driver_sql(f"{self._begin}; {lock}")

    def begin_without_room_lock(self, conn: Connection) -> None:
        conn.exec_driver_sql(self._begin)

    def lift_time_limit(self, conn: Connection) -> None:
        """Until the connection goes back to the pool."""
        driver = conn.connection.dbapi_connection
        assert isinstance(driver, WatchedConnection)
        driver.time_limit = None

    def _connect(self, dialect: Any, record: Any, arguments: Any, keywords: Any) -> WatchedConnection:
        try:
            connection = WatchedConnection.connect(*arguments, **keywords)
        except psycopg.OperationalError:
            self._on_silence()
            raise
        if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
            connection.close()
            raise Refusal("no-room", f"The database is in {encoding}, which cannot hold every name. Make one in UTF8.")
        connection.watchdog, connection.time_limit = self._watchdog, ANSWER_SECONDS
        self._watchdog.start()
        if _is_direct(connection):
            connection.prepare_threshold = _ONLY_WHEN_ASKED
        return connection


def _is_direct(connection: WatchedConnection) -> bool:
    """A pooler greets each client with a process id that it has made up, where PostgreSQL gives its own."""
    connection.autocommit = True
    return connection.execute("SELECT pg_backend_pid()").fetchone() == (connection.info.backend_pid,)


def _check_out(connection: WatchedConnection, *_: Any) -> None:
    """An idle connection has something to read only if the server has dropped it. Asking takes no round trip."""
    connection.time_limit = ANSWER_SECONDS
    poll = select.poll()
    poll.register(connection.fileno(), select.POLLIN)
    if poll.poll(0):
        raise DisconnectionError  # the pool then makes a new one


def _parsed(given: str) -> URL:
    try:
        url = make_url(given)
    except (ArgumentError, ValueError):
        url = URL.create("none")
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise Refusal("bad-request", "DEALERASSIST_DATABASE_URL must look like postgresql://user@host/database.")
    return url.set(drivername="postgresql+psycopg")
