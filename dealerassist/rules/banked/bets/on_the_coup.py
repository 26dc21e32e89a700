"""Baccarat's bonus bets. Each wins on one result of the coup, which has the bet's own name."""

from dealerassist.common.messages import Message, say
from dealerassist.rules.banked.bets.base import BonusBet, Hands, Made, PayTable, exactly


class OnTheCoup(BonusBet):
    games = ("baccarat",)
    is_shared = True

    def __init__(self, result: str, name: Message, pays: int, rule: Message) -> None:
        self.name = name
        self.rule = rule
        self.lines = {result: name}
        self.common = PayTable(result, {result: (pays, 1)})

    def made(self, hands: Hands) -> Made:
        if hands.banker is None:
            return self.not_known
        return exactly(self.id) if hands.banker.result == self.id else exactly()


TIE = OnTheCoup("tie", say("Tie"), 8, say("It wins if the two hands have the same total."))
DRAGON_7 = OnTheCoup("dragon-7", say("Dragon 7"), 40, say("It wins if the banker hand wins with a three-card 7."))
PANDA_8 = OnTheCoup("panda-8", say("Panda 8"), 25, say("It wins if the player hand wins with a three-card 8."))
