"""Who was seated at which table in one gaming day, and from when until when."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import select

from dealerassist.audit.entry import Entry, read_entry
from dealerassist.reports.report import ReportSource
from dealerassist.room.day_snapshot import AnySnapshot
from dealerassist.room.days import CLOCK_TOLERANCE, Day, day_at
from dealerassist.room.events import DayOpened, TableDayOpened
from dealerassist.store import log_lines
from dealerassist.store.projections import DAY, DAYS
from dealerassist.table.events import PlayerLeft, PlayerSat, Undone
from dealerassist.table.floor_events import TableClosed

_TYPES = [each.type for each in (DayOpened, TableDayOpened, PlayerSat, PlayerLeft, Undone, TableClosed)]


@dataclass(slots=True)
class Sitting:
    """A move to another seat does not end one. The end of the gaming day does."""

    table: str
    person: int
    sat: datetime | None  # none if a wrong clock stamped either end of it
    first_round: int
    left: datetime | None = None  # none if they were still seated as the day ended, or are now
    last_round: int | None = None


class _Seats:
    """Follows the day's entries. `person_of` gives one id for all those that are linked."""

    def __init__(self, person_of: Callable[[int], int], undone: set[tuple[str | None, int]]) -> None:
        self.sittings: list[Sitting] = []
        self._person_of, self._undone = person_of, undone
        self._seated: dict[str, dict[int, Sitting]] = {}  # by table, and by the id that the log has

    def follow(self, entry: Entry, at: datetime | None) -> None:
        if entry.type in (DayOpened.type, TableDayOpened.type):
            opening = entry.event
            assert isinstance(opening, DayOpened | TableDayOpened)
            for snapshot in opening.snapshots:
                if snapshot.id not in self._seated:
                    self._start_from(snapshot, at)
        elif entry.table and entry.round and entry.version:
            self._step(entry.table, entry.round, entry.version, entry.type, entry.data.get("patron"), at)

    def _start_from(self, snapshot: AnySnapshot, at: datetime | None) -> None:
        """The last taps of the day before can still be undone in this one."""
        self._seated[snapshot.id] = {}
        for patron in snapshot.before_undoable.seats.values():
            self._sit(snapshot.id, snapshot.round, patron, at)
        for each in snapshot.undoable:
            self._step(snapshot.id, snapshot.round, each.version, each.type, each.data.get("patron"), at)

    def _step(self, table: str, round: int, version: int, kind: str, patron: int | None, at: datetime | None) -> None:
        if (table, version) in self._undone:
            return
        if kind == PlayerSat.type and patron:
            self._sit(table, round, patron, at)
        elif kind == PlayerLeft.type and patron:
            self._leave(table, round, patron, at)
        elif kind == TableClosed.type:
            for each in [*self._seated.get(table, {})]:
                self._leave(table, round, each, at)

    def _sit(self, table: str, round: int, patron: int, at: datetime | None) -> None:
        """Someone who has two seats, under two ids, has one sitting."""
        seated, person = self._seated.setdefault(table, {}), self._person_of(patron)
        sitting = next((each for each in seated.values() if each.person == person), None)
        if sitting is None:
            self.sittings.append(sitting := Sitting(table, person, at, round))
        seated[patron] = sitting

    def _leave(self, table: str, round: int, patron: int, at: datetime | None) -> None:
        seated = self._seated.get(table, {})
        sitting = seated.pop(patron, None)
        if sitting and not any(each is sitting for each in seated.values()):
            sitting.last_round = round
            if at and sitting.sat:
                sitting.left = max(at, sitting.sat)
            else:
                sitting.sat = None


def sittings_of(
    source: ReportSource, day: Day, first: int, stop: int, person_of: Callable[[int], int]
) -> list[Sitting]:
    """In the order that they began. The day's entries are those from `first` up to `stop`."""
    entries = [*_entries(source, day, stop)]
    seats = _Seats(person_of, {(each.table, each.data["version"]) for each in entries if each.type == Undone.type})
    began = start_of(source, day)
    for entry in entries:
        if entry.seq < first or entry.type in (DayOpened.type, TableDayOpened.type):
            seats.follow(entry, began)
        elif began - CLOCK_TOLERANCE <= entry.time <= day.ends + CLOCK_TOLERANCE:
            seats.follow(entry, entry.time)
        else:
            seats.follow(entry, None)
    return [each for each in seats.sittings if each.table in (source.scope.tables or [each.table])]


def start_of(source: ReportSource, day: Day) -> datetime:
    """Its opening is logged only when something next happens, so that entry's time may be later."""
    ended = source.conn.scalar(select(DAYS.c.day).filter_by(date=str(day.date - timedelta(days=1))))
    if ended:
        return DAY.validate_json(ended).ends
    in_the_day_before = day.ends - timedelta(hours=36)
    return day_at(source.room, in_the_day_before).ends


def _entries(source: ReportSource, day: Day, stop: int) -> Iterator[Entry]:
    """From the last opening, which is an earlier day's if the days were refiled."""
    opened = source.conn.execute(select(DAYS.c.opened).filter_by(date=str(day.date))).scalar_one()
    return (read_entry(line) for _, line in log_lines.between(source.conn, opened, stop, _TYPES))
