"""Backing a room up, restoring it, moving it to PostgreSQL, and replacing its key."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from sqlalchemy import Connection, inspect, select, true
from sqlalchemy.exc import DatabaseError, NoResultFound

from dealerassist.audit.checkpoint import Checkpoint, SigningKey, written
from dealerassist.audit.merkle import Tree
from dealerassist.audit.verdict import VerifyOptions
from dealerassist.common.refusal import Refusal
from dealerassist.room.proof_events import EarlierOrigin, Exported, WhyStarted
from dealerassist.service import (
    alarms,
    checkpoints,
    lost_patrons,
    restores,
    rooms,
    signing_keys,
    stored_room,
    verifying,
)
from dealerassist.service.auth import logins
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import copying, log, schema, search
from dealerassist.store.database import SQLITE_FILE, Database
from dealerassist.store.files import written_whole
from dealerassist.store.projections import ORIGINS, room_settings

_ONLY_BUSY = ("55P03", "40P01")  # a lock that did not come in time, and a deadlock


def back_up(service: Service, out: Path, warn: Callable[[str], None] = logging.warning) -> Tree:
    """The file is whole or is not there, and only its owner can read it."""
    if out.exists():
        raise Refusal("already-exists", f"{out} is there already, and a backup replaces nothing.")
    with written_whole(out) as file:
        try:
            with service.transaction(None, "read") as tx:
                tx.record(Exported("room", "backup", {}))
            checkpoints.sign_if_possible(service)  # a room that has lost its key needs its backup no less
        except DatabaseError as error:  # and so does one whose disk is full
            if error.connection_invalidated or getattr(error.orig, "sqlstate", None) in _ONLY_BUSY:
                raise
            warn(f"The database takes no writes, so its log may not record this backup: {error.orig}")
        copying.to_file(service.database, Path(file.name))
        with copying.sqlite_file(Path(file.name), read_only=True) as conn:
            head = log.head(conn)
    return head


def restore(
    service: Service, backup: Path, key: SigningKey | None = None, held: Sequence[Checkpoint] = ()
) -> tuple[Tree, list[str]]:
    """Returns the log as the backup had it, and what each held checkpoint shows to be lost."""
    database, folder = service.database, service.database.folder
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if found := sorted(file.name for file in folder.iterdir() if file.name != "lost+found"):
        raise Refusal("already-exists", f"A restore needs an empty data folder, and {folder} has {found[0]}.")
    try:
        if database.is_sqlite:
            (folder / SQLITE_FILE).touch(mode=0o600)
        with database.write(whole_room=True, long=True) as conn:
            _require_empty(conn, database)
            is_older = _copy_backup(backup, conn) != schema.our_revision()
            if is_older:
                verifying.remake_if_sound(conn)
            head = verifying.check(conn, VerifyOptions(replay=False)).tree
            if key:
                if key.public != signing_keys.public_key(conn):
                    raise Refusal("no-key", "That is not the signing key that the room had at this backup.")
                signing_keys.write_privately(folder / signing_keys.SIGNING_KEY, key.secret_text())
            VerifyOptions(held=held).held_marks(signing_keys.public_keys(conn))
            tx = Transaction(service, conn)
            lost = _alarms(tx, held)
            _start_origin(tx, "restored", new_key=not key)
            logins.end(tx, true(), "restored")
            logins.vacate(tx, true())
            tx.finish()
            lost_patrons.skip_after_restore(conn, restores.every_restore(conn)[-1])
    except BaseException:
        database.close()
        for file in (file for file in folder.iterdir() if file.is_file()):  # all ours: it was empty
            file.unlink()
        raise
    if is_older:
        search.catch_up(database)
    rooms.cookie_key(folder)
    checkpoints.sign_if_possible(service)
    return head, lost


def _copy_backup(backup: Path, target: Connection) -> str | None:
    """Returns the schema that the backup had."""
    try:
        with copying.sqlite_file(backup, read_only=True) as source:
            if not schema.is_known(found := schema.revision(source)):
                why = f"has schema {found}, from a later version of dealerassist" if found else "is not a backup"
                raise Refusal("bad-file", f"{backup} {why}.")
            copying.copy(source, target)
    except (DatabaseError, NoResultFound) as error:
        cause = getattr(error, "orig", error)
        raise Refusal("bad-file", f"{backup} cannot be restored. It may be damaged, or no backup: {cause}") from None
    return found


def _require_empty(conn: Connection, database: Database) -> None:
    if inspect(conn).get_table_names():
        raise Refusal("already-exists", f"The database {stored_room.where(database)} is not empty.")


def _alarms(tx: Transaction, held: Sequence[Checkpoint]) -> list[str]:
    found = {each.note: why for each in held if (why := checkpoints.contradiction(tx.conn, each))}
    for note, why in found.items():
        alarms.raise_for_checkpoint(tx, note, [why])
    return [*map(str, found.values())]


def _start_origin(tx: Transaction, why: WhyStarted, new_key: bool) -> None:
    head, name = log.head(tx.conn), room_settings(tx.conn).name
    origin = tx.conn.execute(select(ORIGINS.c.name).order_by(ORIGINS.c.seq.desc()).limit(1)).scalar_one()
    folder = tx.service.database.folder
    earlier = EarlierOrigin(origin, head.size, written(head.root()))
    tx.record(signing_keys.new_origin(folder, name, why, new_key, earlier))


def replace_key(service: Service) -> None:
    """It also lets signing start again after an alarm, which stays in the log with its checkpoint."""
    with service.transaction(None, "set-up", whole_room=True) as tx:
        _start_origin(tx, "new-key", new_key=True)
    checkpoints.sign(service)


def move(source: Database, target: Database) -> Tree:
    """The old file is shut first, so a crash never leaves two live rooms. Running it again then finishes the move."""
    with target.write(whole_room=True, long=True) as new, source.write(whole_room=True) as old:
        moved_to = copying.moved_to(old)
        if moved_to not in (None, stored_room.where(target)):
            raise Refusal("already-exists", f"This room has already moved to {moved_to}.")
        _require_empty(new, target)
        copying.copy(old, new)
        head = verifying.check(new, VerifyOptions(replay=False), signing_keys.last_signed(source.folder)).tree
        if not moved_to:
            copying.shut(old, stored_room.where(target))
    return head
