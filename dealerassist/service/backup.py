"""Backing a room up to one file, moving it to PostgreSQL, and replacing its key."""

import logging
from collections.abc import Callable
from pathlib import Path

from sqlalchemy import Connection, inspect, select
from sqlalchemy.exc import DatabaseError

from dealerassist.audit.checkpoint import written
from dealerassist.audit.merkle import Tree
from dealerassist.audit.verdict import VerifyOptions
from dealerassist.common.refusal import Refusal
from dealerassist.room.proof_events import EarlierOrigin, Exported, WhyStarted
from dealerassist.service import (
    checkpoints,
    signing_keys,
    stored_room,
    verifying,
)
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import copying, log, partial_room
from dealerassist.store.database import Database
from dealerassist.store.files import written_whole
from dealerassist.store.projections import ORIGINS, room_settings

_ONLY_BUSY = ("55P03", "40P01")  # a lock that did not come in time, and a deadlock


def back_up(service: Service, out: Path, warn: Callable[[str], None] = logging.warning) -> Tree:
    """The file is whole or is not there, and only its owner can read it."""
    if out.exists():
        raise Refusal("already-exists", f"{out} is there already, and a backup replaces nothing.")
    with service.database.read() as conn:
        partial_room.require_whole(conn)
    with written_whole(out) as file:
        record_a_backup(service, warn)
        copying.to_file(service.database, Path(file.name))
        with copying.sqlite_file(Path(file.name), read_only=True) as conn:
            head = log.head(conn)
    return head


def record_a_backup(service: Service, warn: Callable[[str], None]) -> None:
    try:
        with service.transaction(None, "read") as tx:
            tx.record(Exported("room", "backup", {}))
        checkpoints.sign_if_possible(service)  # a room that has lost its key needs its backup no less
    except DatabaseError as error:  # and so does one whose disk is full
        if error.connection_invalidated or getattr(error.orig, "sqlstate", None) in _ONLY_BUSY:
            raise
        warn(f"The database takes no writes, so its log may not record this backup: {error.orig}")


def require_empty(conn: Connection, database: Database) -> None:
    if inspect(conn).get_table_names():
        raise Refusal("already-exists", f"The database {stored_room.where(database)} is not empty.")


def start_origin(tx: Transaction, why: WhyStarted, new_key: bool) -> None:
    head, name = log.head(tx.conn), room_settings(tx.conn).name
    origin = tx.conn.execute(select(ORIGINS.c.name).order_by(ORIGINS.c.seq.desc()).limit(1)).scalar_one()
    folder = tx.service.database.folder
    earlier = EarlierOrigin(origin, head.size, written(head.root()))
    tx.record(signing_keys.new_origin(folder, name, why, new_key, earlier))


def replace_key(service: Service) -> None:
    """It also lets signing start again after an alarm, which stays in the log with its checkpoint."""
    with service.transaction(None, "set-up", whole_room=True) as tx:
        start_origin(tx, "new-key", new_key=True)
    checkpoints.sign(service)


def move(source: Database, target: Database) -> Tree:
    """The old file is shut first, so a crash never leaves two live rooms. Running it again then finishes the move."""
    with target.write(whole_room=True, long=True) as new, source.write(whole_room=True) as old:
        moved_to = copying.moved_to(old)
        if moved_to not in (None, stored_room.where(target)):
            raise Refusal("already-exists", f"This room has already moved to {moved_to}.")
        require_empty(new, target)
        partial_room.require_whole(old)
        copying.copy(old, new)
        head = verifying.check(new, VerifyOptions(replay=False), signing_keys.last_signed(source.folder)).tree
        if not moved_to:
            copying.shut(old, stored_room.where(target))
    return head
