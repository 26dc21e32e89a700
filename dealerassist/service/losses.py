"""Noticing that the database has lost what it confirmed, as after a failover to a standby that lagged.

The database cannot know. But a tablet, a program or a server that was told of a commit can.
"""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from dealerassist.common.refusal import Refusal
from dealerassist.service import alarms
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


def _is_ahead(conn: Connection, actor: Actor, table: AnyTable, seen: ClientView) -> bool:
    if (seen.version or 0) > table.version or (seen.round or 0) > table.number:
        return True
    if seen.previous_key is None:
        return False
    return not is_stored(conn, actor, checked_key(seen.previous_key, "Previous-Idempotency-Key"))


def check_client(tx: Transaction, actor: Actor, table: AnyTable, seen: ClientView) -> Refusal | None:
    """If the client has seen more of this table than there is, log that and raise the alarm. The table is locked."""
    if not _is_ahead(tx.conn, actor, table, seen):
        return None
    what = _what_is_lost(table, seen.version, seen.round)
    lost = f"The server has lost {what}, and has gone back to round {table.number}."
    refusal = Refusal("records-lost", f"{lost} Pay nothing again. Leave the chips as they lie, and call the floor.")
    claimed = {name: value for name, value in (("version", seen.version), ("round", seen.round)) if value is not None}
    tx.refused("a later view of the table", {**claimed, "server_version": table.version}, refusal, table)
    why = (
        f"Table {table.id}: a device was shown play that the log no longer holds. {lost} "
        "Put that round right, and enter any others from paper."
    )
    alarms.raise_alarm(tx, "loss", why, subject=f"table {table.id}, round {table.number}", at=table)
    return refusal


def require_client_not_ahead(
    service: Service, conn: Connection, actor: Actor, table: AnyTable, seen: ClientView
) -> None:
    """For a client that is only looking."""
    if _is_ahead(conn, actor, table, seen):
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
            why = (
                f"The database has lost changes that it had confirmed, up to at least entry {lost[-1].seq:,} of "
                f"{when:%b %-d, %H:%M:%S}. Check each table, and repeat any bar, count or change of settings."
            )
            alarms.raise_alarm(
                tx, "loss", why, subject=f"the database, {when:%Y-%m-%d %H:%M}"
            )  # as every worker has it
    # The newest is kept, since a standby may lag by longer than the time between two checks.
    service.recent_commits.forget([*commits[:-1], *lost])


def _what_is_lost(table: AnyTable, version: int | None, round: int | None) -> str:
    taps = max(0, (version or 0) - table.version)
    lost = "the last tap" if taps == 1 else f"the last {taps:,} taps" if taps else "the last taps"
    if round is None or round <= table.number:
        return f"{lost} at this table"
    closed = f"round {table.number}" if round == table.number + 1 else f"rounds {table.number} to {round - 1}"
    return f"{lost} at this table, with the close of {closed}"
