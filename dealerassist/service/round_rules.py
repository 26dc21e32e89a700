"""The rules that a round was dealt by, however often its table's have changed since."""

from sqlalchemy import Connection

from dealerassist.store import log, search
from dealerassist.table.any_table import AnyTable
from dealerassist.table.closing import RoundClosed
from dealerassist.table.events import AnyRules, RulesChanged, TableAdded

MAX_RULES_VERSIONS = 500  # how far back from a round's close its rules are looked for


def rules_of_round(conn: Connection, table: AnyTable, closed_by: int | None) -> AnyRules | None:
    """`closed_by` is the `seq` of the entry that closed the round, or none for the round that is open."""
    if closed_by is None:
        return table.rules
    closing = log.entries(conn, closed_by - 1, 1)[0].event
    assert isinstance(closing, RoundClosed)
    if closing.rules_version == table.rules.version:
        return table.rules
    wanted = [[f"t{table.id}"], [f"k{TableAdded.type}", f"k{RulesChanged.type}"]]
    for entry in search.find(conn, wanted, 0, closed_by, MAX_RULES_VERSIONS):
        event = entry.event
        if isinstance(event, TableAdded | RulesChanged) and event.rules.version == closing.rules_version:
            return event.rules
    return None
