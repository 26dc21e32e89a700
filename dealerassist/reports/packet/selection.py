"""Which entries a packet holds: all those of its tables in its days, and what those and its reports rest on."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby

from sqlalchemy import Connection, Select, func, select

from dealerassist.audit.entry import Entry, read_entry
from dealerassist.audit.entry_types import EVENT_TYPES
from dealerassist.audit.replay.earlier_entries import PUT_RIGHT
from dealerassist.audit.upcast import OPEN_A_DAY
from dealerassist.reports import evidence, later_box_entries
from dealerassist.reports.packet.other_days import TableDays
from dealerassist.reports.report import ReportSource, Scope
from dealerassist.room import events as room
from dealerassist.room.entry_subjects import EXPORTS, OPENINGS, REFILINGS
from dealerassist.room.round_events import DisputeRecorded
from dealerassist.service import earlier_entries, roster
from dealerassist.store import copying, log, log_lines, search, table_state
from dealerassist.store.boxes import BOXES, same_box
from dealerassist.store.projections import COUNTS, DAYS, ROUNDS, SIGN_OFFS

_EVERY_ONE = 2**31 - 1  # as the limit of a search for a rare type of entry


@dataclass
class Selection:
    conn: Connection
    tables: tuple[str, ...]  # none for the whole room
    first: int
    stop: int  # after the opening of the next day, if there is one
    others: set[int] = field(default_factory=set)  # the entries that are held besides
    staff: set[int] = field(default_factory=set)  # whoever the entries name

    def of_the_days(self) -> Iterator[tuple[int, bytes]]:
        of_the_days = partial(log_lines.between, self.conn, self.first, self.stop)
        if self.tables:
            return heapq.merge(of_the_days(tables=self.tables), of_the_days(types=[OPENINGS]))
        return of_the_days(types=EVENT_TYPES.keys() - {EXPORTS})

    def of_other_days(self) -> Iterator[tuple[int, bytes]]:
        return ((seq, log_lines.one(self.conn, seq)) for seq in sorted(self.others))

    def lines(self) -> Iterator[tuple[int, bytes]]:
        """Each once, in the log's order."""
        merged = heapq.merge(self.of_the_days(), self.of_other_days(), key=lambda each: each[0])
        return (next(same) for _, same in groupby(merged, key=lambda each: each[0]))


def choose(source: ReportSource) -> Selection:
    conn, scope = source.conn, source.scope
    first, next_opening = evidence.span(source)
    chosen = Selection(conn, scope.tables, first, min(evidence.end_of_opening(conn, next_opening), source.size))
    names = scope.tables or [table.id for table in table_state.load_all(conn, with_retired=True)]
    tables = {name: TableDays(source, name, first, chosen.stop) for name in names}
    for _, line in chosen.of_the_days():
        entry = read_entry(line)
        if entry.table:
            tables[entry.table].follow(entry)
        elif entry.type in OPEN_A_DAY:
            for snapshot in (each for each in entry.data["tables"] if each["id"] in tables):
                tables[snapshot["id"]].follow_snapshot(snapshot)
        chosen.staff.update(_staff_in(entry) if entry.table and scope.tables else ())
    for table in tables.values():
        chosen.others.update(table.needed())

    chosen.others.update(conn.scalars(_sign_offs(scope)))
    chosen.others.update(seq for seq in changes_since(conn, scope) if seq < source.size)
    chosen.others.update(entry.seq for entry in _every(source, [REFILINGS], first))
    chosen.others.update(entry.seq for entry in _every(source, [room.RoomOpened.type, room.RoomChanged.type]))

    if read_entry(log_lines.one(conn, first)).v == 1:  # show that these days came before format 2
        chosen.others.update([entry.seq for entry in _every(source, [OPENINGS], first) if entry.v > 1][-1:])

    if scope.tables:
        chosen.staff.update(person for _, line in chosen.of_other_days() for person in _staff_in(read_entry(line)))
    else:
        chosen.staff.update(person.id for person in roster.everyone(conn))
    records = _every(source, [room.StaffAdded.type, room.StaffChanged.type])
    chosen.others.update(entry.seq for entry in records if entry.data["staff"]["id"] in chosen.staff)
    return chosen


def changes_since(conn: Connection, scope: Scope) -> tuple[int, ...]:
    """The corrections, settlements, disputes, counts, buy-ins and sign-offs of the scope's days, made after them.

    The request's own entry lists them, so that none can be taken out of its packet afterwards.
    """
    days = str(scope.first), str(scope.last)
    next_day = conn.scalar(select(func.min(DAYS.c.seq)).where(DAYS.c.date > str(scope.last)))
    if next_day is None:
        return ()
    rounds = select(ROUNDS.c.table_id, ROUNDS.c.number).where(ROUNDS.c.day.between(*days))
    counts = select(COUNTS.c.seq).join_from(BOXES, COUNTS, same_box(COUNTS)).where(BOXES.c.day.between(*days))
    if scope.tables:
        rounds = rounds.where(ROUNDS.c.table_id.in_(scope.tables))
        counts = counts.where(BOXES.c.table_id.in_(scope.tables))
    found = [seq for query in (counts, _sign_offs(scope)) for seq in conn.scalars(query)]
    for table, number in conn.execute(rounds.where(ROUNDS.c.latest != ROUNDS.c.seq)).all():
        found += [entry.seq for entry in earlier_entries.of_round(conn, table, number, PUT_RIGHT)]
    found += _disputes(conn, rounds, next_day)
    found += later_box_entries.of_buy_ins(conn, scope, next_day) + later_box_entries.of_trays(conn, scope, next_day)
    return tuple(sorted(seq for seq in found if seq >= next_day))


def _disputes(conn: Connection, rounds: Select[str, int], since: int) -> Iterator[int]:
    """Of these rounds. The index is asked for them by table and number, so no other round's dispute is read."""
    size = log.head(conn).size
    for table in conn.scalars(rounds.with_only_columns(ROUNDS.c.table_id).distinct()).all():
        numbers = conn.scalars(rounds.with_only_columns(ROUNDS.c.number).where(ROUNDS.c.table_id == table)).all()
        for some in copying.in_batches(numbers):
            wanted = [[f"k{DisputeRecorded.type}"], [f"t{table}"], [f"r{number}" for number in some]]
            yield from (entry.seq for entry in search.find(conn, wanted, since, size, _EVERY_ONE))


def _sign_offs(scope: Scope) -> Select[int]:
    return select(SIGN_OFFS.c.seq).where(SIGN_OFFS.c.first <= str(scope.last), SIGN_OFFS.c.last >= str(scope.first))


def _every(source: ReportSource, types: Iterable[str], start: int = 0) -> list[Entry]:
    return search.find(source.conn, [[f"k{each}" for each in types]], start, source.size, _EVERY_ONE)


def _staff_in(entry: Entry) -> list[int]:
    """Of a table's entry or a sign-off. Whoever set the room up is not thereby part of a table's day."""
    if entry.type in (room.RoomOpened.type, room.RoomChanged.type, REFILINGS):
        return []
    return [int(term[1:]) for term in search.terms_of(entry) if term.startswith("s")]
