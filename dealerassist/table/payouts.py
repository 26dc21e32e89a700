"""What the dealer is told to do with a wager: PAY, TAKE, PUSH or NO ACTION."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from dealerassist.common.money import dollars
from dealerassist.rules.banked.ruling import Settlement


def verdict_of(row: Mapping[str, Any]) -> str:
    """Of a settlement as a ruling writes it."""
    if row["cover"] == "none":
        return "NO ACTION"
    if row["outcome"] == "push":
        return "PUSH"
    return f"{'PAY' if row['outcome'] == 'win' else 'TAKE'} {dollars(abs(row['net']))}"


def verdict(row: Settlement) -> str:
    return verdict_of({"cover": row.cover, "outcome": row.outcome, "net": row.net})


def call(row: Settlement) -> str:
    return verdict(row) + (" (partial)" if row.cover == "partial" else "")


def place(seat: int, spot: int) -> str:
    return f"seat {seat}" if spot == 1 else f"seat {seat}, backline {spot - 1}"


def seats_in_words(seats: Iterable[int]) -> str:
    *most, last = map(str, seats)
    return f"seats {', '.join(most)} and {last}" if most else f"seat {last}"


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


Nets = dict[tuple[int, int], int]


def nets(rows: Iterable[Settlement]) -> Nets:
    found: Nets = {}
    for row in rows:
        found[row.seat, row.spot] = found.get((row.seat, row.spot), 0) + row.net
    return found


def changes(told: Iterable[tuple[int, int, int]], now: Nets) -> tuple[Change, ...]:
    was = {(seat, spot): net for seat, spot, net in told}
    return tuple(Change(*at, was.get(at, 0), now.get(at, 0)) for at in was | now if was.get(at, 0) != now.get(at, 0))
