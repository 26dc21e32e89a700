"""Rebuilding tables from the log, by applying its events and never by deciding again."""

from collections.abc import Iterable
from itertools import groupby

from dealerassist.audit.entry import Entry
from dealerassist.table.apply import advance
from dealerassist.table.events import TableAdded
from dealerassist.table.state import Table


def rebuild_tables(entries: Iterable[Entry]) -> dict[str, Table]:
    tables: dict[str, Table] = {}
    for (table, version), command in groupby(entries, lambda entry: (entry.table, entry.version)):
        if table is None or version is None:
            continue
        events = [entry.event for entry in command]
        if isinstance(events[0], TableAdded):
            tables[table] = Table(table, events[0].rules)
        tables[table] = advance(tables[table], events)
    return tables
