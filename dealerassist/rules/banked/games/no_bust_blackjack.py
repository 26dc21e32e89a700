"""No Bust Blackjack: a joker makes 21, and a player who goes over may still push."""

from collections.abc import Mapping, Sequence

from dealerassist.common.messages import Message, Wording, say
from dealerassist.rules.banked.games.base import Outcome, Turn
from dealerassist.rules.banked.games.drawn import (
    BANKER_OVER,
    CHOOSES,
    MUST_DRAW,
    MUST_STAND,
    NATURAL_PAYS,
    PLAYER_OVER,
    DrawnGame,
    DrawnHand,
    May,
    Total,
    closer_player_pushes,
    counting_high,
    higher_total,
    natural_pays,
    pips,
    shoe_of,
)
from dealerassist.rules.cards import JOKER
from dealerassist.rules.settings import Options, number

BEST = 21


class NoBustBlackjack(DrawnGame):
    id = "no-bust-blackjack"
    label = say("No Bust Blackjack")
    how_to_win = say("The higher total wins, unless it is over 21. With both over, the player pushes if closer to 21.")
    dice = has_house_way = False
    dealt_as = "card"
    best = BEST
    has_naturals = has_up_card = True
    own_settings = (number("decks", "Decks", 6, 1, 24), NATURAL_PAYS)

    def supply(self, options: Options) -> Mapping[str, int]:
        return shoe_of(options["decks"], jokers=options["decks"])

    def total(self, cards: Sequence[str]) -> Total:
        if JOKER in cards:
            return Total(BEST)
        return counting_high(sum(map(pips, cards)), sum(card[0] == "A" for card in cards), BEST)

    def is_natural(self, cards: Sequence[str]) -> bool:
        return tuple(cards) == (JOKER, JOKER)

    def may(self, cards: Sequence[str], turn: Turn[DrawnHand], split: bool) -> May:
        total = self.total(cards)
        if turn.is_banker:
            return MUST_DRAW if total.points <= 16 or total == Total(17, soft=True) else MUST_STAND
        if (turn.banker.pieces[0] if turn.banker else turn.up_card) == JOKER:
            return MUST_STAND._replace(why=say("the banker's up card is a joker"))
        return MUST_DRAW if total.points <= 11 else MUST_STAND if total.points >= 20 else CHOOSES

    def bankers_totals(self, turn: Turn[DrawnHand]) -> Sequence[int]:
        return [BEST] if turn.up_card == JOKER and not turn.banker else super().bankers_totals(turn)

    def against(self, mine: int, theirs: int, options: Options) -> tuple[Outcome, Wording]:
        if mine > BEST and theirs > BEST:
            return closer_player_pushes(mine, theirs)
        if mine > BEST:
            return "lose", PLAYER_OVER
        return ("win", BANKER_OVER) if theirs > BEST else higher_total(mine, theirs)

    def rule_card(self, options: Options) -> list[Message]:
        return [
            say(
                "The shoe has {decks} decks, with one joker each. An ace is 1 or 11, and a face card 10.",
                decks=options["decks"],
            ),
            say(
                "Any hand with a joker is 21. Two jokers as the first two cards are the natural, which beats every "
                "other hand and pays {odds}. Two naturals push.",
                odds=natural_pays(options),
            ),
            say(
                "If the banker's up card is a joker, nobody draws. Otherwise players draw on 11 or less and stand on "
                "20 or more. The banker draws last, on 16 or less and on soft 17. There are no splits or doubles."
            ),
            say("The higher total wins, and a tie pushes. One side over 21 loses."),
            say(
                "With both over, it is a push if the player is closer to 21. Otherwise the banker wins, ties included."
            ),
        ]
