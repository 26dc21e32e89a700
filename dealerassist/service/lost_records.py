"""Noticing that the database has lost what it confirmed, as after a failover to a standby that lagged.

The database cannot know. But a tablet, a program or a server that was told of a commit can.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from dealerassist.common.messages import Message, say
from dealerassist.common.refusal import Refusal
from dealerassist.room import alarm_messages as says
from dealerassist.room import lost_play_messages
from dealerassist.service import alarms, lost_patrons
from dealerassist.service.auth.actors import Actor
from dealerassist.service.idempotency import checked_key, is_stored
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import log, table_state
from dealerassist.store.projections import room_settings
from dealerassist.table.any_table import AnyTable


@dataclass(frozen=True, slots=True)
class ClientView:
    """How far a client has seen a table go."""

    version: int | None = None
    round: int | None = None
    # Of its last command that was confirmed. It shows a loss even once other commands have used its version again.
    previous_key: str | None = None


def is_ahead(conn: Connection, actor: Actor, table: AnyTable, seen: ClientView) -> bool:
    if (seen.version or 0) > table.version or (seen.round or 0) > table.number:
        return True
    if seen.previous_key is None:
        return False
    return not is_stored(conn, actor, checked_key(seen.previous_key, "Previous-Idempotency-Key"))


def check_client(tx: Transaction, actor: Actor, table: AnyTable, seen: ClientView) -> Refusal | None:
    """If the client has seen more of this table than there is, log that and raise the alarm. The table is locked."""
    if not is_ahead(tx.conn, actor, table, seen):
        return None
    what = _what_is_lost(table, seen.version, seen.round)
    lost = lost_play_messages.WENT_BACK(what=what, round=table.number)
    refusal = Refusal(
        "records-lost", say("{lost} Pay nothing again. Leave the chips as they lie, and call the floor.", lost=lost)
    )
    claimed = {name: value for name, value in (("version", seen.version), ("round", seen.round)) if value is not None}
    tx.refused("view-table", {**claimed, "server_version": table.version}, refusal, table)
    why = says.TABLE_LOST_PLAY(table=table.id), lost, says.PUT_THE_ROUND_RIGHT()
    _report_loss(tx, why, subject=f"table/{table.id}/{table.number}", at=table)
    return refusal


def require_client_not_ahead(
    service: Service, conn: Connection, actor: Actor, table: AnyTable, seen: ClientView
) -> None:
    """For a client that is only looking."""
    if is_ahead(conn, actor, table, seen):
        with service.transaction(actor, "deal") as tx:
            refusal = check_client(tx, actor, table_state.load(tx.conn, table.id, lock=True), seen)
        if refusal:
            raise refusal


def check_own_commits(service: Service) -> None:
    """Raise the alarm if an entry that this process committed is gone."""
    commits = service.recent_commits.everything()
    if not commits:
        return
    with service.database.read() as conn:
        lost = log.missing(conn, commits)
    if lost:
        with service.transaction(None, "signed-in", whole_room=True) as tx:
            when = datetime.fromisoformat(lost[-1].at).astimezone(room_settings(tx.conn).zone)
            why = says.DATABASE_LOST_COMMITS(seq=lost[-1].seq, when=f"{when:%Y-%m-%d %H:%M:%S}")
            # To the minute, so that every worker that notices raises the same alarm.
            _report_loss(tx, [why], subject=f"database/{when:%Y-%m-%dT%H:%M}")
    # The newest is kept, since a standby may lag by longer than the time between two checks.
    service.recent_commits.forget([*commits[:-1], *lost])


def _report_loss(tx: Transaction, why: Iterable[Message], subject: str, at: AnyTable | None = None) -> None:
    """Many may notice one loss. Only the first of them skips patrons' ids."""
    if not any(alarm.kind == "loss" for alarm in alarms.waiting(tx.conn)):
        lost_patrons.skip_after_failover(tx.conn)
    alarms.raise_alarm(tx, "loss", why, subject, at)


def _what_is_lost(table: AnyTable, version: int | None, round: int | None) -> Message:
    count = (version or 0) - table.version
    taps = lost_play_messages.TAPS(count=count) if count > 0 else lost_play_messages.SOME_TAPS()
    if round is None or round <= table.number:
        return taps
    return lost_play_messages.AND_ROUNDS(taps=taps, first=table.number, last=round - 1, count=round - table.number)
