"""The derived tables and the search index as the log gives them, remade in a temporary SQLite file.

A long log is shared out by table. Each worker fills a file of its own with the rows of its tables and of the room, and
the files are then joined.
"""

import os
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import orjson
from sqlalchemy import (
    URL,
    Column,
    Connection,
    Integer,
    LargeBinary,
    MetaData,
    NullPool,
    String,
    Table,
    create_engine,
    select,
)
from sqlmodel import SQLModel

from dealerassist.audit import workers
from dealerassist.audit.entry import read_entry
from dealerassist.audit.entry_types import EVENT_TYPES
from dealerassist.audit.notes import Note
from dealerassist.store import log_lines, notes, search, terms
from dealerassist.store.models import DERIVED, core
from dealerassist.store.prepared import Prepared
from dealerassist.store.projections import is_for_its_table_alone, project_for_the_room
from dealerassist.store.remaking import Remaker
from dealerassist.table.event import typed_fields

# As `search_term`, but a term may have several rows for one span, from several workers.
_TERMS = Table(
    "remade_term",
    MetaData(),
    Column("term", String),
    Column("span", Integer, index=True),
    Column("bitmap", LargeBinary),
)
_ADD_TERM = Prepared(_TERMS.insert())
Notes = Mapping[str, Note] | None


def _connect(path: Path) -> Connection:
    conn = create_engine(URL.create("sqlite", database=str(path)), poolclass=NullPool).connect()
    conn.exec_driver_sql("PRAGMA journal_mode=OFF")
    conn.exec_driver_sql("PRAGMA synchronous=OFF")
    SQLModel.metadata.create_all(conn)
    return conn


@contextmanager
def scratch_database() -> Iterator[Connection]:
    """An empty one."""
    with tempfile.TemporaryDirectory(prefix="dealerassist-") as folder, _connect(Path(folder) / "derived") as conn:
        yield conn


class _File:
    """One scratch database, and what fills it."""

    def __init__(self, path: Path, others: Sequence[Path] = ()) -> None:
        """It starts with the rows of the `others`."""
        self.conn = _connect(path)
        _TERMS.create(self.conn, checkfirst=True)
        for other in others:
            self._join(other)
        self._remaker = Remaker(self.conn)
        self._terms = terms.Additions(0)

    def _join(self, other: Path) -> None:
        """The room's own rows are the same in both."""
        self.conn.exec_driver_sql("ATTACH ? AS other", (str(other),))
        for rows in (*map(core, DERIVED), _TERMS):
            self.conn.exec_driver_sql(f'INSERT OR IGNORE INTO main."{rows.name}" SELECT * FROM other."{rows.name}"')
        self.conn.commit()
        self.conn.exec_driver_sql("DETACH other")
        other.unlink()

    def add(self, line: bytes, its_notes: Notes) -> None:
        entry = read_entry(line)
        self._remaker.add(entry if its_notes is None else replace(entry, notes=its_notes))
        if entry.seq // terms.SPAN != self._terms.span:
            self._save_terms(next_span=entry.seq // terms.SPAN)
        self._terms.add(entry.seq, search.terms_of(entry))

    def overhear(self, line: bytes, its_notes: Notes) -> None:
        """An entry that another worker adds."""
        self._remaker.end_command()
        entry = replace(read_entry(line), notes=its_notes)
        project_for_the_room(self.conn, entry, entry.event)

    def save(self) -> None:
        self._remaker.save()
        self._save_terms(next_span=self._terms.span)
        self.conn.commit()

    def _save_terms(self, next_span: int) -> None:
        _ADD_TERM.run_each(self.conn, terms.as_rows(self._terms.span, self._terms.bits()))
        self._terms = terms.Additions(next_span)

    def close(self) -> None:
        self.conn.close()


def _workers_file(path: Path) -> _File:
    os.nice(10)  # since tables may be playing on this machine
    return _File(path)


class Remade:
    """`conn` has the derived tables as the log's first `size` entries leave them."""

    def __init__(self, file: _File, size: int) -> None:
        self._file, self.conn, self.size = file, file.conn, size

    def follow(self, source: Connection, lines: Iterable[bytes]) -> None:
        """The next lines, to the end of some transaction. Their notes are read from `source`."""
        for line in lines:
            self._file.add(line, _notes(source, orjson.loads(line)["type"], line))
            self.size += 1
        self._file.save()

    def index_of(self, span: int) -> dict[str, int]:
        """Each term of the span, with its bitmap as a number."""
        rows = self.conn.execute(select(_TERMS).filter_by(span=span)).all()
        found: dict[str, int] = defaultdict(int)
        for row, bits in zip(rows, terms.unpack(row.bitmap for row in rows), strict=True):
            found[row.term] |= bits
        return dict(found)


@contextmanager
def remade(source: Connection, lines: Iterable[bytes], worker_count: int) -> Iterator[Remade]:
    """From the log's first lines. `source` is needed only until this has been entered."""
    with tempfile.TemporaryDirectory(prefix="dealerassist-") as folder:
        first, *others = paths = [Path(folder) / f"derived-{number}" for number in range(worker_count or 1)]
        size = _share_out(source, lines, paths) if worker_count else 0
        with closing(_File(first, others)) as file:
            whole = Remade(file, size)
            if not worker_count:
                whole.follow(source, lines)
            yield whole


def _share_out(source: Connection, lines: Iterable[bytes], paths: Sequence[Path]) -> int:
    """Tables go to the workers in turn. Returns how many lines there were."""
    makers: list[Callable[[], object]] = [partial(_workers_file, path) for path in paths]
    size = 0
    with workers.started(makers) as team:
        worker_of: dict[str | None, workers.Worker] = {}
        for line in lines:
            entry = orjson.loads(line)
            kind, table = entry["type"], entry["table"]
            if table not in worker_of:
                worker_of[table] = team[len(worker_of) % len(team)]
            its_worker, its_notes = worker_of[table], _notes(source, kind, line)
            its_worker.tell("add", line, its_notes, size=len(line))
            if _may_bear_on_the_room(kind):
                for worker in team:
                    if worker is not its_worker:
                        worker.tell("overhear", line, its_notes, size=len(line))
            size += 1
        workers.ask(team, "save")
    return size


@cache
def _may_bear_on_the_room(kind: str) -> bool:
    return not is_for_its_table_alone(EVENT_TYPES[kind])


def _notes(source: Connection, kind: str, line: bytes) -> Notes:
    return notes.attach(source, read_entry(line)).notes if typed_fields(kind) else None


def lines_between(conn: Connection, first: int, stop: int) -> Iterator[bytes]:
    return (line for _, line in log_lines.between(conn, first, stop))
