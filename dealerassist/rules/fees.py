"""Collection fees: flat amounts by band, never a fraction of a wager (California Penal Code 337j(f))."""

from collections.abc import Iterable
from dataclasses import dataclass

from dealerassist.common.money import dollars
from dealerassist.common.refusal import Refusal

MAX_RATES = 5

# Each band is (from, fee): the fee for any amount at or over `from`, up to the next band.
Bands = tuple[tuple[int, int], ...]


@dataclass(frozen=True, slots=True)
class Schedule:
    player: Bands = ()
    banker: Bands = ()

    def check(self) -> None:
        for whose, bands in (("player", self.player), ("banker", self.banker)):
            if len(dict(bands)) < len(bands):
                raise Refusal("bad-request", f"Two of the {whose}'s fee bands start from the same amount.")
        rates = sorted({fee for _, fee in self.player + self.banker if fee})
        if len(rates) > MAX_RATES:
            raise Refusal(
                "too-many-rates",
                f"A table may have {MAX_RATES} fee rates, and this one has {len(rates)}: "
                f"{', '.join(map(dollars, rates))}.",
            )

    def for_spot(self, in_play: int) -> int:
        return _fee(self.player, in_play)

    def for_bank(self, spots_in_play: Iterable[int]) -> int:
        """What each bank pays, whether or not any action reaches it."""
        return _fee(self.banker, sum(spots_in_play))


def _fee(bands: Bands, amount: int) -> int:
    reached = [(start, fee) for start, fee in bands if start <= amount]
    _, fee = max(reached, default=(0, 0))
    return fee


def bands_in_words(bands: Bands) -> str:
    return ", ".join(dollars(fee) + (f" from {dollars(start)}" if start else "") for start, fee in bands) or "none"
