"""A temporary room, made from an excerpt of a log, so that the reports can be run on the excerpt alone."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import groupby

import orjson
from sqlalchemy import Connection, select

from dealerassist.audit.entry import Entry, read_entry
from dealerassist.audit.notes import Note
from dealerassist.audit.replay.earlier_entries import SET_RULES
from dealerassist.room.events import DayOpened, TableDayOpened
from dealerassist.store import log, notes, search, terms
from dealerassist.store.log_lines import ENTRIES
from dealerassist.store.models import Credential, core
from dealerassist.store.paging import ROWS_A_PAGE, pages
from dealerassist.store.projections import DAY, DAYS, ROUNDS, STAFF, project
from dealerassist.table.any_table import AnyTable, new_table
from dealerassist.table.apply import apply_to_base
from dealerassist.table.base import Dealer
from dealerassist.table.chips.events import ChipsEvent
from dealerassist.table.event import Event
from dealerassist.table.events import RulesChanged, TableAdded


class ExcerptRoom:
    def __init__(self, conn: Connection) -> None:
        """`conn` is of an empty database that has the schema."""
        self._conn = conn
        self._unsaved: list[dict[str, object]] = []
        self._tables: dict[str, AnyTable] = {}

    def add(self, line: bytes, its_notes: dict[str, Note]) -> None:
        entry = orjson.loads(line)
        filed = {"seq": entry["seq"], "type": entry["type"], "table_id": entry["table"], "round_no": entry["round"]}
        self._unsaved.append(filed | {"line": line, "hashes": b""})
        notes.save(self._conn, entry["seq"], its_notes)
        if len(self._unsaved) == ROWS_A_PAGE:
            self._save()

    def _save(self) -> None:
        if self._unsaved:
            self._conn.execute(ENTRIES.insert(), self._unsaved)
        self._unsaved = []

    def derive(self, size: int) -> None:
        """Fill the derived tables, once every entry has been added. `size` is that of the whole log."""
        conn = self._conn
        self._save()
        conn.execute(log.HEAD.insert().values(id=1, size=size, edge=b"", at=""))
        conn.execute(terms.MARK.insert().values(id=1, size=size))
        self._add_a_day_for_earlier_entries()
        for (name, version), same_command in groupby(self._entries(size), lambda e: (e.table, e.version)):
            steps = [(entry, entry.event) for entry in same_command]
            after = self._advance(name, version, [event for _, event in steps]) if name and version else None
            for entry, event in steps:
                self._note_dealers(event)
                project(conn, entry, event, after)
        conn.execute(ROUNDS.update().values(state=None))  # which is not whole, so no report may read it
        for staff in conn.scalars(select(STAFF.c.id)).all():  # no log says where a secret came from
            conn.execute(core(Credential).insert().values(staff_id=staff, pin_origin="own", password_origin="own"))

    def _entries(self, size: int) -> Iterator[Entry]:
        """They are put in the search index on the way."""
        in_order = select(ENTRIES.c.seq, ENTRIES.c.line)
        entries = (read_entry(line) for page in pages(self._conn, in_order, ENTRIES.c.seq, 0, size) for _, line in page)
        for span, of_the_span in groupby(entries, lambda entry: entry.seq // terms.SPAN):
            additions = terms.Additions(span)
            for entry in of_the_span:
                additions.add(entry.seq, search.terms_of(entry))
                yield entry
            terms.save(self._conn, additions.rows(self._conn))

    def _first(self, *types: str, **filters: str) -> Event:
        query = select(ENTRIES.c.line).filter_by(**filters).where(ENTRIES.c.type.in_(types))
        return read_entry(self._conn.execute(query.order_by(ENTRIES.c.seq).limit(1)).scalar_one()).event

    def _add_a_day_for_earlier_entries(self) -> None:
        """Their own days are withheld, so they are filed under one that no report asks for."""
        opened = self._first(DayOpened.type)
        assert isinstance(opened, DayOpened)
        day = DAY.dump_json(replace(opened.day, date=date.min))
        self._conn.execute(DAYS.insert().values(date=str(date.min), seq=-1, day=day, opened=-1))

    def _table(self, name: str) -> AnyTable:
        if name not in self._tables:
            rules_set = self._first(*SET_RULES, table_id=name)
            assert isinstance(rules_set, TableAdded | RulesChanged)
            self._tables[name] = new_table(name, rules_set.rules)
        return self._tables[name]

    def _advance(self, name: str, version: int, events: list[Event]) -> AnyTable:
        """An excerpt cannot give a table's whole state. It gives the dealer and the boxes, which `project` needs."""
        table = replace(self._table(name), version=version - 1)
        for event in events:
            if not isinstance(event, ChipsEvent):
                table = apply_to_base(table, event)
        self._tables[name] = table
        return table

    def _note_dealers(self, event: Event) -> None:
        if isinstance(event, DayOpened | TableDayOpened):
            for snapshot in event.snapshots:
                dealer = Dealer(snapshot.dealer, tablet=None) if snapshot.dealer else None
                self._tables[snapshot.id] = replace(self._table(snapshot.id), dealer=dealer)
