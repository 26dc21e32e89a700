"""Connections, transactions and locks, on SQLite and on PostgreSQL."""

import fcntl
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url, select, text, true
from sqlalchemy.exc import ArgumentError, DisconnectionError

from dealerassist.rules.refusal import Refusal
from dealerassist.store.prepared import Prepared

LOCK_SECONDS = 5
SQLITE_FILE = "room.sqlite3"
_ROOM_LOCK = 0x6465616C  # any number, so long as every server uses the same
_POOL = {
    "pool_size": 16,
    "max_overflow": 4,
    "pool_timeout": LOCK_SECONDS,
    "pool_use_lifo": True,
    "hide_parameters": True,
}
_BEGIN = Prepared(text("BEGIN IMMEDIATE"))
# A server that freezes in the middle of a write loses its locks after this long.
_IDLE = "idle_in_transaction_session_timeout"
_SHARE_ROOM = Prepared(select(func.pg_advisory_xact_lock_shared(_ROOM_LOCK), func.set_config(_IDLE, "10s", true())))
_HOLD_ROOM = Prepared(select(func.pg_advisory_xact_lock(_ROOM_LOCK), func.set_config(_IDLE, "60s", true())))
_NOTHING = Prepared(select(true()))
# A host that dies says nothing. Each end gives up on the other in about ten seconds, which frees any lock that it held.
_KEEPALIVES = {"keepalives_idle": 4, "keepalives_interval": 2, "keepalives_count": 3, "tcp_user_timeout": 10_000}


class Busy(Exception):
    """The turn to write did not come in time."""


class Database:
    def __init__(self, folder: Path, url: str | None = None) -> None:
        self.folder = folder
        self.url = url
        self.is_sqlite = url is None
        self.engine = _sqlite(folder / SQLITE_FILE) if url is None else _postgresql(url)
        self._writers = threading.Lock()

    def close(self) -> None:
        self.engine.dispose()

    def read(self) -> Connection:
        return self.engine.connect()

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Many reads from the moment of the first. It holds up no writer, but what they replace is kept meanwhile."""
        with self.engine.connect() as conn:
            if self.is_sqlite:
                conn.exec_driver_sql("BEGIN")
            else:
                conn.execution_options(isolation_level="REPEATABLE READ")
            yield conn

    @contextmanager
    def write(self, whole_room: bool = False) -> Iterator[Connection]:
        """One transaction, holding the room's lock: shared, or alone for settings and revocations."""
        if self.is_sqlite:
            with self._turn(), self.engine.begin() as conn:
                _BEGIN.run(conn)
                yield conn
        else:
            with self.engine.begin() as conn:
                (_HOLD_ROOM if whole_room else _SHARE_ROOM).run(conn)
                if whole_room:
                    _NOTHING.one(conn)  # takes the lock now; a tap's waits for its first read
                yield conn

    def tidy(self) -> None:
        """Copy SQLite's write-ahead log (WAL) into its file, while nobody can commit.

        SQLite 3.7.0 to 3.51.2 can lose committed writes when such a checkpoint races a commit. So one connection
        holds the write lock while another does the copying, which SQLite allows only outside a transaction.
        """
        if self.is_sqlite:
            with self.read() as conn, self.write():
                conn.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)")

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Writers queue here, because SQLite's own busy handler sleeps far longer than a write takes."""
        deadline = time.monotonic() + LOCK_SECONDS
        if not self._writers.acquire(timeout=LOCK_SECONDS):
            raise Busy
        try:
            with (self.folder / "write.lock").open("ab", buffering=0) as lock:
                while True:
                    try:
                        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        break
                    except BlockingIOError:
                        if time.monotonic() > deadline:
                            raise Busy from None
                        time.sleep(0.0005)
                yield
        finally:
            self._writers.release()


def _sqlite(file: Path) -> Engine:
    url = URL.create("sqlite", database=str(file))
    engine = create_engine(url, connect_args={"isolation_level": None, "timeout": LOCK_SECONDS}, **_POOL)

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, record: Any) -> None:
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA synchronous=FULL")
        connection.execute("PRAGMA cache_size=-500")  # KiB. Each connection has one, which another's write empties
        connection.execute(f"PRAGMA journal_size_limit={2**25}")  # bytes: the log of writes shrinks after a long read
        # In pages. It runs inside the call that commits, and so within that writer's turn: see `Database.tidy`.
        connection.execute("PRAGMA wal_autocheckpoint=1000")

    return engine


def _postgresql(given: str) -> Engine:
    from dealerassist.store.pipeline import Pipeline  # with psycopg, which a room on SQLite need not load

    try:
        url = make_url(given)
    except (ArgumentError, ValueError):
        url = URL.create("none")
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise Refusal("bad-request", "DEALERASSIST_DATABASE_URL must look like postgresql://user@host/database.")
    engine = create_engine(
        url.set(drivername="postgresql+psycopg"),
        isolation_level="AUTOCOMMIT",
        # Once psycopg has prepared a statement of its own, it drops everyone's at a rollback.
        connect_args={"connect_timeout": LOCK_SECONDS, "prepare_threshold": None, **_KEEPALIVES},
        **_POOL,
    )

    @event.listens_for(engine, "do_connect")
    def connect(dialect: Any, record: Any, arguments: Any, keywords: Any) -> Pipeline:
        connection = Pipeline.connect(*arguments, **keywords | {"client_encoding": "UTF8"})
        if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
            connection.close()
            raise Refusal("no-room", f"The database is in {encoding}, which cannot hold every name. Make one in UTF8.")
        return connection

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, record: Any) -> None:
        connection.execute(f"SET lock_timeout = '{LOCK_SECONDS}s'")
        for name, value in _KEEPALIVES.items():
            connection.execute(f"SET tcp_{name.removeprefix('tcp_')} = {value}")

    @event.listens_for(engine, "checkout")
    def check(connection: Pipeline, *_: Any) -> None:
        if connection.has_been_dropped():
            raise DisconnectionError  # the pool then makes a new one

    return engine
