"""What a report is: its columns, what it covers, and the point of the log that it is taken from."""

from collections.abc import Callable, Collection, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal

from sqlalchemy import Connection, Select, select

from dealerassist.audit.checkpoint import Checkpoint
from dealerassist.audit.entry import Entry, read_entry
from dealerassist.room.days import Day
from dealerassist.room.settings import RoomSettings
from dealerassist.service import queries
from dealerassist.store import log, log_lines, notes, partial_room
from dealerassist.store.projections import DAY, DAYS, ROUNDS, SIGN_OFFS, room_settings
from dealerassist.table.event import Names

Kind = Literal["text", "number", "money", "percent", "time", "day"]
Row = Sequence[Any]


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    kind: Kind
    means: str
    totalled: bool = False
    width: int = 10  # on paper, against the others


@dataclass(frozen=True, slots=True)
class Scope:
    first: date
    last: date
    shift: str | None = None
    tables: tuple[str, ...] = ()
    dealer: int | None = None
    patrons: tuple[int, ...] = ()  # one person's ids
    kinds: tuple[str, ...] = ()  # of exception
    company: str | None = None  # a third party's


@dataclass
class ReportSource:
    """One snapshot of the room, and a scope within it."""

    conn: Connection
    room: RoomSettings
    scope: Scope
    names: Names
    size: int
    checkpoint: Checkpoint | None
    earlier: Checkpoint | None = None  # the last that there was before
    with_notes: bool = True  # whether what people typed is given
    days: list[tuple[Day, int, int]] = field(init=False)  # each with its first entry, and the one after its last

    def __post_init__(self) -> None:
        partial_room.require_whole(self.conn)
        opened = select(DAYS).where(DAYS.c.date >= str(self.scope.first), DAYS.c.seq < self.size)
        opened = opened.order_by(DAYS.c.date)
        rows = self.conn.execute(opened.where(DAYS.c.date <= str(self.scope.last))).all()
        following = select(DAYS.c.seq).where(DAYS.c.date > str(self.scope.last), DAYS.c.seq < self.size)
        end = self.conn.scalar(following.order_by(DAYS.c.date).limit(1))
        stops = [*(row.seq for row in rows[1:]), self.size if end is None else end]
        self.days = [(DAY.validate_json(row.day), row.seq, stop) for row, stop in zip(rows, stops, strict=False)]

    def since(self, seq: int) -> "ReportSource":
        """With only the entries from this one on."""
        later = copy(self)
        later.days = [(day, max(start, seq), stop) for day, start, stop in self.days if stop > seq]
        return later

    def local(self, at: str | None) -> datetime | None:
        return datetime.fromisoformat(at).astimezone(self.room.zone) if at else None

    def staff(self, staff: int | None) -> str:
        return self.names.staff(staff) if staff else ""

    def patron(self, patron: int | None) -> str:
        return self.names.patron(patron) if patron else ""

    def words(self, entry: Entry) -> str:
        return (notes.attach(self.conn, entry) if self.with_notes else entry).event.words(self.names)

    def rounds(self, *columns: Any) -> Select[Any]:
        scope = self.scope
        query = select(*columns).where(ROUNDS.c.day.between(str(scope.first), str(scope.last)))
        query = query.where(ROUNDS.c.shift == scope.shift) if scope.shift else query
        query = query.where(ROUNDS.c.table_id.in_(scope.tables)) if scope.tables else query
        query = query.where(ROUNDS.c.dealer_id == scope.dealer) if scope.dealer else query
        return query.order_by(ROUNDS.c.day, ROUNDS.c.seq).execution_options(yield_per=200)

    def sign_offs(self, report: str) -> Select[Any]:
        """Those that cover any day of the scope, oldest first."""
        overlapping = (SIGN_OFFS.c.first <= str(self.scope.last)) & (SIGN_OFFS.c.last >= str(self.scope.first))
        return select(SIGN_OFFS).filter_by(report=report).where(overlapping).order_by(SIGN_OFFS.c.seq)

    def entries(self, types: Collection[str]) -> Iterator[tuple[Day, Entry]]:
        """Of the scope's days and tables. `covers` says which are of its shift and dealer too."""
        for day, start, stop in self.days:
            for _, line in log_lines.between(self.conn, start, stop, types, self.scope.tables):
                yield day, read_entry(line)

    def covers(self, day: Day, entry: Entry, *others: int | None) -> bool:
        """`others` are the staff, besides whoever made it, in whose report it belongs."""
        return self.scope.dealer in (None, entry.by, *others) and self.scope.shift in (None, day.shift_at(entry.time))


def current_source(conn: Connection, scope: Scope) -> ReportSource:
    """For looking at the room now, where nothing is exported and so no checkpoint is needed."""
    return ReportSource(conn, room_settings(conn), scope, queries.names(conn), log.head(conn).size, checkpoint=None)


@dataclass(frozen=True, slots=True)
class Report:
    title: str
    about: str
    columns: tuple[Column, ...]
    rows: Callable[[ReportSource], Iterator[Row]]


DAY_COLUMN = Column("Day", "day", "The gaming day.", width=11)
SHIFT = Column("Shift", "text", "The shift.")
TABLE = Column("Table", "text", "The table.", width=6)
ROUND = Column(
    "Round", "number", "The table's round, or a paper round's sheet. CSV and JSON add 900,000,000 to a sheet's number."
)
ENTRY = Column("Entry", "number", "The entry of the log that this row comes from.", width=9)
TIME = Column("Time", "time", "When, in the room's time zone.", width=22)
