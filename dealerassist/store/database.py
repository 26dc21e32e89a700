"""Connections, transactions and locks, on SQLite and on PostgreSQL."""

import fcntl
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, select, text
from sqlalchemy.exc import DBAPIError

from dealerassist.store import deadline
from dealerassist.store.breaker import Breaker, Busy, is_stall
from dealerassist.store.models import LogHead, WriteCheck, core
from dealerassist.store.prepared import Prepared

if TYPE_CHECKING:
    from dealerassist.store.postgresql import PostgreSQL

LOCK_SECONDS = 5
SQLITE_FILE = "room.sqlite3"
_POOL = {
    "pool_size": 16,
    "max_overflow": 4,
    "pool_timeout": LOCK_SECONDS,
    "pool_use_lifo": True,
    "hide_parameters": True,
}
_BEGIN = Prepared(text("BEGIN IMMEDIATE"))
_PAGES_FREED_AT_ONCE = 500
_COUNT_A_CHECK = core(WriteCheck).update().values(checks=core(WriteCheck).c.checks + 1)


class Database:
    def __init__(self, folder: Path, url: str | None = None) -> None:
        self.folder = folder
        self.url = url
        self.is_sqlite = url is None
        self._writers = threading.Lock()
        self._reads = Breaker(self._test_reading)
        self._writes = Breaker(self.test_writing)
        self._postgresql: PostgreSQL | None = None
        if url is not None:
            from dealerassist.store import postgresql  # with psycopg, which a room on SQLite need not load

            self._postgresql = postgresql.PostgreSQL(url, _POOL, LOCK_SECONDS, self._reads.trip)
        self.engine = self._postgresql.engine if self._postgresql else _sqlite(folder / SQLITE_FILE)

    def close(self) -> None:
        if self._postgresql:
            self._postgresql.close()
        else:
            self.engine.dispose()

    def read(self) -> Connection:
        self._reads.check()
        return self.engine.connect()

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Every read sees the database as it was at the first one. There is no time limit.

        It holds up no writer, but the database has to keep old versions of rows until it ends.
        """
        with self.read() as conn:
            if self._postgresql:
                self._postgresql.begin_snapshot(conn)
            else:
                conn.exec_driver_sql("BEGIN")
            yield conn

    @contextmanager
    def write(self, whole_room: bool = False, long: bool = False) -> Iterator[Connection]:
        """One transaction, holding the room's lock: shared, or alone for settings and revocations.

        A `long` one, such as a restore, has no time limit once it has that lock.
        """
        self.require_writable()
        with self._transaction(whole_room) as conn:
            if long and self._postgresql:
                self._postgresql.lift_time_limit(conn)
            yield conn

    def require_writable(self) -> None:
        """Raises if the database has stalled and has not come back. Only one thread waits to find out."""
        self._reads.check()
        self._writes.check()

    def test_writing(self) -> None:
        """Take the locks that every tap takes, and commit a write that changes nothing of the room."""
        with self._transaction(whole_room=False) as conn:
            conn.execute(_COUNT_A_CHECK)
            conn.execute(select(core(LogHead).c.size).with_for_update())

    def test_answering(self) -> None:
        """Passes on a database that refuses writes, such as a standby, and fails on one that leaves them hanging."""
        with self.read() as conn:
            conn.execute(select(core(LogHead).c.size))
            if self._postgresql:
                try:
                    self._postgresql.begin_without_room_lock(conn)
                    conn.execute(_COUNT_A_CHECK)
                    conn.commit()
                except DBAPIError as error:
                    if is_stall(error):
                        raise

    def _test_reading(self) -> None:
        with self.engine.connect() as conn:
            conn.exec_driver_sql("SELECT 1")

    @contextmanager
    def _transaction(self, whole_room: bool) -> Iterator[Connection]:
        try:
            if self._postgresql:
                with self.engine.begin() as conn:
                    self._postgresql.begin_write(conn, whole_room)
                    yield conn
            else:
                with self._turn(), self.engine.begin() as conn:
                    _BEGIN.run(conn)
                    yield conn
        except Exception as error:
            if is_stall(error):
                self._writes.trip()
            raise

    def checkpoint_wal(self) -> None:
        """Copy SQLite's write-ahead log (WAL) into its file, while nobody can commit.

        SQLite 3.7.0 to 3.51.2 can lose committed writes when such a checkpoint races a commit. So one connection
        holds the write lock while another does the copying, which SQLite allows only outside a transaction.
        """
        if self.is_sqlite:
            with self.read() as conn, self.write():
                conn.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)")

    def give_back_free_space(self) -> None:
        """Shrink SQLite's file by the pages that it no longer uses, a few at a time. Either database reuses them."""
        if not self.is_sqlite:
            return
        with self.read() as conn:
            can_shrink = conn.exec_driver_sql("PRAGMA auto_vacuum").scalar()
            free = conn.exec_driver_sql("PRAGMA freelist_count").scalar_one() if can_shrink else 0
        for _ in range(0, free, _PAGES_FREED_AT_ONCE):
            with self.read() as conn, self._turn():
                driver: Any = conn.connection.dbapi_connection
                driver.executescript(f"PRAGMA incremental_vacuum({_PAGES_FREED_AT_ONCE})")  # `execute` frees just one
        self.checkpoint_wal()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Writers queue here, because SQLite's own busy handler sleeps far longer than a write takes."""
        give_up = deadline.for_a_wait_of(LOCK_SECONDS)
        if not self._writers.acquire(timeout=max(0, give_up - time.monotonic())):
            raise Busy
        try:
            with (self.folder / "write.lock").open("ab", buffering=0) as lock:
                while True:
                    try:
                        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        break
                    except BlockingIOError:
                        if time.monotonic() > give_up:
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
        if not file.stat().st_size:  # it can be chosen only before anything is written
            connection.execute("PRAGMA auto_vacuum=INCREMENTAL")
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA synchronous=FULL")
        connection.execute("PRAGMA cache_size=-500")  # KiB. Each connection has one, which another's write empties
        connection.execute(f"PRAGMA journal_size_limit={2**25}")  # bytes: the WAL shrinks after a long read
        # In pages. It runs inside the call that commits, and so within that writer's turn: see `checkpoint_wal`.
        connection.execute("PRAGMA wal_autocheckpoint=4000")  # more than a busy room writes between two upkeeps

    return engine
