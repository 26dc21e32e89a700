"""Seats whose player may not be dealt in, because the floor barred or linked them after they sat down.

A hand that is being dealt is played out. The next one does not begin until the seat is put right.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from dealerassist.common.messages import Message, say
from dealerassist.common.refusal import Refusal
from dealerassist.table.commands import Facts


@dataclass(frozen=True, slots=True)
class SeatAlerts:
    barred: tuple[int, ...] = ()
    doubled: tuple[tuple[int, ...], ...] = ()  # for each person who has more than one seat, those seats

    def marks(self, seat: int) -> tuple[Message, ...]:
        """For the tablet. Other players can see it, so it never says what kind of bar."""
        if seat in self.barred:
            return (say("BARRED"),)
        # Translators: this player has two seats.
        return (say("TWICE"),) if any(seat in seats for seats in self.doubled) else ()

    @property
    def key(self) -> str:
        """It changes when any mark does, and is empty if there is none."""
        doubled = (f"-twice{seat}" for seats in self.doubled for seat in seats)
        return "".join([*(f"-barred{seat}" for seat in self.barred), *doubled])

    def require_none(self, dealt_in: Collection[int]) -> None:
        """One person's two seats stop play even if one of them is idle, since it could be charged or take the bank."""
        for seat in self.barred:
            if seat in dealt_in:
                why = say("Seat {seat}: That patron is barred, and cannot be dealt in. Empty the seat.", seat=seat)
                raise Refusal("barred", why)
        if self.doubled:
            why = say(
                "One patron has {seats:seats}. Empty all but one, or have the floor undo the link.",
                seats=self.doubled[0],
            )
            raise Refusal("seat-taken", why)


def seat_alerts(seats: Mapping[int, int], facts: Callable[[int], Facts]) -> SeatAlerts:
    barred = []
    by_person: dict[int, list[int]] = {}
    for seat, patron in sorted(seats.items()):
        known = facts(patron)
        by_person.setdefault(known.same_as or patron, []).append(seat)
        if known.barred:
            barred.append(seat)
    return SeatAlerts(tuple(barred), tuple(tuple(held) for held in by_person.values() if len(held) > 1))
