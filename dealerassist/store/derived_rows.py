"""Holding the stored derived tables against remade ones, and putting right the rows that differ."""

import pickle
import tempfile
import weakref
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import zstandard
from sqlalchemy import Connection, Select, bindparam, func, select
from sqlalchemy import Table as Rows
from sqlmodel import SQLModel

from dealerassist.audit.hash_checks import Fault
from dealerassist.store import models, table_state
from dealerassist.store.models import DERIVED, core

ROWS_A_BATCH = 200  # that are put right while tables wait
_ROWS_A_PAGE = 500
# These do not grow with the rounds, and play goes by them. They are put right first, and all at once.
_CURRENT = (
    models.Room,
    models.Staff,
    models.Tablet,
    models.Chart,
    models.FeeSchedule,
    models.GamingTable,
    models.StoredSection,
    models.SectionTable,
    models.DealerTurn,
    models.GamingDay,
    models.TableTray,
)
Key = dict[str, Any]  # a row's primary key, by column


class WrongRow(NamedTuple):
    table: str  # of the database
    key: Key


def compare(real: Connection, remade: Connection) -> None:
    for rows in map(core, DERIVED):
        for _, what in _stored_wrongly(rows, real, remade):
            raise _fault(rows, what)
        stored_count, remade_count = _count(rows, real), _count(rows, remade)
        if stored_count != remade_count:
            raise _fault(rows, f"has {stored_count} rows, where the log gives {remade_count}")


def _fault(rows: Rows, what: str) -> Fault:
    return Fault(f"The derived table {rows.name} {what}. `dealerassist rebuild` remakes it from the log.")


class WrongRows:
    """Every row that is wrong, is missing, or should not be there. They may be many, so they are kept in a file."""

    def __init__(self, real: Connection, remade: Connection) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self.count = self._batches = 0
        current = [row for model in _CURRENT for row in _wrong(core(model), real, remade)]
        past = (row for model in DERIVED if model not in _CURRENT for row in _wrong(core(model), real, remade))
        batch = [*current, *islice(past, ROWS_A_BATCH)]
        while batch:
            pickle.dump(batch, self._file)
            self.count += len(batch)
            self._batches += 1
            batch = [*islice(past, ROWS_A_BATCH)]

    def batches(self) -> Iterator[list[WrongRow]]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._batches))


def put_right(real: Connection, remade: Connection, wrong: Sequence[WrongRow]) -> None:
    """Both must stand at the same entry of the log."""
    found = [(SQLModel.metadata.tables[row.table], row.key) for row in wrong]
    for rows, key in found:  # all of them first, since two rows may have each other's unique value
        real.execute(rows.delete().filter_by(**key))
    for rows, key in found:
        if right := remade.execute(_by_key(rows), key).first():
            real.execute(rows.insert(), right._asdict())


def replace_all(real: Connection, remade: Connection) -> None:
    for rows in map(core, DERIVED):
        real.execute(rows.delete())
        for page in remade.execute(select(rows)).partitions(_ROWS_A_PAGE):
            real.execute(rows.insert(), [row._asdict() for row in page])


def _wrong(rows: Rows, real: Connection, remade: Connection) -> Iterator[WrongRow]:
    has_any = False
    for key, _ in _stored_wrongly(rows, real, remade):
        has_any = True
        yield WrongRow(rows.name, key)
    if has_any or _count(rows, real) != _count(rows, remade):
        for found in remade.execute(select(*rows.primary_key)):
            if not real.execute(_by_key(rows), found._asdict()).first():
                yield WrongRow(rows.name, found._asdict())


def _stored_wrongly(rows: Rows, real: Connection, remade: Connection) -> Iterator[tuple[Key, str]]:
    """Each stored row that the log does not give, and how it differs."""
    keys, columns, by_key = rows.primary_key.columns.keys(), rows.c.keys(), _by_key(rows)
    with real.execute(select(rows).execution_options(yield_per=_ROWS_A_PAGE)) as stored:
        for values in stored:
            key = {name: values._mapping[name] for name in keys}
            should = remade.execute(by_key, key).first()
            if should == values:
                continue
            name = ", ".join(map(str, key.values()))
            if should is None:
                yield key, f"has a row ({name}) that the log does not give"
                continue
            for column, value, right in zip(columns, values, should, strict=True):
                if value != right and not _says_the_same(column, value, right):
                    yield key, f"has {column} {value!r:.200} in row ({name}), where the log gives {right!r:.200}"
                    break


@cache
def _by_key(rows: Rows) -> Select[Any]:
    return select(rows).where(*(column == bindparam(column.name) for column in rows.primary_key))


def _count(rows: Rows, conn: Connection) -> int:
    return conn.execute(select(func.count()).select_from(rows)).scalar_one()


def _says_the_same(column: str, stored: object, remade: object) -> bool:
    """`touched` is the moment of saving, not of the entry. An earlier version may have spelt a state otherwise."""
    if column == "state" and isinstance(stored, bytes) and isinstance(remade, bytes):
        with suppress(ValueError, LookupError, zstandard.ZstdError):
            read = table_state.unpacked if remade.startswith(zstandard.FRAME_HEADER) else table_state.read
            return read(stored) == read(remade)
    return column == "touched"
