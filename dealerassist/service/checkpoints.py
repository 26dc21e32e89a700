"""Signing checkpoints, and the alarm when one is contradicted."""

import logging
import os
from datetime import timedelta

from sqlalchemy import Connection, select

from dealerassist import paths
from dealerassist.audit import proofs
from dealerassist.audit.checks import Fault
from dealerassist.audit.notes import Checkpoint, read_checkpoint
from dealerassist.room.proof_events import Heartbeat
from dealerassist.rules.refusal import Refusal
from dealerassist.service import alarms, keys
from dealerassist.service.actors import Actor
from dealerassist.service.core import Service, Transaction
from dealerassist.store import log
from dealerassist.store.files import written_whole
from dealerassist.store.models import SignedCheckpoint, Tally, core

CHECKPOINTS = core(SignedCheckpoint)
EVERY = timedelta(seconds=55)  # with upkeep's own pace, that is one in every minute
LATEST = select(CHECKPOINTS).order_by(CHECKPOINTS.c.size.desc()).limit(1)


def latest(conn: Connection) -> Checkpoint | None:
    row = conn.execute(LATEST).first()
    return read_checkpoint(row.note) if row else None


def contradiction(conn: Connection, earlier: Checkpoint) -> str | None:
    head = log.head(conn)
    if earlier.size > head.size:
        return f"A checkpoint was signed at {earlier.size:,} entries, and the log now has {head.size:,}."
    try:
        proof = proofs.consistency(log.nodes(conn), earlier.size, head.size)
    except Fault:
        proof = []
    if proofs.extends(head.size, head.root(), earlier.size, earlier.root, proof):
        return None
    return f"The log's first {earlier.size:,} entries are not those that a checkpoint signed."


def _one_at_a_time(tx: Transaction) -> None:
    tx.conn.execute(select(core(Tally).c.id).with_for_update())


def sign(service: Service, size: int | None = None) -> Checkpoint | None:
    """Of the committed head, or of the log as it was at `size`. None if that would contradict an earlier one."""
    folder = service.database.folder
    with service.transaction(None, "signed-in") as tx:
        _one_at_a_time(tx)
        (origin, key), beside, stored = keys.current(tx.conn, folder), keys.last_signed(folder), latest(tx.conn)
        for earlier in filter(None, {beside, stored}):
            if why := contradiction(tx.conn, earlier):
                alarms.raise_for_checkpoint(tx, earlier.note, f"{why} Signing has stopped; dealing goes on.")
                return None
        size = size or log.head(tx.conn).size
        checkpoint = key.sign(origin, size, proofs.root_of(log.nodes(tx.conn), 0, size))
        if not tx.conn.scalar(select(CHECKPOINTS.c.size).filter_by(size=size)):
            tx.conn.execute(CHECKPOINTS.insert(), {"size": size, "at": service.now(), "note": checkpoint.note})
        if beside is None or beside.size < size:
            keys.write_privately(folder / keys.LAST_CHECKPOINT, checkpoint.note)
    _copy_out(checkpoint, service.now()[:10])
    return checkpoint


def _copy_out(checkpoint: Checkpoint, date: str) -> None:
    """Whole or not at all, since a copy cut short by a crash or a full disk would fail an auditor's `verify`."""
    if folder := paths.checkpoint_folder():
        try:
            (folder / date).mkdir(parents=True, exist_ok=True)
            with written_whole(folder / date / f"{checkpoint.size}.checkpoint") as file:
                file.write(checkpoint.note.encode())
                os.fchmod(file.fileno(), 0o644)  # it is no secret, and another user may carry it away
        except OSError as error:
            logging.getLogger(__name__).error("A checkpoint could not be written to %s: %s", folder, error)


def sign_if_due(service: Service) -> None:
    with service.transaction(None, "signed-in") as tx:
        _one_at_a_time(tx)
        last = tx.conn.execute(LATEST).first()
        if last and service.now(-EVERY) < last.at <= service.now():
            return
        if last and last.size == log.head(tx.conn).size:  # so that a quiet hour is signed for too
            tx.record(Heartbeat())
    sign(service)


def report(service: Service, actor: Actor, note: str) -> bool:
    """Someone holds this checkpoint. Raise the alarm if the room signed it and the log now contradicts it."""
    with service.transaction(actor, "signed-in") as tx:
        _one_at_a_time(tx)
        try:
            checkpoint = read_checkpoint(note)
            if not checkpoint.signed_by(keys.public_keys(tx.conn)):
                raise Fault("No key of this room's signed that checkpoint.")
        except Fault as fault:
            raise Refusal("bad-request", str(fault)) from None
        if why := contradiction(tx.conn, checkpoint):
            alarms.raise_for_checkpoint(tx, checkpoint.note, f"{why} It was held on a device of the room's.")
        return bool(why)
