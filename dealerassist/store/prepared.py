"""The statements that every tap runs. SQLAlchemy writes each once, and from then on it goes straight to the driver."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from sqlalchemy import BindParameter, ClauseElement, Connection, Dialect, bindparam
from sqlalchemy.exc import DBAPIError
from sqlalchemy.sql.compiler import SQLCompiler


class Prepared:
    """Rows are plain tuples, and no value is converted either way: SQLite gives a boolean as 0 or 1."""

    def __init__(self, statement: ClauseElement, *columns: str) -> None:
        """`columns` are those that an insert or an update sets."""
        self._statement, self._columns = statement, list(columns) or None
        self._written: dict[str, tuple[str, Sequence[str] | None, dict[str, Any]]] = {}

    def all(self, conn: Connection, values: Mapping[str, Any] = {}) -> list[tuple[Any, ...]]:
        return self._send(conn, [values], fetch=True)

    def first(self, conn: Connection, values: Mapping[str, Any] = {}) -> tuple[Any, ...] | None:
        return next(iter(self.all(conn, values)), None)

    def one(self, conn: Connection, values: Mapping[str, Any] = {}) -> tuple[Any, ...]:
        (row,) = self.all(conn, values)
        return row

    def run(self, conn: Connection, values: Mapping[str, Any] = {}) -> None:
        self._send(conn, [values], fetch=False)

    def run_each(self, conn: Connection, rows: Sequence[Mapping[str, Any]]) -> None:
        if rows:
            self._send(conn, rows, fetch=False)

    def _send(self, conn: Connection, rows: Sequence[Mapping[str, Any]], fetch: bool) -> list[tuple[Any, ...]]:
        dialect, pooled = conn.dialect, conn.connection
        sql, order, fixed = self._written.get(dialect.name) or self._write(dialect)
        named = ({**fixed, **values} for values in rows)
        given = [values if order is None else [values[name] for name in order] for values in named]
        try:
            # psycopg keeps a cursor's adapters for as long as it is given the same statement.
            cursor = pooled.info.get(self) or pooled.info.setdefault(self, pooled.cursor())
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

    def _write(self, dialect: Dialect) -> tuple[str, Sequence[str] | None, dict[str, Any]]:
        compiled = self._statement.compile(dialect=dialect, column_keys=self._columns)
        assert isinstance(compiled, SQLCompiler)
        fixed = {name: bind.value for bind, name in compiled.bind_names.items() if not bind.required}
        self._written[dialect.name] = compiled.string, compiled.positiontup, fixed
        return self._written[dialect.name]


class Among:
    """A query for any of a few values, prepared once for each number of them."""

    def __init__(self, query: Callable[[list[BindParameter[Any]]], ClauseElement]) -> None:
        self._for = cache(lambda count: Prepared(query([bindparam(f"among{n}") for n in range(count)])))

    def all(self, conn: Connection, among: Sequence[Any], **values: Any) -> list[tuple[Any, ...]]:
        return self._for(len(among)).all(conn, values | {f"among{n}": value for n, value in enumerate(among)})
