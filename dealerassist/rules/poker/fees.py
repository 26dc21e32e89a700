"""What a poker table charges: a collection by the hand or by time, and a jackpot drop. Each is a flat amount."""

from dataclasses import dataclass
from typing import Literal

from dealerassist.common.messages import Message, say
from dealerassist.common.money import MAX_CENTS, dollars
from dealerassist.common.refusal import Refusal
from dealerassist.rules.fees import Bands, Schedule, check_rates
from dealerassist.rules.poker.variant import SEATS

PaidFrom = Literal["pot", "button"]


@dataclass(frozen=True, slots=True)
class PokerFees:
    collection: Bands = ()  # for each hand, by the number of players dealt in
    no_flop_collection: int | None = None  # in its place, for a hand that ends before the flop or the draw
    time_collection: int = 0  # from each seated player, each half hour
    collection_from: PaidFrom = "pot"  # who pays a hand's collection, and its jackpot drop
    jackpot_drop: int = 0  # for each hand. It is not a collection, and has a box of its own

    def check(self) -> None:
        amounts = (self.no_flop_collection or 0, self.time_collection, self.jackpot_drop)
        if not all(0 <= cents <= MAX_CENTS for cents in amounts):
            raise Refusal("bad-request", f"A collection or a jackpot drop is from $0 to {dollars(MAX_CENTS)}.")
        if any(players > SEATS for players, _ in self.collection):
            raise Refusal("bad-request", f"A band of the collection starts from a number of players, up to {SEATS}.")
        most = max((fee for _, fee in self.collection), default=0)
        if most and self.time_collection:
            raise Refusal("bad-request", "A table collects for each hand or by time, and not both. Remove one of them.")
        if self.no_flop_collection is not None and self.no_flop_collection >= most:
            raise Refusal(
                "bad-request",
                f"The collection with no flop, {dollars(self.no_flop_collection)}, "
                f"must be less than a whole hand's, {dollars(most)}.",
            )
        Schedule(self.collection).check()
        # The limit on rates counts the smaller collection too. Time is alone, since it leaves no other collection.
        check_rates([self.no_flop_collection or 0, *(fee for _, fee in self.collection)], "a hand")

    def for_hand(self, players: int) -> int:
        return Schedule(self.collection).for_spot(players)

    def with_no_flop(self, players: int) -> int | None:
        """None unless that is less than the hand would pay anyway."""
        smaller = self.no_flop_collection
        return smaller if smaller is not None and smaller < self.for_hand(players) else None

    @property
    def bands_in_words(self) -> Message:
        bands: list[Message | str] = []
        for players, fee in self.collection:
            covers_any_hand = not bands and players <= 2
            band = say("{fee:dollars} with {players} or more players", fee=fee, players=players)
            bands.append(dollars(fee) if covers_any_hand else band)
        return say("{bands:commas}", bands=bands or [dollars(0)])

    def __str__(self) -> str:
        by_time = f"{dollars(self.time_collection)} a player each half hour"
        parts = [by_time if self.time_collection else str(self.bands_in_words)]
        if self.no_flop_collection is not None:
            parts.append(f"{dollars(self.no_flop_collection)} with no flop or draw")
        if self.jackpot_drop:
            parts.append(f"and {dollars(self.jackpot_drop)} a hand for the jackpot")
        if self.collection_from == "button":
            parts.append("from the button")
        return ", ".join(parts)
