"""Alarms: what the floor page shows until someone acknowledges it."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlalchemy import Connection, select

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


def everything(conn: Connection) -> list[Alarm]:
    return [Alarm(*row) for row in conn.execute(select(ALARMS).order_by(ALARMS.c.seq.desc()))]


def waiting(conn: Connection) -> list[Alarm]:
    query = select(ALARMS).filter_by(acknowledged=False).order_by(ALARMS.c.seq.desc())
    return [Alarm(*row) for row in conn.execute(query)]


def raise_alarm(tx: Transaction, kind: AlarmKind, why: str, subject: str = "", at: AnyTable | None = None) -> None:
    """Unless one of this kind and subject is waiting already, so that a lasting fault is one alarm."""
    same = select(ALARMS.c.seq).filter_by(kind=kind, subject=subject, acknowledged=False)
    if tx.conn.scalar(same.limit(1)) is None:
        logging.getLogger(__name__).error(why)
        tx.record(AlarmRaised(why, "", kind, subject), at)


def raise_for_checkpoint(tx: Transaction, note: str, why: str) -> None:
    """Once for each checkpoint, since the log will contradict it for ever."""
    if tx.conn.scalar(select(ALARMS.c.seq).filter_by(checkpoint=note).limit(1)) is None:
        logging.getLogger(__name__).error(why)
        tx.record(AlarmRaised(why, note))


def acknowledge(service: Service, actor: Actor, alarm: int, note: str) -> None:
    with service.transaction(actor, "read", whole_room=True) as tx:
        if tx.conn.scalar(select(ALARMS.c.acknowledged).filter_by(seq=alarm)) is not False:
            raise Refusal("not-found", f"No alarm {alarm} is waiting.")
        tx.record(AlarmAcknowledged(alarm, note))
