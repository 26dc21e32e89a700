"""Collection fees: flat amounts by band, never a fraction of a wager (California Penal Code 337j(f))."""

from collections.abc import Iterable
from dataclasses import dataclass

from dealerassist.common.messages import Message, say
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
        """The players' rates and the banker's are counted apart."""
        for whose, bands in (("player", self.player), ("banker", self.banker)):
            if len(dict(bands)) < len(bands):
                raise Refusal("bad-request", f"Two of the {whose}'s fee bands start from the same amount.")
            check_rates((fee for _, fee in bands), f"the {whose}")

    def for_spot(self, in_play: int) -> int:
        return _fee(self.player, in_play)

    def for_bank(self, spots_in_play: Iterable[int]) -> int:
        """What each bank pays, whether or not any action reaches it."""
        return _fee(self.banker, sum(spots_in_play))

    def __str__(self) -> str:
        return f"players' fee {bands_in_words(self.player)}; banker's fee {bands_in_words(self.banker)}"


@dataclass(frozen=True, slots=True)
class ScheduleLabel:
    """Which version of which of the room's named schedules some fees were taken from."""

    id: int  # which stays the same when it is renamed
    name: str
    approval: str | None  # the number of the regulator's filing for these fees
    version: int

    @property
    def in_full(self) -> Message:
        approval = say("approval {number}", number=self.approval) if self.approval else say("no approval number")
        return say("“{name}” (version {version}, {approval})", name=self.name, version=self.version, approval=approval)

    def __str__(self) -> str:
        return str(self.in_full)


def check_rates(fees: Iterable[int], payer: str) -> None:
    """A rate is a distinct amount other than zero."""
    rates = sorted({fee for fee in fees if fee})
    if len(rates) > MAX_RATES:
        raise Refusal(
            "too-many-rates",
            f"A table may have {MAX_RATES} fee rates, and this one has {len(rates)} for {payer}: "
            f"{', '.join(map(dollars, rates))}.",
        )


def _fee(bands: Bands, amount: int) -> int:
    reached = [(start, fee) for start, fee in bands if start <= amount]
    _, fee = max(reached, default=(0, 0))
    return fee


def bands_in_words(bands: Bands) -> str:
    return ", ".join(dollars(fee) + (f" from {dollars(start)}" if start else "") for start, fee in bands) or "none"
