"""The rules that a round was dealt by, however often its table's have changed since."""

from sqlalchemy import Connection

from dealerassist.service import earlier_entries
from dealerassist.store import log
from dealerassist.table.any_table import AnyTable
from dealerassist.table.events import AnyRules, RulesChanged, TableAdded


def rules_of_round(conn: Connection, table: AnyTable, closed_by: int | None) -> AnyRules | None:
    """`closed_by` is the `seq` of the entry that closed the round, or none for the round that is open."""
    if closed_by is None:
        return table.rules
    closing = log.entry_at(conn, closed_by)
    if closing.data["rules_version"] == table.rules.version:
        return table.rules
    found = earlier_entries.rules_of(conn, closing)
    event = found.event if found else None
    return event.rules if isinstance(event, TableAdded | RulesChanged) else None
