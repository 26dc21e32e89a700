"""What a restore reads: one whole file, or the folder of an incremental backup."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from sqlalchemy import Connection, select
from sqlalchemy.exc import DatabaseError, NoResultFound

from dealerassist.audit.hash_checks import Fault
from dealerassist.audit.merkle import Tree
from dealerassist.common.refusal import Refusal
from dealerassist.store import backup_files, backup_steps, blocks, copying, copying_parts, log, partial_room, schema
from dealerassist.store.backup_chain import Base, Chain, Point, Step, base_name
from dealerassist.store.backup_files import About, Reader
from dealerassist.store.copying import Picked
from dealerassist.store.notes import NOTES


@dataclass(frozen=True, slots=True)
class Copied:
    """The recent part of a room, as it has been put into its new database."""

    derived_to: int  # the entries from here on are in the log, but not yet in the derived tables
    needs_from: int  # applying those needs the history back to here


@dataclass(frozen=True, slots=True)
class OpenStretch:
    conn: Connection
    start: Tree
    rows: Picked


class Source(Protocol):
    id: str  # two backups with the same one have the same old rows
    revision: str

    def copy_all(self, target: Connection) -> None:
        """Into an empty database, for a backup of an earlier schema. Its derived tables will be remade."""

    def copy_recent(self, target: Connection) -> Copied:
        """Into empty tables."""

    def stretch_to(self, stop: int) -> AbstractContextManager[OpenStretch]:
        """The history just before this entry."""


def _require_known(path: Path, revision: str | None) -> str:
    if revision is None or not schema.is_known(revision):
        why = f"has schema {revision}, from a later version of dealerassist" if revision else "is not a backup"
        raise Refusal("bad-file", f"{path} {why}.")
    return revision


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except (DatabaseError, NoResultFound) as error:
        cause = getattr(error, "orig", error)
        raise Refusal("bad-file", f"{path} cannot be restored. It may be damaged, or no backup: {cause}") from None
    except Fault as fault:
        raise Fault(f"{path}: {fault}") from None


class WholeFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            if file.read(18) == b"age-encryption.org":
                raise Refusal("bad-file", f"{path} is one part of a backup. Name the folder that it is in.")
        with self._open() as conn:
            self.revision = _require_known(path, schema.revision(conn))
            self.id = base_name(Point.of(log.head(conn)))

    @contextmanager
    def _open(self) -> Iterator[Connection]:
        with _blaming(self._path), copying.sqlite_file(self._path, read_only=True) as conn:
            yield conn

    def copy_all(self, target: Connection) -> None:
        with self._open() as conn:
            copying.copy(conn, target)

    def copy_recent(self, target: Connection) -> Copied:
        with self._open() as conn:
            copying_parts.copy_recent(conn, target, copying_parts.end_of_history(conn))
            size = log.head(conn).size
        return Copied(size, size)

    @contextmanager
    def stretch_to(self, stop: int) -> Iterator[OpenStretch]:
        with self._open() as conn:
            first = copying_parts.start_of_stretch_to(conn, stop)
            yield OpenStretch(conn, log.tree_at(conn, first), copying_parts.stretch(first, stop))


class Folder:
    def __init__(self, folder: Path, key_file: str | None, scratch: Path, until: int | None, begun: str | None) -> None:
        """`begun` is the id of the backup that a restore which is being finished began with."""
        chain = Chain.newest_in(folder)
        if chain is None:
            raise Refusal("bad-file", f"{folder} has no incremental backup. For a whole backup, name its file.")
        if key_file is None:
            raise Refusal("no-key", "This backup is encrypted. Give its key with --backup-key.")
        self._chain = chain
        self._reader = Reader(chain.about.id, backup_files.secret_for(chain.about.public_key, key_file), scratch)
        self._base = _base_for(chain, until, begun)
        self._steps = _steps_for(chain, self._base, until) if begun is None else []
        self.id = self._base.name
        self.revision = _require_known(chain.folder, self._base.revision)
        if begun is None and (missing := chain.missing_files(self._base)):
            raise Refusal("bad-file", f"{missing[0]} is missing. {self._way_round_the_base()}".strip())

    def _way_round_the_base(self) -> str:
        if self._chain.bases()[0] == self._base:
            return ""
        return f"If there is no good copy, move {self._base.listing} away, and the base before it is used."

    @contextmanager
    def _open(self, name: str, way_round: str = "") -> Iterator[tuple[Connection, About]]:
        path = self._chain.folder / name
        try:
            if not path.exists():
                raise Refusal("bad-file", f"{path} is missing.")
            with _blaming(path), self._reader.file(path) as opened:
                yield opened
        except Refusal as refusal:
            raise Refusal(refusal.code, f"{refusal.detail} {way_round}".strip()) from None

    def _copy_base(self, target: Connection) -> int:
        with self._open(self._base.name, self._way_round_the_base()) as (conn, _):
            copying.copy_tables(conn, target)
        return log.head(target).size

    def _add_steps(self, target: Connection) -> int:
        """Returns how far back they change rounds."""
        revision, tables, needs_from = self.revision, copying.tables_of(target), log.head(target).size
        for step in self._steps:
            with self._open(step.name, _stop_short_at(log.head(target).size)) as (conn, about):
                if about["revision"] != revision:  # the room was upgraded since the base
                    revision = _require_known(self._chain.folder / step.name, about["revision"])
                    schema.upgrade(target, revision)
                    tables = copying.tables_of(target)
                backup_steps.add(conn, target, tables)
                copying.set_last_ids(target, about["last_ids"])
                needs_from = min(needs_from, about["needs_from"])
        return needs_from

    def copy_all(self, target: Connection) -> None:
        schema.upgrade(target, self.revision)
        self._copy_base(target)
        tables = copying.tables_of(target)
        for stretch in reversed(self._base.history):
            with self._open(stretch.name) as (conn, _):
                old_blocks = tables[blocks.BLOCKS.name]
                copying.copy_rows(conn, select(old_blocks).order_by(old_blocks.c.first.desc()), target, old_blocks)
                for table in (tables[NOTES.name], tables[copying_parts.CHECKPOINTS.name]):
                    copying.copy_rows(conn, select(table), target, table)
        self._add_steps(target)
        schema.upgrade(target)
        partial_room.mark(target, Tree())

    def copy_recent(self, target: Connection) -> Copied:
        return Copied(self._copy_base(target), self._add_steps(target))

    @contextmanager
    def stretch_to(self, stop: int) -> Iterator[OpenStretch]:
        stretch = next((each for each in self._base.history if each.first < stop <= each.stop), None)
        if stretch is None:
            raise Refusal("bad-file", f"{self._chain.folder} has no history that reaches entry {stop:,}.")
        with self._open(stretch.name) as (conn, _):
            yield OpenStretch(
                conn, partial_room.missing(conn), {each.name: [select(each)] for each in copying_parts.HISTORY}
            )


def _base_for(chain: Chain, until: int | None, begun: str | None) -> Base:
    bases = chain.bases()
    if not bases:
        raise Refusal(
            "bad-file",
            f"{chain.folder} has no finished base, so it cannot be restored. If there is an earlier chain, name that.",
        )
    early_enough = [base for base in bases if until is None or base.at.size <= until]
    if not early_enough:
        raise Refusal("bad-request", f"This backup goes back only to {bases[0].at.size} entries.")
    return next((base for base in bases if base.name == begun), early_enough[-1])


def _steps_for(chain: Chain, base: Base, until: int | None) -> list[Step]:
    """A restore stops short only where it is told to."""
    steps = [step for step in chain.steps_after(base) if until is None or step.end.size <= until]
    reached = (steps[-1].end if steps else base.at).size
    if until is not None and reached != until:
        raise Refusal(
            "bad-request", f"No step of this backup ends at {until} entries. The nearest before is {reached}."
        )
    if until is None and reached < (expected := chain.end().size):
        raise Refusal(
            "bad-file",
            f"{chain.folder} should have {expected:,} entries, but the step from entry {reached} on is missing. "
            f"{_stop_short_at(reached)}",
        )
    return steps


def _stop_short_at(size: int) -> str:
    return f"If there is no good copy, add `--until {size}`, which loses all that came later."
