"""Alarms: what the floor page shows until someone acknowledges it."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import orjson
from sqlalchemy import Connection, Row, select

from dealerassist.common.messages import Message, Sentences, read_message
from dealerassist.common.refusal import Refusal
from dealerassist.room.proof_events import AlarmAcknowledged, AlarmKind, AlarmRaised
from dealerassist.service.auth.actors import Actor
from dealerassist.store.projections import ALARMS
from dealerassist.table.any_table import AnyTable

if TYPE_CHECKING:  # the service itself raises alarms, so this module cannot import it
    from dealerassist.service.transaction import Service, Transaction


@dataclass(frozen=True, slots=True)
class Alarm:
    seq: int
    at: str
    why: str
    checkpoint: str  # the one that the log contradicts; empty for the other kinds
    acknowledged: bool
    kind: str
    subject: str


def _alarm(row: Row[Any]) -> Alarm:
    why = Sentences(map(read_message, orjson.loads(row.why)))
    return replace(Alarm(**row._asdict()), why=str(why))


def newest(
    conn: Connection, limit: int | None, before: int | None = None, acknowledged: bool | None = None
) -> list[Alarm]:
    """Newest first, from before an entry."""
    query = select(ALARMS).order_by(ALARMS.c.seq.desc()).limit(limit)
    if before is not None:
        query = query.where(ALARMS.c.seq < before)
    if acknowledged is not None:
        query = query.filter_by(acknowledged=acknowledged)
    return [_alarm(row) for row in conn.execute(query)]


def waiting(conn: Connection) -> list[Alarm]:
    return newest(conn, limit=None, acknowledged=False)


def of_checkpoint(conn: Connection, note: str) -> Alarm | None:
    row = conn.execute(select(ALARMS).filter_by(checkpoint=note).order_by(ALARMS.c.seq.desc()).limit(1)).first()
    return _alarm(row) if row else None


def raise_alarm(
    tx: Transaction, kind: AlarmKind, why: Iterable[Message], subject: str = "", at: AnyTable | None = None
) -> None:
    """Unless one of this kind and subject is waiting already, so that a lasting fault is one alarm."""
    same = select(ALARMS.c.seq).filter_by(kind=kind, subject=subject, acknowledged=False)
    if tx.conn.scalar(same.limit(1)) is None:
        _record(tx, AlarmRaised(kind, Sentences(why), subject), at)


def raise_for_checkpoint(tx: Transaction, note: str, why: Iterable[Message]) -> None:
    """Once for each checkpoint, since the log will contradict it for ever."""
    if of_checkpoint(tx.conn, note) is None:
        _record(tx, AlarmRaised("checkpoint", Sentences(why), checkpoint=note), None)


def _record(tx: Transaction, alarm: AlarmRaised, at: AnyTable | None) -> None:
    logging.getLogger(__name__).error("%s", alarm.why)
    tx.record(alarm, at)


def acknowledge(service: Service, actor: Actor, alarm: int, note: str) -> None:
    with service.transaction(actor, "alarms", whole_room=True) as tx:
        if tx.conn.scalar(select(ALARMS.c.acknowledged).filter_by(seq=alarm)) is not False:
            raise Refusal("not-found", f"No alarm {alarm} is waiting.")
        tx.record(AlarmAcknowledged(alarm, note))
