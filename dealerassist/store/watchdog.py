"""A time limit on waiting for PostgreSQL, which neither libpq nor psycopg has.

The server's own time-outs do not fire when it is frozen, nor while a commit waits for a synchronous standby. TCP
keep-alives do not either, since the host's kernel still answers them. So a thread shuts the socket of any connection
that has waited too long, and the waiting call fails as it does for any lost connection.

It never cancels the statement. A cancelled commit becomes visible without having reached the standby.
"""

import os
import socket
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Self

import psycopg
from psycopg.types.numeric import Int8

from dealerassist.store import deadline

LOOK_EVERY_SECONDS = 0.2


class Watchdog:
    def __init__(self, on_time_out: Callable[[], None]) -> None:
        self._on_time_out = on_time_out
        self._deadlines: dict[WatchedConnection, float] = {}
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        with self._lock:
            if self._thread is None:
                self._stopping = threading.Event()
                self._thread = threading.Thread(target=self._watch, args=(self._stopping,), daemon=True)
                self._thread.start()

    def stop(self) -> None:
        with self._lock:
            thread, self._thread = self._thread, None
            self._stopping.set()
        if thread:
            thread.join()

    def call(self, connection: "WatchedConnection", method: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """Call a method that waits for the server, within the connection's time limit."""
        if connection.time_limit is None:
            return method(*args, **kwargs)
        give_up = self._deadlines[connection] = deadline.for_a_wait_of(connection.time_limit)
        try:
            return method(*args, **kwargs)
        except psycopg.OperationalError as error:
            if connection.broken and time.monotonic() > give_up:
                raise psycopg.OperationalError("The database did not answer in time.") from error
            raise
        finally:
            self._deadlines.pop(connection, None)

    def _watch(self, stopping: threading.Event) -> None:
        while not stopping.wait(LOOK_EVERY_SECONDS):
            now = time.monotonic()
            for connection, give_up in self._deadlines.copy().items():
                if give_up < now:
                    self._on_time_out()
                    _hang_up(connection)


def _hang_up(connection: "WatchedConnection") -> None:
    with suppress(psycopg.Error, OSError), socket.socket(fileno=os.dup(connection.fileno())) as same_socket:
        same_socket.shutdown(socket.SHUT_RDWR)


class WatchedConnection(psycopg.Connection[Any]):
    watchdog: Watchdog
    time_limit: float | None = None  # in seconds, for each statement

    def commit(self) -> None:
        # PostgreSQL answers such a COMMIT with a rollback, and no error.
        if self.info.transaction_status == psycopg.pq.TransactionStatus.INERROR:
            self.rollback()
            raise psycopg.InternalError("A statement failed in this transaction, so nothing is committed.")
        self.watchdog.call(self, super().commit)

    def rollback(self) -> None:
        self.watchdog.call(self, super().rollback)


class WatchedCursor(psycopg.Cursor[Any]):
    connection: WatchedConnection

    def execute(self, *args: Any, **kwargs: Any) -> Self:
        self.connection.watchdog.call(self.connection, super().execute, *args, **kwargs)
        return self

    def execute_prepared(self, sql: str, parameters: Sequence[Any]) -> None:
        """Prepared on the server, if the connection allows that: see `postgresql.py`.

        psycopg would send each integer in the smallest type that holds it, and prepare anew for each mix of types.
        """
        self.execute(sql, [Int8(each) if type(each) is int else each for each in parameters], prepare=True)

    def executemany(self, *args: Any, **kwargs: Any) -> None:
        self.connection.watchdog.call(self.connection, super().executemany, *args, **kwargs)
