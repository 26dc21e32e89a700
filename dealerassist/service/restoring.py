"""Restoring a backup: first what the tables need, in one transaction, and then the history while they deal."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path

from sqlalchemy import Connection, inspect, select, true

from dealerassist.audit.checkpoint import Checkpoint, SigningKey
from dealerassist.audit.hash_checks import Fault
from dealerassist.audit.merkle import Tree
from dealerassist.audit.verdict import VerifyOptions
from dealerassist.common.refusal import Refusal
from dealerassist.service import (
    alarms,
    backup,
    backup_watch,
    checkpoints,
    log_checks,
    lost_patrons,
    restores,
    rooms,
    signing_keys,
    stored_room,
    verifying,
)
from dealerassist.service.auth import logins
from dealerassist.service.backup_sources import Folder, Source, WholeFile
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import (
    blocks,
    copying,
    copying_parts,
    entry_times,
    log,
    partial_room,
    remaking,
    schema,
    search,
)
from dealerassist.store.backup_files import scratch_folder
from dealerassist.store.database import SQLITE_FILE, Database
from dealerassist.store.files import held_alone

_BEGUN = "restore.begun"  # while this is in a data folder whose database is empty, all else there is the restore's own
_SCRATCH = "restore.scratch"
_MIXED = "more than one"  # in place of a backup's id
_SECONDS_BETWEEN_WRITES = 0.003  # for the taps that have waited meanwhile

Write = Callable[[], AbstractContextManager[Connection]]


@dataclass(frozen=True, slots=True)
class Opened:
    """A room that can deal again."""

    head: Tree  # as the backup had it
    last_entry_at: datetime
    lost: list[str]  # what each held checkpoint shows to be lost


@dataclass(frozen=True, slots=True)
class Backup:
    path: Path
    key_file: str | None = None  # its text
    until: int | None = None


def restore(
    service: Service, path: Path, key: SigningKey | None = None, held: Sequence[Checkpoint] = ()
) -> tuple[Tree, list[str]]:
    """A whole file, from start to finish. Returns the log as the backup had it, and what is shown to be lost."""
    with from_backup(service, Backup(path)) as restoring:
        opened = restoring.open_the_room(key, held)
        restoring.finish()
    return opened.head, opened.lost


@contextmanager
def from_backup(service: Service, given: Backup) -> Iterator["Restoring"]:
    folder = service.database.folder
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with held_alone(folder, f"Another restore is running in {folder}."):
        begun = _backup_begun_with(service.database)
        with scratch_folder(folder / _SCRATCH) as scratch:
            if given.path.is_dir():
                source: Source = Folder(given.path, given.key_file, scratch, given.until, begun)
            elif given.until is not None:
                raise Refusal("bad-request", "--until is for the folder of an incremental backup.")
            else:
                source = WholeFile(given.path)
            if begun is not None:
                _require_able_to_finish(service.database, source)
            yield Restoring(service, source, is_open=begun is not None)


def _require_able_to_finish(database: Database, source: Source) -> None:
    with database.read() as conn:
        if partial_room.first(conn) and source.revision != schema.our_revision():
            raise Refusal("bad-file", "This backup is from an earlier version, so it cannot finish another's restore.")


def _backup_begun_with(database: Database) -> str | None:
    """The id of the backup, if a restore here has opened the room but has not finished."""
    if schema.stored_revision(database) != schema.our_revision():
        return None
    with database.read() as conn:
        found: str | None = conn.scalar(select(partial_room.MARK.c.backup))
    return found


class Restoring:
    def __init__(self, service: Service, source: Source, is_open: bool) -> None:
        self._service, self._source = service, source
        self.is_open = is_open  # an earlier run got as far as that, so only `finish` is left

    def open_the_room(self, key: SigningKey | None, held: Sequence[Checkpoint]) -> Opened:
        """If this fails, it leaves nothing."""
        database, folder = self._service.database, self._service.database.folder
        _claim_the_folder(database)
        try:
            if database.is_sqlite:
                (folder / SQLITE_FILE).touch(mode=0o600)
            with database.write(whole_room=True, long=True) as conn:
                backup.require_empty(conn, database)
                if self._source.revision == schema.our_revision():
                    self._copy_recent(conn, held)
                else:
                    self._copy_and_remake(conn)
                partial_room.mark(conn, partial_room.missing(conn), self._source.id)
                opened = self._start_afresh(conn, key, held)
        except BaseException:
            database.close()
            _remove_files(folder)
            raise
        self._tidy_up()
        checkpoints.sign_if_possible(self._service)
        return opened

    def _tidy_up(self) -> None:
        (self._service.database.folder / _BEGUN).unlink(missing_ok=True)
        rooms.cookie_key(self._service.database.folder)

    def _copy_recent(self, conn: Connection, held: Sequence[Checkpoint]) -> None:
        schema.upgrade(conn)
        copied = self._source.copy_recent(conn)
        needs_from = min([copied.needs_from, *(max(checkpoint.size - 1, 0) for checkpoint in held)])
        while needs_from < partial_room.first(conn):
            self._bring_a_stretch(lambda: nullcontext(conn))
        try:
            remaking.bring_forward(conn, log.entries(conn, copied.derived_to))
        except (ValueError, TypeError, LookupError, AssertionError) as error:
            raise Fault(f"The entries from {copied.derived_to} on cannot be applied to the room: {error!r}.") from None
        log_checks.check_recent(conn)

    def _copy_and_remake(self, conn: Connection) -> None:
        """An earlier version's derived tables are of no use, so this reads the whole log."""
        self._source.copy_all(conn)
        verifying.remake_if_sound(conn)
        verifying.check(conn, VerifyOptions(replay=False))

    def _start_afresh(self, conn: Connection, key: SigningKey | None, held: Sequence[Checkpoint]) -> Opened:
        head, last_entry_at = log.head(conn), entry_times.of_head(conn)
        if key:
            if key.public != signing_keys.public_key(conn):
                raise Refusal("no-key", "That is not the signing key that the room had at this backup.")
            signing_keys.write_privately(self._service.database.folder / signing_keys.SIGNING_KEY, key.secret_text())
        VerifyOptions(held=held).held_marks(signing_keys.public_keys(conn))
        tx = Transaction(self._service, conn)
        lost = {each.note: why for each in held if (why := checkpoints.contradiction(conn, each))}
        for note, why in lost.items():
            alarms.raise_for_checkpoint(tx, note, [why])
        backup_watch.note_restored(tx)
        backup.start_origin(tx, "restored", new_key=not key)
        logins.end(tx, true(), "restored")
        logins.vacate(tx, true())
        tx.finish()
        lost_patrons.skip_after_restore(conn, restores.every_restore(conn)[-1])
        return Opened(head, last_entry_at, [*map(str, lost.values())])

    def finish(self, progress: Callable[[int, int], None] = lambda done, total: None) -> None:
        """The history, newest first. It can be stopped at any point, and run again."""
        database = self._service.database
        self._tidy_up()
        with database.read() as conn:
            total = left = partial_room.first(conn)
        while left:
            left = self._bring_a_stretch(self._write_between_taps)
            progress(total - left, total)
        if _backup_begun_with(database) == _MIXED:  # a round may have been corrected between the two backups
            verifying.rebuild(self._service)
        search.catch_up(database, search.BATCH)
        with database.write() as conn:
            conn.execute(partial_room.STANDING.delete())
            conn.execute(partial_room.MARK.delete())

    @contextmanager
    def _write_between_taps(self) -> Iterator[Connection]:
        with self._service.database.write() as conn:
            yield conn
        time.sleep(_SECONDS_BETWEEN_WRITES)

    def _bring_a_stretch(self, write: Write) -> int:
        """Returns how many entries are still to come. Nothing is added before its hashes are seen to hold."""
        with write() as conn:
            end, keys = partial_room.missing(conn), signing_keys.public_keys(conn)
            begun = conn.scalar(select(partial_room.MARK.c.backup))
        with self._source.stretch_to(end.size) as stretch:
            starts = log_checks.check_stretch(stretch.conn, end, keys, stretch.start)
            backup_id = self._source.id if begun in ("", self._source.id) else _MIXED
            with write() as conn:
                partial_room.mark(conn, end, backup_id)
            for table in copying_parts.HISTORY:
                for query in stretch.rows[table.name]:
                    for rows in copying.batches_of(stretch.conn, query):
                        with write() as conn:
                            copying.add_if_new(conn, table, rows)
            for start in reversed(starts):
                with write() as conn:
                    _add_block(conn, blocks.holding(stretch.conn, start.size))
                    partial_room.mark(conn, start, backup_id)
        return stretch.start.size


def _add_block(conn: Connection, block: blocks.Block) -> None:
    in_it = partial_room.STANDING.c.seq.between(block.first, block.stop - 1)
    for seq, line in conn.execute(select(partial_room.STANDING).where(in_it)).all():
        if block.lines(seq, seq + 1) != [line]:
            raise Fault(f"Entry {seq} is not as the backup first gave it.")
    conn.execute(blocks.BLOCKS.insert(), asdict(block))


def _claim_the_folder(database: Database) -> None:
    folder = database.folder
    if (folder / _BEGUN).exists() and _is_empty(database):  # a restore was killed before it had opened the room
        database.close()
        _remove_files(folder)
    if found := sorted(file.name for file in folder.iterdir() if file.name not in ("lost+found", _SCRATCH)):
        if schema.stored_revision(database):
            why = f"A restore needs an empty data folder. {folder} holds a room already, whose history is whole."
            raise Refusal("already-exists", why)
        raise Refusal("already-exists", f"A restore needs an empty data folder, and {folder} has {found[0]}.")
    signing_keys.write_privately(folder / _BEGUN, stored_room.where(database))


def _is_empty(database: Database) -> bool:
    if (database.folder / _BEGUN).read_text(encoding="utf-8") != stored_room.where(database):
        return False  # that restore was into another database, which may need these keys
    with database.read() as conn:
        return not inspect(conn).get_table_names()


def _remove_files(folder: Path) -> None:
    for file in sorted((file for file in folder.iterdir() if file.is_file()), key=lambda file: file.name == _BEGUN):
        file.unlink()
