"""Buster: the banker goes over, and the more cards that takes, the more it pays."""

from dealerassist.common.messages import say
from dealerassist.rules.banked.bets.base import BonusBet, Hands, Made, PayTable, Shown, exactly

MOST_CARDS = 8


class Buster(BonusBet):
    games = ("blackjack-21", "blackjack-22", "no-bust-blackjack")
    name = say("Buster")
    rule = say(
        "It wins if the banker goes over. While one is placed, even after a surrender, the banker finishes the hand."
    )
    lines = {f"{MOST_CARDS}-cards": say("Over with {count} or more cards", count=MOST_CARDS)} | {
        f"{count}-cards": say("Over with {count} cards", count=count) for count in range(MOST_CARDS - 1, 2, -1)
    }
    shows = dict.fromkeys(lines, Shown("banker", "natural", False))
    common = PayTable(
        "buster",
        {
            "8-cards": (200, 1),
            "7-cards": (100, 1),
            "6-cards": (30, 1),
            "5-cards": (6, 1),
            "4-cards": (3, 1),
            "3-cards": (1, 1),
        },
    )
    is_shared = banker_must_finish = True

    def made(self, hands: Hands) -> Made:
        if hands.banker is None:
            return self.not_known
        return exactly(f"{min(len(hands.banker.pieces), MOST_CARDS)}-cards") if hands.banker.is_over else exactly()
