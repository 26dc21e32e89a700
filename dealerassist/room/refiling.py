"""Filing entries under their true gaming days and shifts, after a wrong clock has opened false ones."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from dealerassist.room.days import Day, day_at
from dealerassist.room.settings import RoomSettings


@dataclass(frozen=True, slots=True)
class Stamped:
    """As much of an entry as filing it needs."""

    seq: int
    at: datetime
    opens_day: bool = False


@dataclass(frozen=True, slots=True)
class RefiledDay:
    day: Day
    first: int  # its first entry
    opened: int  # the latest `day.opened` entry by then, where a replay of the day starts


@dataclass(frozen=True, slots=True)
class Stretch:
    """The entries from `first` up to the next stretch are of this day and shift."""

    first: int
    day: date
    shift: str


@dataclass(frozen=True, slots=True)
class Filing:
    days: tuple[RefiledDay, ...]
    stretches: tuple[Stretch, ...]
    latest_stamp: datetime
    last_day: Day


def true_times(entries: Callable[[], Iterable[Stamped]], now: datetime) -> Iterator[tuple[Stamped, datetime]]:
    """Each entry, with when it really happened as far as can be told. `entries` is read twice.

    A time that is still to come is false. A run of such entries is taken to have ended just before the entry that
    follows it, or now, which gives how fast the clock was.
    """
    runs: list[tuple[Stamped, datetime]] = []  # the last entry of each run, and when it really was
    last_false = None
    for entry in entries():
        if entry.at > now:
            last_false = entry
        elif last_false:
            runs.append((last_false, entry.at))
            last_false = None
    if last_false:
        runs.append((last_false, now))

    run = 0
    for entry in entries():
        if entry.at > now:
            last, ended = runs[run]
            yield entry, ended - max(last.at - entry.at, timedelta())
            if entry.seq == last.seq:
                run += 1
        else:
            yield entry, entry.at


def refile(
    settings: RoomSettings,
    entries: Iterable[tuple[Stamped, datetime]],
    day: Day | None,
    opened: int,
    start: datetime | None,
) -> Filing:
    """`day` was open before these entries, if any was; `opened` and `start` are its opening entry and the time then.

    An entry whose time goes back stays with the one before it.
    """
    days: list[RefiledDay] = []
    stretches: list[Stretch] = []
    moment = latest_stamp = start or datetime.min.replace(tzinfo=UTC)
    for entry, true_time in entries:
        moment, latest_stamp = max(moment, true_time), max(latest_stamp, entry.at)
        if entry.opens_day:
            opened = entry.seq
        if day is None or moment >= day.ends:
            day = day_at(settings, moment, day.date if day else None)
            days.append(RefiledDay(day, entry.seq, opened))
        shift = day.shift_at(moment)
        if not stretches or (stretches[-1].day, stretches[-1].shift) != (day.date, shift):
            stretches.append(Stretch(entry.seq, day.date, shift))
    assert day
    return Filing(tuple(days), tuple(stretches), latest_stamp, day)
