"""Super Pan Nine: three cards and at most one more, to a last digit of nine."""

from collections.abc import Mapping, Sequence

from dealerassist.common.messages import Message, Wording, logged, say
from dealerassist.rules.banked.games.base import Outcome, Turn
from dealerassist.rules.banked.games.drawn import (
    CHOOSES,
    MUST_DRAW,
    MUST_STAND,
    DrawnGame,
    DrawnHand,
    May,
    Total,
    higher_total,
    pips,
    shoe_of,
)
from dealerassist.rules.cards import JOKER
from dealerassist.rules.settings import Options, number

HOUSE_DRAWS_TO = 5

_DRAW = logged("draw-on", "draw on {points}")
_STAND = logged("stand-on", "stand on {points}")


class SuperPanNine(DrawnGame):
    id = "super-pan-nine"
    label = say("Super Pan Nine")
    how_to_win = say("Add the cards: an ace is 1 and a face 0. The higher last digit wins, and a tie pushes.")
    best = 9
    dealt = 3
    max_cards = 4
    totals = range(10)
    largest_wager_decides = True
    own_settings = (number("decks", "Decks", 8, 1, 24),)

    def supply(self, options: Options) -> Mapping[str, int]:
        return shoe_of(options["decks"], jokers=0, ranks="A23456JQK")

    def total(self, cards: Sequence[str]) -> Total:
        return Total(sum(pips(card) for card in cards if card != JOKER) % 10)

    def may(self, cards: Sequence[str], turn: Turn[DrawnHand], split: bool) -> May:
        points = self.total(cards).points
        if len(cards) == self.max_cards or (turn.is_banker and points >= 7):
            return MUST_STAND
        return MUST_DRAW if turn.is_banker and points <= 3 else CHOOSES

    def against(self, mine: int, theirs: int, options: Options) -> tuple[Outcome, Wording]:
        return higher_total(mine, theirs)

    def advise(self, hand: DrawnHand) -> tuple[Message, bool]:
        points = self.total(hand.pieces).points
        draws = len(hand.pieces) == self.dealt and points <= HOUSE_DRAWS_TO
        return (_DRAW if draws else _STAND)(points=points), not draws

    def rule_card(self, options: Options) -> list[Message]:
        return [
            say(
                "The shoe has {decks} decks, with no 7s, 8s, 9s, 10s or jokers. An ace is 1 and a face card 0.",
                decks=options["decks"],
            ),
            say(
                "Each hand is three cards, and may draw one more. Only the last digit of the total counts, and 9 is "
                "best."
            ),
            say(
                "Players choose freely. The banker opens last, draws on 0 to 3, chooses on 4 to 6, and stands on 7 to "
                "9."
            ),
            say(
                "The higher total wins even money, and a tie pushes. The house way draws on 0 to {points}.",
                points=HOUSE_DRAWS_TO,
            ),
        ]
