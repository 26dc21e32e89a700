"""When wrong tries at one person's PIN, or at their password, lead to a lock-out.

Tries are counted together wherever they are made, so moving about gains nothing. A lock-out holds only where wrong
tries came from, so nobody can be locked out from afar. While it lasts, one wrong try anywhere else extends it to there.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil

from dealerassist.common.messages import Message, say_count

MAX_WRONG_TRIES = 5  # between one lock-out and the next
LOCK_MINUTES = (5, 30, 4 * 60, 24 * 60)  # the first lock-out, the second, and so on
SLIP_TIME = timedelta(minutes=1)
MAX_SLIPS_A_DAY = 4  # from one source


@dataclass(frozen=True, slots=True)
class Source:
    """Where a secret was typed."""

    address: str | None = None
    tablet: int | None = None
    guesser: int | None = None  # who was signed in there

    def __str__(self) -> str:
        return f"tablet {self.tablet}" if self.tablet else self.address or f"staff {self.guesser}"

    def overlaps(self, other: "Source") -> bool:
        """The same device, or the same person on any device."""
        return str(self) == str(other) or (self.guesser is not None and self.guesser == other.guesser)


@dataclass(frozen=True, slots=True)
class WrongTry:
    number: int
    source: Source
    at: datetime
    excused: bool  # as a slip of the owner's, which does not count
    lock_minutes: int  # of the lock-out that it started, or 0

    @property
    def locks_until(self) -> datetime:
        return self.at + timedelta(minutes=self.lock_minutes)


@dataclass(frozen=True, slots=True)
class LockOut:
    until: datetime
    sources: tuple[Source, ...]

    def holds_at(self, source: Source) -> bool:
        return any(source.overlaps(each) for each in self.sources)


def in_force(tries: Sequence[WrongTry], now: datetime) -> LockOut | None:
    """`tries` are oldest first, here and below."""
    counted = [each for each in tries if not each.excused]
    running = [place for place, each in enumerate(counted) if each.lock_minutes and each.locks_until > now]
    if not running:
        return None
    first_cause = max(0, running[0] - (MAX_WRONG_TRIES - 1))
    until = max(counted[place].locks_until for place in running)
    return LockOut(until, tuple(dict.fromkeys(each.source for each in counted[first_cause:])))


def lock_outs_so_far(tries: Sequence[WrongTry]) -> int:
    return sum(bool(each.lock_minutes) for each in tries)


def minutes_for_next(tries: Sequence[WrongTry]) -> int:
    """How long a lock-out one more wrong try starts; 0 if it starts none."""
    since_the_last = 0
    for each in tries:
        since_the_last = 0 if each.lock_minutes else since_the_last + (not each.excused)
    if since_the_last + 1 < MAX_WRONG_TRIES:
        return 0
    return LOCK_MINUTES[min(lock_outs_so_far(tries), len(LOCK_MINUTES) - 1)]


def slips(tries: Sequence[WrongTry], source: Source, now: datetime) -> list[WrongTry]:
    """The wrong tries that the right secret excuses: those made just before it, in the same place.

    Only a few a day, or a dealer could guess for free whenever a supervisor was about to sign.
    """
    today = [each for each in tries if each.source.overlaps(source) and now - each.at < timedelta(days=1)]
    allowed = max(0, MAX_SLIPS_A_DAY - sum(each.excused for each in today))
    just_now = [each for each in today if each.source == source and now - each.at < SLIP_TIME]
    return [each for each in just_now if not (each.excused or each.lock_minutes)][:allowed]


def length_in_words(minutes: int) -> Message:
    if minutes > 90:
        return say_count("{count} hour", "{count} hours", ceil(minutes / 60))
    return say_count("{count} minute", "{count} minutes", minutes)
