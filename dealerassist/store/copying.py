"""A whole room from one database into another, of either kind; and shutting the one that it has left."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, MetaData, Select, Table, create_engine, inspect, select, text
from sqlalchemy.schema import CreateTable

from dealerassist.store import id_counters, schema
from dealerassist.store.database import Database

_COUNTED = ("login", "patron")  # the log names these, so no id may be given out again
ROWS_A_BATCH = 200
_Item = TypeVar("_Item")

Picked = Mapping[str, Sequence[Select[Any]]]  # by a table's name, the queries that give some of its rows


@contextmanager
def sqlite_file(file: Path, read_only: bool = False) -> Iterator[Connection]:
    """A backup: one file, with no journal beside it."""
    how = {"uri": "true", "immutable": "1"} if read_only else {"uri": "true"}
    engine = create_engine(URL.create("sqlite", database=file.absolute().as_uri(), query=how), hide_parameters=True)
    try:
        with engine.begin() as conn:
            yield conn
    finally:
        engine.dispose()


def to_file(database: Database, file: Path) -> None:
    """From one moment, holding up no writer. The file is there already, and empty."""
    if database.is_sqlite:
        with database.read() as conn:
            conn.exec_driver_sql("VACUUM INTO ?", (str(file),))
    else:
        with database.snapshot() as source, sqlite_file(file) as target:
            copy(source, target)


def copy(source: Connection, target: Connection) -> None:
    """Into an empty database. Its schema and guards are made by our migrations, and only rows come from the source."""
    schema.upgrade(target, schema.revision(source) or "head")
    copy_tables(source, target)
    schema.upgrade(target)


def copy_tables(source: Connection, target: Connection, picked: Picked | None = None) -> None:
    """Into a room that has no entries. A table that is `picked` gets only the rows of its queries."""
    for name, rows in sorted(tables_of(target).items()):  # which puts the log's blocks, entries and head in that order
        if name == "log_head":
            head = dict(source.execute(select(rows)).mappings().one())
            if not target.execute(rows.update(), head).rowcount:
                target.execute(rows.insert(), head)
            continue
        if name not in ("log_block", "log_entry"):
            target.execute(rows.delete())
        for query in (picked or {}).get(name, [select(rows).order_by(*rows.primary_key)]):
            copy_rows(source, query, target, rows)
    set_last_ids(target, last_ids(source))


def tables_of(conn: Connection) -> Mapping[str, Table]:
    """As they are in that database, which may have an earlier schema."""
    made = MetaData()
    made.reflect(conn, only=lambda name, _: name != "alembic_version")
    return made.tables


def make_tables(conn: Connection, tables: Iterable[Table]) -> None:
    """With no indexes and no guards, for a file that only carries rows."""
    for table in tables:
        conn.execute(CreateTable(table))


def copy_rows(source: Connection, query: Select[Any], target: Connection, rows: Table) -> None:
    for some in batches_of(source, query):
        target.execute(rows.insert(), some)


def add_if_new(conn: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """A row whose key is there already is left as it is."""
    from sqlalchemy.dialects import postgresql, sqlite  # most commands need only one of them

    insert = sqlite.insert if conn.dialect.name == "sqlite" else postgresql.insert
    conn.execute(insert(table).on_conflict_do_nothing(index_elements=[*table.primary_key]), rows)


def batches_of(conn: Connection, query: Select[Any]) -> Iterator[list[dict[str, Any]]]:
    with conn.execute(query.execution_options(yield_per=ROWS_A_BATCH)) as found:
        names = [*found.keys()]
        for some in found.partitions():
            yield [dict(zip(names, row, strict=True)) for row in some]


def in_batches(items: Iterable[_Item]) -> Iterator[list[_Item]]:
    left = iter(items)
    while some := [*islice(left, ROWS_A_BATCH)]:
        yield some


def last_ids(conn: Connection) -> dict[str, int]:
    return {name: id_counters.last_id(conn, name) for name in _COUNTED}


def set_last_ids(conn: Connection, ids: Mapping[str, int]) -> None:
    for name in _COUNTED:
        if ids[name]:
            id_counters.set_last_id(conn, name, ids[name])


def shut(conn: Connection, moved_to: str) -> None:
    """SQLite itself then refuses every write, so a server that was left running cannot fork the log."""
    conn.exec_driver_sql("CREATE TABLE sealed (moved_to TEXT NOT NULL)")
    conn.exec_driver_sql("INSERT INTO sealed VALUES (?)", (moved_to,))
    for name in inspect(conn).get_table_names():
        for change in ("INSERT", "UPDATE", "DELETE"):
            conn.exec_driver_sql(
                f'CREATE TRIGGER "sealed_{name}_{change}" BEFORE {change} ON "{name}" '
                "BEGIN SELECT RAISE(ABORT, 'this room has moved, and its file is shut'); END"
            )


def moved_to(conn: Connection) -> str | None:
    return conn.scalar(text("SELECT moved_to FROM sealed")) if inspect(conn).has_table("sealed") else None
