"""What a poker table's paper sheet counts."""

from dataclasses import dataclass

from dealerassist.common.refusal import Refusal
from dealerassist.table.poker.rules import PokerRules


@dataclass(frozen=True, slots=True)
class Tally:
    hands: int
    players: int  # in each
    no_flop_hands: int = 0  # among `hands`
    time_payments: int = 0  # one for each player each half hour

    def rates(self, rules: PokerRules) -> tuple[tuple[int, int], ...]:
        """Each collection, and how many paid it."""
        fees = rules.fees
        has_a_flop = any(rules.variant(game).flop_or_draw for game in rules.pot_games)
        smaller = fees.with_no_flop(self.players) if has_a_flop else None
        if self.no_flop_hands and smaller is None:
            raise Refusal(
                "bad-request", "Those hands had no smaller collection for ending before the flop or the draw."
            )
        if self.no_flop_hands > self.hands:
            raise Refusal("bad-request", f"Only {self.hands} hands were dealt, so no more can have had no flop.")
        if self.time_payments and not fees.time_collection:
            raise Refusal("bad-request", "That table did not collect by time.")
        counted = [
            (smaller or 0, self.no_flop_hands),
            (fees.for_hand(self.players), self.hands - self.no_flop_hands),
            (fees.time_collection, self.time_payments),
        ]
        return tuple((fee, count) for fee, count in counted if fee and count)
