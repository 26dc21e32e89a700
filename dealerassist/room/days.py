"""Gaming days and their shifts, by the room's own clock."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from dealerassist.room.settings import RoomSettings

CLOCK_TOLERANCE = timedelta(seconds=60)  # times that differ by less than this are taken to agree
_A_DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Day:
    date: date
    ends: datetime
    shifts: tuple[tuple[str, datetime], ...]  # each with its start, in order

    def shift_at(self, moment: datetime) -> str:
        """Before the first shift starts, the last one of the day before is still on."""
        return next((name for name, starts in reversed(self.shifts) if starts <= moment), self.shifts[-1][0])


def day_at(settings: RoomSettings, now: datetime, after: date | None = None) -> Day:
    """The gaming day that holds this moment. It has 23 or 25 hours when the clocks change."""

    def moment(day: date, clock: str) -> datetime:
        """In UTC, since times of one zone compare by the wall clock, which can show an hour twice."""
        on = day if clock >= settings.day_starts else day + _A_DAY
        return datetime.combine(on, time.fromisoformat(clock), settings.zone).astimezone(UTC)

    today = now.astimezone(settings.zone).date()
    today = today if moment(today, settings.day_starts) <= now else today - _A_DAY
    today = max(today, after + _A_DAY) if after else today  # a change of zone never opens a day twice
    shifts = sorted(((name, moment(today, starts)) for name, starts in settings.shifts), key=lambda shift: shift[1])
    return Day(today, moment(today + _A_DAY, settings.day_starts), tuple(shifts))
