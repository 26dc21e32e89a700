"""Insurance: against an ace up, a bet that the banker has a natural."""

from collections.abc import Sequence

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.bets.base import NOTHING, BonusBet, Hands, Made, PayTable, Shown, exactly
from dealerassist.rules.banked.games.base import Result


class Insurance(BonusBet):
    games = ("blackjack-21",)
    name = say("Insurance")
    rule = say(
        "It is placed after the deal, against an ace up, for at most half the wager. It wins on the banker's natural."
    )
    lines = {"natural": say("The banker's natural")}
    shows = {"natural": Shown("banker", "natural", True)}
    common = PayTable("insurance", {"natural": (2, 1)})
    is_shared = is_placed_after_the_deal = True

    def made(self, hands: Hands) -> Made:
        if hands.banker is None:
            return self.not_known
        return exactly("natural") if hands.banker.natural else exactly()

    def check_placed(self, cents: int, wager: int, up_card: str | None) -> None:
        if up_card and up_card[0] != "A":
            raise Refusal("bad-request", say("Insurance is only against an ace up."))
        if 2 * cents > wager:
            raise Refusal("bad-request", say("Insurance is at most half of the {wager:dollars} in play.", wager=wager))

    def usual_amount(self, wager: int) -> int:
        return wager // 2

    def rules_out(self, reading: str, results: Sequence[Result]) -> bool:
        first, *others = results
        return reading != NOTHING and bool(others or first.doubled or first.surrendered or first.outcome == "win")
