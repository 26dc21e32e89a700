"""Who pays how much of a round's collection."""

from collections import Counter
from dataclasses import dataclass

from dealerassist.rules.banked.house import houses_wager
from dealerassist.rules.banked.request import Request


@dataclass(frozen=True, slots=True)
class Collection:
    wagers: tuple[tuple[int, int, int], ...]  # each base wager's seat, spot and fee
    each_bank: int
    banks_paying: int
    free_banks: tuple[int, ...]

    @property
    def spots(self) -> dict[tuple[int, int], int]:
        """By seat and spot. One that is on both sides of a coup pays for each."""
        found: dict[tuple[int, int], int] = {}
        for seat, spot, fee in self.wagers:
            found[seat, spot] = found.get((seat, spot), 0) + fee
        return found

    @property
    def banks(self) -> int:
        return self.each_bank * self.banks_paying

    @property
    def rates(self) -> tuple[tuple[int, int], ...]:
        """Each fee, and how many pay it."""
        counts = Counter(fee for _, _, fee in self.wagers)
        if self.banks_paying > 0:
            counts[self.each_bank] += self.banks_paying
        return tuple(sorted((fee, count) for fee, count in counts.items() if fee))

    @property
    def players(self) -> int:
        return sum(fee for _, _, fee in self.wagers)

    @property
    def total(self) -> int:
        return self.players + self.banks


def collection(request: Request) -> Collection:
    """A bonus bet pays no fee, and does not count toward the banker's."""
    wagers = []
    action = [houses_wager(request)]
    for seat in request.seats:
        for _, spot, amount in seat.base_wagers(request.game):
            action.append(request.limits.in_play(amount))
            wagers.append((seat.seat, spot, 0 if spot in seat.free else request.fees.for_spot(action[-1])))
    banks_paying = len(request.banks) - len(set(request.free_banks))
    return Collection(tuple(wagers), request.fees.for_bank(action), banks_paying, request.free_banks)
