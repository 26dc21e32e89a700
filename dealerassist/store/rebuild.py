"""Remaking the derived tables from the log, and checking the stored ones against it."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count, groupby
from pathlib import Path

import zstandard
from sqlalchemy import Connection, bindparam, create_engine, func, select
from sqlalchemy import Table as Rows
from sqlmodel import SQLModel

from dealerassist.audit.entry import Entry, read_entry
from dealerassist.audit.hash_checks import Fault
from dealerassist.store import log, log_lines, search, table_state, terms
from dealerassist.store.database import Database
from dealerassist.store.models import DERIVED, core
from dealerassist.store.projections import project
from dealerassist.table.any_table import AnyTable, advance, new_table
from dealerassist.table.events import TableAdded


def remake(conn: Connection, entries: Iterable[Entry]) -> None:
    """By applying the log's events, and never by deciding again. The search index is left empty, to catch up."""
    for model in DERIVED:
        conn.execute(core(model).delete())
    conn.execute(terms.TERMS.delete())
    conn.execute(terms.MARK.update().values(size=0))
    known: dict[str, tuple[AnyTable, str]] = {}  # each table's state, and the time of its last command
    for (name, version), command in groupby(entries, lambda entry: (entry.table, entry.version)):
        if name is None or version is None:
            for entry in command:
                project(conn, entry, entry.event, None)
            continue
        steps = [(entry, entry.event) for entry in command]
        first = steps[0][1]
        before = new_table(name, first.rules) if isinstance(first, TableAdded) else known[name][0]
        after = advance(before, [event for _, event in steps])
        known[name] = after, steps[0][0].at
        for entry, event in steps:
            project(conn, entry, event, after)
    for table, at in known.values():
        table_state.add(conn, table)
        table_state.save(conn, [table], at)


@contextmanager
def scratch_database() -> Iterator[Connection]:
    with tempfile.TemporaryDirectory(prefix="dealerassist-") as folder:
        engine = create_engine(f"sqlite:///{Path(folder) / 'derived'}")
        try:
            with engine.connect() as conn:
                conn.exec_driver_sql("PRAGMA journal_mode=OFF")
                SQLModel.metadata.create_all(conn)
                yield conn
        finally:
            engine.dispose()


def compare(database: Database, progress: Callable[[int], None]) -> None:
    """Only the rows that change are read from a snapshot, which is taken late and so is short."""
    with database.read() as conn:
        size = log.head(conn).size

        def entries() -> Iterator[Entry]:
            for entry in log.entries(conn, 0, size):
                if entry.seq % 2000 == 0:
                    progress(entry.seq)
                yield entry
            yield from log.entries(moment, size)

        with scratch_database() as remade, database.snapshot() as moment:  # which starts at its first read
            remake(remade, entries())
            for model in DERIVED:
                _compare_rows(core(model), moment, remade)
    _compare_index(database)


def _compare_index(database: Database) -> None:
    """A span at a time, each from a snapshot of its own, since the index grows meanwhile."""
    for span in count():
        with database.snapshot() as conn:
            first, indexed = span * terms.SPAN, terms.indexed(conn)
            stop = min(first + terms.SPAN, indexed)
            expected = terms.Additions(span)
            for seq, line in log_lines.between(conn, first, stop):
                expected.add(seq, search.terms_of(read_entry(line)))
            is_last = stop == indexed
            in_span = terms.TERMS.c.span >= span if is_last else terms.TERMS.c.span == span
            rows = conn.execute(select(terms.TERMS).where(in_span)).all()
        stored = {(row.term, row.span): row.bitmap for row in rows}
        if (
            not all(
                (term, span) in stored and next(terms.unpack([stored.pop((term, span))])) == bits
                for term, bits in expected.bits()
            )
            or stored
        ):
            raise Fault("The search index is not what the log gives. `dealerassist rebuild` remakes it.")
        if is_last:
            return


def _compare_rows(rows: Rows, real: Connection, remade: Connection) -> None:
    def fault(what: str) -> Fault:
        return Fault(f"The derived table {rows.name} {what}. `dealerassist rebuild` remakes it from the log.")

    keys = [column.name for column in rows.primary_key]
    columns = rows.c.keys()
    by_key = select(rows).filter_by(**{key: bindparam(key) for key in keys})
    for values in real.execute(select(rows).execution_options(yield_per=200)):
        row = dict(zip(columns, values, strict=True))
        should = remade.execute(by_key, {key: row[key] for key in keys}).first()
        if should == values:
            continue
        name = ", ".join(str(row[key]) for key in keys)
        if should is None:
            raise fault(f"has a row ({name}) that the log does not give")
        for column, value, right in zip(columns, values, should, strict=True):
            if value != right and not _says_the_same(column, value, right):
                raise fault(f"has {column} {value!r:.200} in row ({name}), where the log gives {right!r:.200}")
    how_many = select(func.count()).select_from(rows)
    stored_count = real.scalar(how_many)
    remade_count = remade.scalar(how_many)
    if stored_count != remade_count:
        raise fault(f"has {stored_count} rows, where the log gives {remade_count}")


def _says_the_same(column: str, stored: object, remade: object) -> bool:
    """`touched` is the moment of saving, not of the entry. An earlier version may have spelt a state otherwise."""
    if column == "state" and isinstance(stored, bytes) and isinstance(remade, bytes):
        with suppress(ValueError, LookupError, zstandard.ZstdError):
            read = table_state.unpacked if remade.startswith(zstandard.FRAME_HEADER) else table_state.read
            return read(stored) == read(remade)
    return column == "touched"
