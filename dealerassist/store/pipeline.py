"""A PostgreSQL connection whose writes wait, and travel with the next read or with the commit.

A tap then takes a few trips, and usually holds the log's head for only one. It speaks to libpq directly, to be
spared what psycopg's cursors do in Python for each statement.
"""

import select
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import psycopg
from psycopg import IsolationLevel, abc, pq
from psycopg.adapt import PyFormat, Transformer

MOST_WAITING = 200
_IDLE, _TEXT, _BINARY = pq.TransactionStatus.IDLE, PyFormat.TEXT, PyFormat.BINARY
_SYNC, _FAILED = pq.ExecStatus.PIPELINE_SYNC, pq.ExecStatus.FATAL_ERROR


class Pipeline(psycopg.Connection[Any]):
    """Statements run in the order given, here or through a cursor. A write's error is raised when it is sent.

    With autocommit on, as on SQLite, a read alone is in no transaction. `write` and a server-side cursor begin one.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._waiting: list[tuple[str, Sequence[Any]]] = []
        self._statements: dict[str, bytes] = {}  # the name that each is prepared under
        self._adapter: abc.Transformer | None = None
        self._spoilt = False  # something failed in this transaction, perhaps before the server saw any of it

    def write(self, sql: str, values: Sequence[Any]) -> None:
        self._begin()
        self._waiting.append((sql, values))
        if len(self._waiting) >= MOST_WAITING:
            self._send()

    def read(self, sql: str, values: Sequence[Any]) -> list[tuple[Any, ...]]:
        if not self.autocommit:
            self._begin()
        self._waiting.append((sql, values))
        result, adapter = self._send(), self._adapt()
        adapter.set_pgresult(result)
        return adapter.load_rows(0, result.ntuples, tuple)

    def cursor(self, name: str = "", **kwargs: Any) -> Any:
        self._need_unspoilt()
        if name:
            self._begin()
        if self._waiting:
            self._send()
        return super().cursor(name, **kwargs)

    def commit(self) -> None:
        try:
            self._need_unspoilt()
            if self._waiting or self.pgconn.transaction_status != _IDLE:
                self._waiting.append(("COMMIT", ()))
                self._send()
        finally:
            if not self.closed:
                self.rollback()

    def rollback(self) -> None:
        self._waiting, self._spoilt = [], False
        if self.pgconn.transaction_status != _IDLE:
            super().rollback()

    def has_been_dropped(self) -> bool:
        """While it lay idle, when the server has nothing else to say. Asking takes no trip."""
        return self._ready(select.POLLIN, 0)

    def _need_unspoilt(self) -> None:
        if self._spoilt or self.pgconn.transaction_status == pq.TransactionStatus.INERROR:
            raise psycopg.InternalError("A statement failed in this transaction, so nothing is committed.")

    def _adapt(self) -> abc.Transformer:
        self._adapter = self._adapter or Transformer(self)
        return self._adapter

    def _begin(self) -> None:
        if not self._waiting and self.pgconn.transaction_status == _IDLE:
            level = self.isolation_level or IsolationLevel.READ_COMMITTED
            self._waiting.append((f"BEGIN ISOLATION LEVEL {level.name.replace('_', ' ')}", ()))

    def _send(self) -> pq.abc.PGresult:
        """Everything that waits, in one trip. Returns the last statement's result."""
        waiting, self._waiting, adapter = self._waiting, [], self._adapt()
        sends, was_spoilt, self._spoilt = [], self._spoilt, True
        for sql, values in waiting:
            given = adapter.dump_sequence(values, [_BINARY if type(v) is bytes else _TEXT for v in values])
            name = self._statements.get(sql) or self._prepare(sql)
            sends.append(partial(self.pgconn.send_query_prepared, name, given, adapter.formats, pq.Format.BINARY))
        result, self._spoilt = self._trip(sends), was_spoilt
        return result

    def _prepare(self, sql: str) -> bytes:
        name = b"ours%d" % len(self._statements)
        self._trip([partial(self.pgconn.send_prepare, name, sql.encode())])
        self._statements[sql] = name
        return name

    def _trip(self, sends: Iterable[Callable[[], None]]) -> pq.abc.PGresult:
        pgconn, results = self.pgconn, list[pq.abc.PGresult]()
        try:
            pgconn.enter_pipeline_mode()
            for send in sends:
                send()
            pgconn.pipeline_sync()
            while pgconn.flush():
                self._wait_for(select.POLLIN | select.POLLOUT)
            while not results or results[-1].status != _SYNC:
                while pgconn.is_busy():
                    self._wait_for(select.POLLIN)
                if (result := pgconn.get_result()) is not None:
                    results.append(result)
                elif pgconn.status == pq.ConnStatus.BAD:
                    raise psycopg.OperationalError(pgconn.get_error_message())
            pgconn.exit_pipeline_mode()
        except BaseException:  # with answers still to come, it is of no more use
            self.close()
            raise
        for result in results:
            if result.status == _FAILED:
                raise psycopg.errors.error_from_result(result, self.info.encoding)
        return results[-2]

    def _wait_for(self, events: int) -> None:
        self._ready(events, None)
        self.pgconn.consume_input()

    def _ready(self, events: int, milliseconds: int | None) -> bool:
        poll = select.poll()
        poll.register(self.pgconn.socket, events)
        return bool(poll.poll(milliseconds))
