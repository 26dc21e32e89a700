"""Signing checkpoints, and the alarm when one is contradicted."""

import logging
import os
import socket
from contextlib import suppress
from datetime import timedelta

from sqlalchemy import Connection, select
from sqlalchemy.exc import SQLAlchemyError

from dealerassist import paths
from dealerassist.audit import proofs
from dealerassist.audit.checkpoint import Checkpoint, read_checkpoint
from dealerassist.audit.hash_checks import Fault, Unproved
from dealerassist.common.messages import Message
from dealerassist.common.refusal import Refusal
from dealerassist.room import alarm_messages as says
from dealerassist.room.proof_events import Heartbeat
from dealerassist.service import alarms, signing_keys
from dealerassist.service.auth.actors import Actor
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import log
from dealerassist.store.breaker import Busy
from dealerassist.store.files import written_whole
from dealerassist.store.models import SignedCheckpoint, Tally, core

CHECKPOINTS = core(SignedCheckpoint)
EVERY = timedelta(seconds=55)  # with upkeep's own pace, that is one in every minute
LATEST = select(CHECKPOINTS).order_by(CHECKPOINTS.c.size.desc()).limit(1)


def latest(conn: Connection) -> Checkpoint | None:
    row = conn.execute(LATEST).first()
    return read_checkpoint(row.note) if row else None


def contradiction(conn: Connection, earlier: Checkpoint) -> Message | None:
    head = log.head(conn)
    if earlier.size > head.size:
        return says.LOG_IS_SHORTER(signed=earlier.size, size=head.size)
    try:
        proof = proofs.consistency(log.nodes(conn), earlier.size, head.size)
    except Fault:
        proof = []
    if proofs.extends(head.size, head.root(), earlier.size, earlier.root, proof):
        return None
    return says.LOG_DIFFERS(signed=earlier.size)


def _one_at_a_time(tx: Transaction) -> None:
    tx.conn.execute(select(core(Tally).c.id).with_for_update())


def sign(service: Service, size: int | None = None) -> Checkpoint | None:
    """Of the committed head, or of the log as it was at `size`.

    None if that would contradict an earlier one, and a `no-key` refusal if the key is not here. Both raise the alarm.
    """
    try:
        _put_aside_an_unusable_checkpoint(service)
        with service.transaction(None, "signed-in") as tx:
            _one_at_a_time(tx)
            checkpoint = _sign(tx, size)
    except Refusal as no_key:
        if no_key.code != "no-key":
            raise
        assert isinstance(no_key.message, Message)
        _raise_key_alarm(service, signing_keys.SIGNING_KEY, says.NOT_SIGNING(host=socket.gethostname()), no_key.message)
        raise
    if checkpoint:
        _copy_out(checkpoint, service.now()[:10])
    return checkpoint


def sign_if_possible(service: Service) -> None:
    """After work that is committed already, and so must not be reported as having failed."""
    try:
        sign(service)
    except (Refusal, Fault, Busy, SQLAlchemyError, OSError) as error:
        logging.getLogger(__name__).error("No checkpoint was signed: %s", getattr(error, "orig", error))


def _sign(tx: Transaction, size: int | None) -> Checkpoint | None:
    folder = tx.service.database.folder
    origin, key = signing_keys.current(tx.conn, folder)
    beside = signing_keys.last_signed(folder)
    for earlier in filter(None, {beside, latest(tx.conn)}):
        if why := contradiction(tx.conn, earlier):
            _signing_has_stopped(tx, earlier, why)
            return None
    size = size or log.head(tx.conn).size
    checkpoint = key.sign(origin, size, proofs.root_of(log.nodes(tx.conn), 0, size))
    if beside is None or beside.size < size:
        try:
            signing_keys.write_privately(folder / signing_keys.LAST_CHECKPOINT, checkpoint.note)
        except OSError as error:
            file = str(folder / signing_keys.LAST_CHECKPOINT)
            raise Refusal("no-key", says.UNWRITABLE(file=file, cause=str(error.strerror))) from None
    if not tx.conn.scalar(select(CHECKPOINTS.c.size).filter_by(size=size)):
        tx.conn.execute(CHECKPOINTS.insert(), {"size": size, "at": tx.service.now(), "note": checkpoint.note})
    return checkpoint


def _signing_has_stopped(tx: Transaction, contradicted: Checkpoint, why: Message) -> None:
    """The floor goes on seeing it for as long as it lasts, though they acknowledge the checkpoint's own alarm."""
    raised = alarms.of_checkpoint(tx.conn, contradicted.note)
    if not raised:
        alarms.raise_for_checkpoint(tx, contradicted.note, [why, says.SIGNING_STOPPED(), says.REPLACE_THE_KEY()])
    elif raised.acknowledged:
        alarms.raise_alarm(tx, "key", [says.STILL_NOT_SIGNING(), says.REPLACE_THE_KEY()], subject="signing-stopped")


def _put_aside_an_unusable_checkpoint(service: Service) -> None:
    """The next checkpoint must extend the one beside the key, with two exceptions that each raise the alarm.

    One is a file that cannot be read. The other is a checkpoint that an earlier key signed and the log contradicts:
    by giving this host a new key, the operator has said to start again.
    """
    folder = service.database.folder
    try:
        beside = signing_keys.last_signed(folder)
    except Unproved:
        damaged = says.PUT_ASIDE(host=socket.gethostname(), file=str(folder / signing_keys.LAST_CHECKPOINT))
        _raise_key_alarm(service, signing_keys.LAST_CHECKPOINT, damaged)
    else:
        with service.database.read() as conn:
            _, key = signing_keys.current(conn, folder)
            if beside is None or beside.signed_by([key.public]) or not (why := contradiction(conn, beside)):
                return
        with service.transaction(None, "signed-in") as tx:
            _one_at_a_time(tx)
            alarms.raise_for_checkpoint(tx, beside.note, [why, says.SIGNING_GOES_ON()])
    signing_keys.put_last_signed_aside(folder)


def _raise_key_alarm(service: Service, file: str, *why: Message) -> None:
    with service.transaction(None, "signed-in") as tx:
        _one_at_a_time(tx)
        alarms.raise_alarm(tx, "key", why, subject=f"{socket.gethostname()}/{file}")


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
    """Each host signs for itself, so that each finds out if its key is gone or its last checkpoint is contradicted."""

    def is_recent(at: str | None) -> bool:
        return at is not None and service.now(-EVERY) < at <= service.now()

    with suppress(Unproved), service.database.read() as conn:
        own = signing_keys.last_signed(service.database.folder)
        if own and is_recent(conn.scalar(select(CHECKPOINTS.c.at).filter_by(size=own.size, note=own.note))):
            return
    with service.transaction(None, "signed-in") as tx:
        _one_at_a_time(tx)
        last = tx.conn.execute(LATEST).first()
        if last and not is_recent(last.at) and last.size == log.head(tx.conn).size:
            tx.record(Heartbeat())  # so that a quiet hour is signed for too
    sign_if_possible(service)


def report(service: Service, actor: Actor, note: str) -> bool:
    """Someone holds this checkpoint. Raise the alarm if the room signed it and the log now contradicts it."""
    with service.transaction(actor, "signed-in") as tx:
        _one_at_a_time(tx)
        try:
            checkpoint = read_checkpoint(note)
            if not checkpoint.signed_by(signing_keys.public_keys(tx.conn)):
                raise Fault("No key of this room's signed that checkpoint.")
        except Fault as fault:
            raise Refusal("bad-request", str(fault)) from None
        if why := contradiction(tx.conn, checkpoint):
            alarms.raise_for_checkpoint(tx, checkpoint.note, [why, says.HELD_ON_A_DEVICE()])
        return bool(why)
