"""What the dealer is told to do with a wager: PAY, TAKE, PUSH or NO ACTION."""

from collections.abc import Iterable
from dataclasses import dataclass

from dealerassist.common.messages import STYLES
from dealerassist.common.money import dollars
from dealerassist.rules.banked.answer import Nets, Settlement


def verdict(row: Settlement) -> str:
    if row.cover == "none":
        return "NO ACTION"
    if row.outcome == "push":
        return "PUSH"
    return f"{'PAY' if row.outcome == 'win' else 'TAKE'} {dollars(abs(row.net))}"


def call(row: Settlement) -> str:
    return verdict(row) + (" (partial)" if row.cover == "partial" else "")


def place(seat: int, spot: int) -> str:
    return f"seat {seat}" if spot == 1 else f"seat {seat}, backline {spot - 1}"


def seats_in_words(seats: Iterable[int]) -> str:
    *most, last = map(str, seats)
    return f"seats {', '.join(most)} and {last}" if most else f"seat {last}"


STYLES.update(seats=seats_in_words, place=lambda seat_and_spot: place(*seat_and_spot))


def payment(net: int) -> str:
    return f"{'PAY' if net > 0 else 'TAKE'} {dollars(abs(net))}" if net else "nothing"


@dataclass(frozen=True, slots=True)
class Change:
    """A spot whose money is no longer what the dealer was told."""

    seat: int
    spot: int
    was: int
    now: int

    @property
    def put_right(self) -> str:
        """What to do if the chips have already moved."""
        more = self.now - self.was
        if self.was and not self.now:
            return f"{'GIVE' if more > 0 else 'TAKE'} BACK {dollars(abs(more))}"
        return payment(more)

    def __str__(self) -> str:
        return f"{place(self.seat, self.spot)} was {payment(self.was)}, and is now {payment(self.now)}"


def changes(announced: Iterable[tuple[int, int, int]], now: Nets) -> tuple[Change, ...]:
    was = {(seat, spot): net for seat, spot, net in announced}
    return tuple(Change(*at, was.get(at, 0), now.get(at, 0)) for at in was | now if was.get(at, 0) != now.get(at, 0))
