"""Writing a base of an incremental backup, with whatever history the folder does not have yet."""

from collections.abc import Sequence

from sqlalchemy import Connection
from sqlmodel import SQLModel

from dealerassist.room.proof_events import Rebuilt
from dealerassist.service import log_checks, signing_keys
from dealerassist.store import backup_steps, blocks, copying, copying_parts, log, log_lines, schema, search, terms
from dealerassist.store.backup_chain import Base, Chain, Point, Stretch, base_name
from dealerassist.store.backup_files import Writer
from dealerassist.store.database import Database


def write(database: Database, chain: Chain, writer: Writer) -> Base:
    """The caller adds it to the chain. Hashes are checked first, so a damaged room never replaces a good backup."""
    with database.read() as conn:
        is_indexed = terms.indexed(conn) >= blocks.end(conn)
    if not is_indexed:
        search.catch_up(database)
    history = _History(chain, writer)
    # A first backup may have years to write. One snapshot of that length would swell the database.
    while True:
        with database.snapshot() as conn:
            if not history.add_a_file(conn):
                return _write_base(conn, chain, writer, history.files)


class _History:
    """The files that hold the room's history as it is now."""

    def __init__(self, chain: Chain, writer: Writer) -> None:
        self._chain, self._writer = chain, writer
        last = next((base for base in chain.bases()[-1:] if base.revision == schema.our_revision()), None)
        self.files = [each for each in last.history if (chain.folder / each.name).exists()] if last else []
        self._as_of = last.at.size if last else 0

    def add_a_file(self, conn: Connection) -> bool:
        """Whether this snapshot needed one."""
        end = copying_parts.end_of_history(conn)
        self._drop_the_outdated(conn, end)
        covered = 0
        for each in self.files:
            if each.first > covered:
                end = each.first
                break
            covered = each.stop
        if covered >= end:
            return False
        added = Stretch(covered, copying_parts.end_of_stretch_from(conn, covered, end), self._as_of)
        with self._writer.file(self._chain.folder / added.name, {"revision": schema.our_revision()}) as file:
            copying_parts.copy_stretch(conn, file, added.first, added.stop)
            log_checks.check_stretch(file, log.tree_at(conn, added.stop), signing_keys.public_keys(conn))
        self.files = sorted([*self.files, added])
        return True

    def _drop_the_outdated(self, conn: Connection, end: int) -> None:
        """Blocks never change, but a correction, a refiling or a rebuild changes the rows that go with them."""
        size = log.head(conn).size
        changed: list[range] = []
        if self.files:
            changed += backup_steps.earlier_rounds_changed(conn, self._as_of, size)
            changed += [range(size) for _ in log_lines.between(conn, self._as_of, size, [Rebuilt.type])]
        changed = [seqs for seqs in changed if seqs.start < end]
        self.files = [
            each
            for each in self.files
            if each.stop <= end and not any(seqs.start < each.stop and each.first < seqs.stop for seqs in changed)
        ]
        self._as_of = size


def _write_base(conn: Connection, chain: Chain, writer: Writer, history: Sequence[Stretch]) -> Base:
    base = Base(Point.of(log.head(conn)), schema.our_revision(), [*history])
    with writer.file(chain.folder / base_name(base.at), {"revision": base.revision}) as file:
        copying.make_tables(file, SQLModel.metadata.tables.values())
        copying_parts.copy_recent(conn, file, base.end_of_history)
        log_checks.check_recent(file)
    return base
