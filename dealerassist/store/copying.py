"""A whole room from one database into another, of either kind; and shutting the one that it has left."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, MetaData, create_engine, inspect, select, text

from dealerassist.store import id_counters, schema
from dealerassist.store.database import Database

_COUNTED = ("login", "patron")  # the log names these, so no id may be given out again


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
    made = MetaData()
    made.reflect(target)
    for name, rows in sorted(made.tables.items()):  # which puts the log's blocks, entries and head in that order
        found = source.execute(select(rows).order_by(*rows.primary_key).execution_options(yield_per=200)).mappings()
        if name == "log_head":
            target.execute(rows.update(), dict(found.one()))
            continue
        if name not in ("log_block", "log_entry"):
            target.execute(rows.delete())
        for some in found.partitions():
            target.execute(rows.insert(), [*map(dict, some)])
    for name in _COUNTED:
        if last := id_counters.last_id(source, name):
            id_counters.set_last_id(target, name, last)
    schema.upgrade(target)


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
