"""Noticing that the database has lost what it confirmed, as after a failover to a standby that lagged.

The database cannot know. But a tablet, a program or a server that was told of a commit can.
"""

from datetime import datetime

from dealerassist.common.refusal import Refusal
from dealerassist.service import alarms
from dealerassist.service.auth.actors import Actor
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import log, table_state
from dealerassist.store.projections import room_settings
from dealerassist.table.any_table import AnyTable


def _is_ahead(table: AnyTable, version: int | None, round: int | None) -> bool:
    return (version or 0) > table.version or (round or 0) > table.number


def check_client(tx: Transaction, table: AnyTable, version: int | None, round: int | None) -> Refusal | None:
    """If the client has seen more of this table than there is, log that and raise the alarm. The table is locked."""
    if not _is_ahead(table, version, round):
        return None
    lost = _what_is_lost(table, version, round)
    refusal = Refusal(
        "records-lost",
        f"The server has lost {lost}. It has gone back to round {table.number}. "
        "Pay nothing again. Leave the chips as they lie, and call the floor.",
    )
    seen = {name: value for name, value in (("version", version), ("round", round)) if value is not None}
    tx.refused("a later view of the table", {**seen, "server_version": table.version}, refusal, table)
    why = (
        f"Table {table.id}: a device was shown play that the log no longer holds. The server has lost {lost}, and has "
        f"gone back to round {table.number}. Put that round right, and enter any others from paper."
    )
    alarms.raise_alarm(tx, "loss", why, subject=f"table {table.id}", at=table)
    return refusal


def require_client_not_ahead(
    service: Service, actor: Actor, table: AnyTable, version: int | None, round: int | None
) -> None:
    """For a client that is only looking."""
    if _is_ahead(table, version, round):
        with service.transaction(actor, "deal") as tx:
            refusal = check_client(tx, table_state.load(tx.conn, table.id, lock=True), version, round)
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
            alarms.raise_alarm(tx, "loss", why, subject="the database")
    # The newest is kept, since a standby may lag by longer than the time between two checks.
    service.recent_commits.forget([*commits[:-1], *lost])


def _what_is_lost(table: AnyTable, version: int | None, round: int | None) -> str:
    taps = max(0, (version or 0) - table.version)
    lost = "the last tap" if taps == 1 else f"the last {taps:,} taps" if taps else "the last taps"
    if round is None or round <= table.number:
        return f"{lost} at this table"
    closed = f"round {table.number}" if round == table.number + 1 else f"rounds {table.number} to {round - 1}"
    return f"{lost} at this table, with the close of {closed}"
