"""The statements that a tap runs. SQLAlchemy compiles each once, and from then on it goes straight to the driver.

That spares each tap SQLAlchemy's work on every execution. Anything that a tap does not run uses plain SQLAlchemy Core.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from sqlalchemy import BindParameter, ClauseElement, Connection, bindparam
from sqlalchemy.engine.default import DefaultDialect
from sqlalchemy.exc import DBAPIError
from sqlalchemy.sql.compiler import SQLCompiler

Rows = list[Any]  # of tuples


@dataclass(frozen=True, slots=True)
class _Compiled:
    sql: str
    parameter_names: Sequence[str]  # in the order of their placeholders
    constants: dict[str, Any]  # the parameters whose values are part of the statement, such as a LIMIT

    def parameters(self, values: Mapping[str, Any]) -> list[Any]:
        return [self.constants[name] if name in self.constants else values[name] for name in self.parameter_names]


class Prepared:
    """Rows are plain tuples, and no value is converted either way: SQLite gives a boolean as 0 or 1."""

    def __init__(self, statement: ClauseElement, *columns: str) -> None:
        """`columns` are those that an insert or an update sets."""
        self._statement = statement
        self._columns = list(columns) or None
        self._by_dialect: dict[str, _Compiled] = {}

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
        if conn.dialect.name not in self._by_dialect:
            self._by_dialect[conn.dialect.name] = self._compile(conn)
        compiled = self._by_dialect[conn.dialect.name]
        parameters = [compiled.parameters(values) for values in rows]
        driver: Any = conn.connection.dbapi_connection  # sqlite3's or psycopg's
        try:
            cursor = driver.cursor()
            if len(parameters) > 1:
                cursor.executemany(compiled.sql, parameters)
            elif conn.dialect.name == "sqlite":
                cursor.execute(compiled.sql, parameters[0])
            else:
                cursor.execute_prepared(compiled.sql, parameters[0])  # a `WatchedCursor`
            return cursor.fetchall() if fetch else []
        except conn.dialect.loaded_dbapi.Error as error:
            raise _handle_driver_error(conn, compiled.sql, error) from error

    def _compile(self, conn: Connection) -> _Compiled:
        dialect = conn.dialect
        if dialect.name != "sqlite":  # psycopg's placeholders are named unless positional ones are asked for
            dialect = cast(type[DefaultDialect], type(dialect))(paramstyle="format")
        compiled = self._statement.compile(dialect=dialect, column_keys=self._columns)
        assert isinstance(compiled, SQLCompiler)
        constants = {name: bind.value for bind, name in compiled.bind_names.items() if not bind.required}
        return _Compiled(compiled.string, compiled.positiontup or (), constants)


def _handle_driver_error(conn: Connection, sql: str, error: Any) -> Exception:
    """As SQLAlchemy does for its own statements: discard a lost connection, and give the exception to raise."""
    dialect = conn.dialect
    lost = dialect.is_disconnect(error, conn.connection, None)
    if lost:
        conn.invalidate(error)
        conn.engine.dispose()  # the pool's idle connections will have been lost too
    wrapped: Exception = DBAPIError.instance(
        sql, None, error, dialect.loaded_dbapi.Error, connection_invalidated=lost, dialect=dialect
    )
    return wrapped


def padded(values: Sequence[Any]) -> list[Any]:
    """A list for `IN`, with its values repeated until their number is a power of two.

    Each length of list needs a statement of its own, which every connection that runs it keeps in memory.
    """
    length = 1
    while length < len(values):
        length *= 2
    return [values[n % len(values)] for n in range(length)]


class PreparedForMany:
    """A query that takes a list of values, as for `IN`."""

    def __init__(self, query: Callable[[list[BindParameter[Any]]], ClauseElement]) -> None:
        self._query = query
        self._by_length: dict[int, Prepared] = {}

    def all(self, conn: Connection, among: Sequence[Any], **values: Any) -> Rows:
        listed = {f"among{n}": value for n, value in enumerate(padded(among))}
        length = len(listed)
        if length not in self._by_length:
            self._by_length[length] = Prepared(self._query([bindparam(name) for name in listed]))
        return self._by_length[length].all(conn, values | listed)
