"""Keeping a folder up to date with the room: a step every few seconds, and a base each gaming day."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from sqlalchemy import Connection, func, select

from dealerassist.common.refusal import Refusal
from dealerassist.room import alarm_messages as says
from dealerassist.service import alarms, backup, backup_bases, backup_watch, signing_keys, stored_room
from dealerassist.service.transaction import Service
from dealerassist.store import backup_chain, backup_steps, copying, log, partial_room, schema
from dealerassist.store.backup_chain import Chain, Point, Step
from dealerassist.store.backup_files import Writer, scratch_folder
from dealerassist.store.database import SQLITE_FILE, Database
from dealerassist.store.files import held_alone
from dealerassist.store.projections import DAYS

SECONDS_BETWEEN_STEPS = 20  # so that one can fail, and still no minute is lost
_SECONDS_AFTER_A_FAILED_BASE = 600
_log = logging.getLogger(__name__)


@contextmanager
def into(service: Service, folder: Path) -> Iterator["IncrementalBackup"]:
    with service.database.read() as conn:
        backup_watch.public_key(conn)
    scratch = service.database.folder / f"backup-{sha256(bytes(folder.resolve())).hexdigest()[:8]}.scratch"
    with held_alone(folder, f"Another backup is writing to {folder}."), scratch_folder(scratch):
        backup_chain.remove_unfinished_files(folder)
        yield IncrementalBackup(service, folder, scratch)


class IncrementalBackup:
    def __init__(self, service: Service, folder: Path, scratch: Path) -> None:
        self._service, self._folder, self._scratch = service, folder, scratch
        self._database_file = _file_id(service.database)
        self._digests: backup_steps.Digests = {}
        self._wants_a_base = False
        self._base_thread: threading.Thread | None = None
        self._no_base_until = 0.0
        self._files = threading.Lock()  # so that a step does not list the folder while a base prunes it

    def once(self) -> tuple[Path, int]:
        """Returns the chain's folder, and how many entries it has."""
        chain = self._step()
        if self._wants_a_base:
            self._base(chain)
        return chain.folder, self._note_progress(chain)

    def run(self, stop: threading.Event, seconds: float = SECONDS_BETWEEN_STEPS) -> None:
        """Until `stop`, with a last step then. A base takes a while, so steps go on beside it."""
        is_last = False
        while True:
            due = time.monotonic() + seconds
            try:
                chain = self._step()
                if self._wants_a_base and not is_last:
                    self._start_a_base(chain)
                self._note_progress(chain)
            except Exception as error:
                if isinstance(error, Refusal) and error.code == "no-room":  # it is upgraded, or has moved
                    raise
                _log.error("The backup has missed a step: %s", getattr(error, "orig", error))
            if is_last:
                return
            is_last = stop.wait(due - time.monotonic())

    def _step(self) -> Chain:
        if _file_id(self._service.database) != self._database_file:  # its connections would still read the old one
            raise Refusal("no-room", "The room's database has been replaced, as by a restore. Start the backup again.")
        stored_room.require_room(self._service.database)
        # A base may have caught a small table between two changes that cancel out. The next step must put that right.
        if self._base_thread:
            self._digests = {}
        was_writing_a_base = self._base_thread is not None and self._base_thread.is_alive()
        with self._files, self._service.database.snapshot() as conn:
            chain = self._chain(conn)
            first, head = chain.end().size, Point.of(log.head(conn))
            oldest_changed = head.size
            if first < head.size:
                oldest_changed = self._write_step(conn, chain, Step(first, head))
                if not was_writing_a_base:
                    self._base_thread = None
            if not was_writing_a_base:
                self._wants_a_base |= _is_base_due(conn, chain, oldest_changed)
        return chain

    def _write_step(self, conn: Connection, chain: Chain, step: Step) -> int:
        """Returns the oldest entry whose round it changes."""
        changed = backup_steps.earlier_rounds_changed(conn, step.first, step.end.size)
        oldest = min((seqs.start for seqs in changed), default=step.first)
        about = {"revision": schema.our_revision(), "needs_from": oldest, "last_ids": copying.last_ids(conn)}
        unchanged_from, self._digests = self._digests, {}
        with self._writer(chain).file(chain.folder / step.name, about) as file:
            digests = backup_steps.write(conn, file, step.first, unchanged_from)
        chain.note_reached(step.end)
        self._digests = digests
        return oldest

    def _chain(self, conn: Connection) -> Chain:
        """The newest in the folder, if the room goes on from it."""
        room, key = signing_keys.first_origin(conn), backup_watch.public_key(conn)
        chain = Chain.newest_in(self._folder)
        if chain and chain.folder == self._folder:
            raise Refusal("bad-request", f"{self._folder} is one chain of a backup. Name the folder that it is in.")
        if chain and chain.about.room != room:
            raise Refusal("already-exists", f"{self._folder} has the backups of another room, {chain.about.room}.")
        if chain and chain.about.public_key == key:
            ends = [chain.end(), *(base.at for base in chain.bases()[-1:])]
            if all(_is_in_the_log(conn, end) for end in ends):
                return chain
            _log.warning("The room has gone back from what %s holds. That is left as it is.", chain.folder)
        self._digests = {}
        return Chain.start_in(self._folder, room, key, Point.of(log.head(conn)))

    def _writer(self, chain: Chain) -> Writer:
        return Writer(chain.about.id, chain.about.public_key, self._scratch)

    def _base(self, chain: Chain) -> None:
        with self._service.database.read() as conn:
            partial_room.require_whole(conn)
        backup.record_a_backup(self._service, _log.warning)
        self._digests = {}
        base = backup_bases.write(self._service.database, chain, self._writer(chain))
        with self._files:
            chain.add_base(base)
            chain.prune()
            self._wants_a_base = False

    def _start_a_base(self, chain: Chain) -> None:
        if time.monotonic() < self._no_base_until or (self._base_thread and self._base_thread.is_alive()):
            return
        with self._service.database.read() as conn:
            if partial_room.first(conn):  # and the restore may be reading the files that a new base would prune
                return
        self._base_thread = threading.Thread(target=self._base_or_alarm, args=[chain], daemon=True)
        self._base_thread.start()

    def _base_or_alarm(self, chain: Chain) -> None:
        try:
            self._base(chain)
        except Exception as error:
            self._no_base_until = time.monotonic() + _SECONDS_AFTER_A_FAILED_BASE
            _log.error("The backup could not write a base: %s", getattr(error, "orig", error))
            with self._service.transaction(None, "signed-in") as tx:
                alarms.raise_alarm(tx, "backup", [says.BASE_FAILED()], subject="base")

    def _note_progress(self, chain: Chain) -> int:
        """Only what could be restored counts."""
        with self._files:
            base = _whole_base(chain)
            size = chain.reach(base) if base else 0
        if base:
            backup_watch.note_backed_up(self._service, chain.about.public_key, size)
        return size


def _file_id(database: Database) -> tuple[int, int] | None:
    """Of the SQLite file that is in the data folder now."""
    with suppress(FileNotFoundError):
        found = (database.folder / SQLITE_FILE).stat()
        return found.st_dev, found.st_ino
    return None


def _is_in_the_log(conn: Connection, point: Point) -> bool:
    return point.size <= log.head(conn).size and Point.of(log.tree_at(conn, point.size)) == point


def _whole_base(chain: Chain) -> backup_chain.Base | None:
    """The newest, unless a file that a restore would need has gone."""
    for base in chain.bases()[-1:]:
        if not chain.missing_files(base) and chain.reach(base) >= chain.end().size:
            return base
    return None


def _is_base_due(conn: Connection, chain: Chain, oldest_changed: int) -> bool:
    base = _whole_base(chain)
    if base is None or base.revision != schema.our_revision():
        return True
    has_a_day_opened = conn.execute(select(func.max(DAYS.c.seq))).scalar_one() >= base.at.size
    # A restore could not deal until it had brought the history back as far as a round that a step changes.
    return bool(has_a_day_opened) or oldest_changed < base.end_of_history
