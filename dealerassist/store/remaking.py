"""Remaking the derived tables from the log, by applying its events and never by deciding again."""

from collections.abc import Iterable

from sqlalchemy import Connection, select

from dealerassist.audit.entry import Entry
from dealerassist.store import table_state, terms
from dealerassist.store.models import DERIVED, core
from dealerassist.store.projections import project
from dealerassist.store.table_state import TABLES
from dealerassist.table.any_table import AnyTable, advance, new_table
from dealerassist.table.events import TableAdded


class Remaker:
    """Brings a database's derived tables forward from where they stand, an entry at a time."""

    def __init__(self, conn: Connection) -> None:
        self._conn = conn
        self._tables = {row.id: table_state.read(row.state) for row in conn.execute(select(TABLES))}
        self._unsaved: dict[str, str] = {}  # the time of each such table's last command
        self._command: list[Entry] = []  # its entries so far

    def add(self, entry: Entry) -> None:
        if self._command:
            last = self._command[-1]
            if (entry.seq - 1, entry.table, entry.version) != (last.seq, last.table, last.version):
                self.end_command()
        if entry.table is None or entry.version is None:
            project(self._conn, entry, entry.event, None)
        else:
            self._command.append(entry)

    def end_command(self) -> None:
        """A command's entries are projected together, since each needs the table as the whole command left it."""
        if not self._command:
            return
        entries, self._command = self._command, []
        name, events = str(entries[0].table), [entry.event for entry in entries]
        after = self._tables[name] = advance(self._before(name, events[0]), events)
        self._unsaved[name] = entries[0].at
        for entry, event in zip(entries, events, strict=True):
            project(self._conn, entry, event, after)

    def _before(self, name: str, first: object) -> AnyTable:
        if not isinstance(first, TableAdded):
            return self._tables[name]
        table = new_table(name, first.rules)
        table_state.add(self._conn, table)
        return table

    def save(self) -> None:
        """At the end of a command. The derived tables are then up to date."""
        self.end_command()
        for name, at in self._unsaved.items():
            table_state.save(self._conn, [self._tables[name]], at)
        self._unsaved.clear()


def remake(conn: Connection, entries: Iterable[Entry]) -> None:
    """In place, and in this process. The search index is left empty, to catch up."""
    for model in DERIVED:
        conn.execute(core(model).delete())
    conn.execute(terms.TERMS.delete())
    conn.execute(terms.MARK.update().values(size=0))
    bring_forward(conn, entries)


def bring_forward(conn: Connection, entries: Iterable[Entry]) -> None:
    """By entries that are in the log, but not yet in the derived tables."""
    remaker = Remaker(conn)
    for entry in entries:
        remaker.add(entry)
    remaker.save()
