"""Noticing that the database has lost what it confirmed, as after a failover to a standby that lagged.

The database cannot know. But a tablet, a program or a server that was told of a commit can.
"""

from dealerassist.rules.refusal import Refusal
from dealerassist.service import alarms
from dealerassist.service.actors import Actor
from dealerassist.service.core import Service, Transaction
from dealerassist.store import tables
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
            refusal = check_client(tx, tables.load(tx.conn, table.id, lock=True), version, round)
        if refusal:
            raise refusal


def _what_is_lost(table: AnyTable, version: int | None, round: int | None) -> str:
    taps = max(0, (version or 0) - table.version)
    lost = "the last tap" if taps == 1 else f"the last {taps:,} taps" if taps else "the last taps"
    if round is None or round <= table.number:
        return f"{lost} at this table"
    closed = f"round {table.number}" if round == table.number + 1 else f"rounds {table.number} to {round - 1}"
    return f"{lost} at this table, with the close of {closed}"
