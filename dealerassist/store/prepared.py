"""Statements that run often. SQLAlchemy writes each once, and from then on it goes straight to the driver."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, cast

from sqlalchemy import BindParameter, ClauseElement, ColumnElement, Connection, bindparam, select
from sqlalchemy.engine.default import DefaultDialect
from sqlalchemy.exc import DBAPIError
from sqlalchemy.sql.compiler import SQLCompiler

A_PAGE = 500
Rows = list[Any]  # of tuples


class Prepared:
    """Rows are plain tuples, and no value is converted either way: SQLite gives a boolean as 0 or 1."""

    def __init__(self, statement: ClauseElement, *columns: str) -> None:
        """`columns` are those that an insert or an update sets."""
        self._statement, self._columns = statement, list(columns) or None
        self._written: dict[str, tuple[str, Sequence[str], dict[str, Any]]] = {}

    def all(self, conn: Connection, values: Mapping[str, Any] = {}) -> Rows:
        return self._send(conn, [values], fetch=True)

    def first(self, conn: Connection, values: Mapping[str, Any] = {}) -> tuple[Any, ...] | None:
        rows = self._send(conn, [values], fetch=True)
        return rows[0] if rows else None

    def one(self, conn: Connection, values: Mapping[str, Any] = {}) -> tuple[Any, ...]:
        (row,) = self._send(conn, [values], fetch=True)
        return tuple(row)

    def run(self, conn: Connection, values: Mapping[str, Any] = {}) -> None:
        self._send(conn, [values], fetch=False)

    def run_each(self, conn: Connection, rows: Sequence[Mapping[str, Any]]) -> None:
        if rows:
            self._send(conn, rows, fetch=False)

    def _send(self, conn: Connection, rows: Sequence[Mapping[str, Any]], fetch: bool) -> Rows:
        dialect, pooled = conn.dialect, conn.connection
        sql, order, fixed = self._written.get(dialect.name) or self._write(conn)
        given = [[fixed[name] if name in fixed else values[name] for name in order] for values in rows]
        driver: Any = pooled.dbapi_connection  # sqlite3's or psycopg's
        try:
            cursor = driver.cursor()
            if len(given) == 1:
                cursor.execute(sql, given[0])
            else:
                cursor.executemany(sql, given)
            return cursor.fetchall() if fetch else []
        except dialect.loaded_dbapi.Error as error:
            if lost := dialect.is_disconnect(error, pooled, None):
                conn.invalidate(error)
                conn.engine.dispose()  # the idle connections went with it
            base = dialect.loaded_dbapi.Error
            raise DBAPIError.instance(sql, None, error, base, connection_invalidated=lost, dialect=dialect) from error

    def _write(self, conn: Connection) -> tuple[str, Sequence[str], dict[str, Any]]:
        name, kind = conn.dialect.name, cast(type[DefaultDialect], type(conn.dialect))
        dialect = conn.dialect if name == "sqlite" else kind(paramstyle="format")
        compiled = self._statement.compile(dialect=dialect, column_keys=self._columns)
        assert isinstance(compiled, SQLCompiler)
        fixed = {key: bind.value for bind, key in compiled.bind_names.items() if not bind.required}
        self._written[name] = compiled.string, compiled.positiontup or (), fixed
        return self._written[name]


class PreparedForMany:
    """A query for any of a few values. They are repeated up to a power of two, so that few forms are prepared."""

    def __init__(self, query: Callable[[list[BindParameter[Any]]], ClauseElement]) -> None:
        self._for = cache(lambda count: Prepared(query([bindparam(f"among{n}") for n in range(count)])))

    def all(self, conn: Connection, among: Sequence[Any], **values: Any) -> Rows:
        count = 1 << (len(among) - 1).bit_length()
        return self._for(count).all(conn, values | {f"among{n}": among[n % len(among)] for n in range(count)})


class Pages:
    """Rows that never change, in the order of the first column. It needs no snapshot, however long it takes."""

    def __init__(self, key: ColumnElement[int], *others: ColumnElement[Any]) -> None:
        within = select(key, *others).where(key >= bindparam("first"), key < bindparam("stop"))
        self._query = Prepared(within.order_by(key).limit(A_PAGE))

    def read(self, conn: Connection, first: int, stop: int) -> Iterator[Rows]:
        page = self._query.all(conn, {"first": first, "stop": stop})
        while page:
            yield page
            if page[-1][0] == first:
                return
            first = page[-1][0]  # from the last row again, so that a forged twin of it is not passed over
            page = self._query.all(conn, {"first": first, "stop": stop})[1:]
