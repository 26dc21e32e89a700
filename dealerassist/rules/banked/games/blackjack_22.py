"""Blackjack 22: jokers are 2 or 12, a two-card 22 wins at once, and the banker takes a tie on 18."""

from collections.abc import Mapping, Sequence

from dealerassist.common.messages import Message, Wording, logged, say
from dealerassist.rules.banked.games.base import Outcome, Turn
from dealerassist.rules.banked.games.drawn import (
    BANKER_CLOSER,
    BANKER_OVER,
    BOTH_OVER_LOSES,
    CHOOSES,
    MUST_DRAW,
    MUST_STAND,
    NATURAL_PAYS,
    PLAYER_OVER,
    DrawnHand,
    May,
    Total,
    counting_high,
    higher_total,
    natural_pays,
    pips,
    shoe_of,
)
from dealerassist.rules.banked.games.splitting import SplittingGame
from dealerassist.rules.cards import JOKER
from dealerassist.rules.settings import ALL_DECLINE, Options, choice

BEST = 22
DECKS = 8

_BANKER_NO_CLOSER = logged("banker-no-closer", "{player} against {banker}, both over: the banker is no closer.")
_BANKERS_TIE = logged("bankers-tie", "{player} against {banker}: the banker takes this tie.")


def _low(cards: Sequence[str]) -> tuple[int, int]:
    """The lowest total, and how many of the cards may count ten more."""
    low = sum(2 if card == JOKER else pips(card) for card in cards)
    flexible = sum(card == JOKER or card[0] == "A" for card in cards)
    return low, flexible


class Blackjack22(SplittingGame):
    id = "blackjack-22"
    label = say("Blackjack 22")
    how_to_win = say("The higher total wins, unless it is over 22. A 22 in the first two cards is a natural: tap NAT.")
    best = BEST
    max_hands = 3
    # Its filed rules move the bank after two hands, whatever anyone answers.
    own_settings = (
        choice("all_decline", ALL_DECLINE, "pause"),
        choice("both_over", "With both over 22", "closer-pushes", "player-loses"),
        NATURAL_PAYS,
    )

    def supply(self, options: Options) -> Mapping[str, int]:
        return shoe_of(DECKS, jokers=4 * DECKS)

    def total(self, cards: Sequence[str]) -> Total:
        low, flexible = _low(cards)
        return counting_high(low, flexible, BEST)

    def is_natural(self, cards: Sequence[str]) -> bool:
        return len(cards) == 2 and self.total(cards).points == BEST

    def may(self, cards: Sequence[str], turn: Turn[DrawnHand], split: bool) -> May:
        total = self.total(cards)
        if self.is_natural(cards) and not split:
            return MUST_STAND._replace(why=say("it is a natural"))
        if not turn.is_banker:
            if turn.banker and turn.banker.natural:
                return MUST_STAND._replace(why=say("the banker has a natural"))
            return CHOOSES if total.points <= BEST else MUST_STAND
        if total.points <= 17:
            return CHOOSES._replace(why=say("every player has a natural")) if turn.banker_may_stop else MUST_DRAW
        return CHOOSES if total == Total(18, soft=True) else MUST_STAND

    def why_not_split(self, firsts: Sequence[str]) -> Message | None:
        if len({_low([card]) for card in firsts}) > 1:
            return say("Only a pair is split, and {cards:and} are not one.", cards=list(firsts))
        return say("Two aces are a natural, and are not split.") if self.is_natural(firsts[:2]) else None

    def why_not_double(self, cards: Sequence[str], options: Options) -> Message | None:
        low, flexible = _low(cards)
        if any(low + 10 * raised in (11, 12) for raised in range(flexible + 1)):
            return None
        return say("A double is on 11 or 12, not on {points}.", points=self.total(cards).points)

    def against(self, mine: int, theirs: int, options: Options) -> tuple[Outcome, Wording]:
        if mine > BEST and theirs > BEST:
            if options["both_over"] == "player-loses":
                return "lose", BOTH_OVER_LOSES
            return ("lose", BANKER_CLOSER) if theirs < mine else ("push", _BANKER_NO_CLOSER)
        if mine > BEST:
            return "lose", PLAYER_OVER
        if theirs > BEST:
            return "win", BANKER_OVER
        return ("lose", _BANKERS_TIE) if mine == theirs == 18 else higher_total(mine, theirs)

    def rule_card(self, options: Options) -> list[Message]:
        both_over = {
            "closer-pushes": say("the banker wins if closer to 22, and otherwise it is a push"),
            "player-loses": say("the player loses"),
        }
        return [
            say(
                "The shoe has {decks} decks, with four jokers each. A joker is 2 or 12, an ace 1 or 11, and a face 10.",
                decks=DECKS,
            ),
            say(
                "A 22 in the first two cards is a natural. It wins at once and pays {odds}, and two naturals push. If "
                "the banker has one, nobody draws.",
                odds=natural_pays(options),
            ),
            say("Players draw as they like. The banker draws on 17 or less, chooses on soft 18, and otherwise stands."),
            say("The higher total wins. The banker takes a tie on 18, and every other tie pushes."),
            say("One side over 22 loses. With both over, {result}.", result=both_over[options["both_over"]]),
            say(
                "A pair may be split, to three hands, and 11 or 12 doubled for one card. A backliner who does not "
                "follow rides on the first hand for the original amount."
            ),
        ]
