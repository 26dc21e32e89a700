"""Blackjack 22: jokers are 2 or 12, a two-card 22 wins at once, and the banker takes a tie on 18."""

from collections.abc import Mapping, Sequence

from dealerassist.common.messages import Message, Wording, logged, say
from dealerassist.rules.banked.games.base import Draft, DraftChoice, Outcome, Turn, illegal, too_many_splits
from dealerassist.rules.banked.games.drawn import (
    BANKER_CLOSER,
    BANKER_OVER,
    CHOOSES,
    MUST_DRAW,
    MUST_STAND,
    NATURAL_PAYS,
    PLAYER_OVER,
    DrawnGame,
    DrawnHand,
    Line,
    May,
    Total,
    counting_high,
    higher_total,
    natural_pays,
    pips,
)
from dealerassist.rules.cards import JOKER, shoe
from dealerassist.rules.settings import ALL_DECLINE, Options, choice

BEST = 22
DECKS = 8
SPLIT = "|"
DOUBLE = "+"
NEXT_HAND = ">"

_BOTH_OVER_LOSES = logged("both-over-loses", "{player} against {banker}, both over: the player loses.")
_BANKER_NO_CLOSER = logged("banker-no-closer", "{player} against {banker}, both over: the banker is no closer.")
_BANKERS_TIE = logged("bankers-tie", "{player} against {banker}: the banker takes this tie.")


def _low(cards: Sequence[str]) -> tuple[int, int]:
    """The lowest total, and how many of the cards may count ten more."""
    low = sum(2 if card == JOKER else pips(card) for card in cards)
    flexible = sum(card == JOKER or card[0] == "A" for card in cards)
    return low, flexible


def _are_a_pair(cards: Sequence[str]) -> bool:
    return len({_low([card]) for card in cards}) == 1


def _can_count_11_or_12(cards: Sequence[str]) -> bool:
    low, flexible = _low(cards)
    return any(low + 10 * raised in (11, 12) for raised in range(flexible + 1))


class Blackjack22(DrawnGame):
    id = "blackjack-22"
    name = "Blackjack 22"
    dice = has_house_way = False
    dealt_as = "card"
    has_naturals = has_up_card = True
    max_hands = 3
    # Its filed rules move the bank after two hands, whatever anyone answers.
    own_settings = (
        choice("all_decline", ALL_DECLINE, "pause"),
        choice("both_over", "With both over 22", "closer-pushes", "player-loses"),
        NATURAL_PAYS,
    )

    def supply(self, options: Options) -> Mapping[str, int]:
        return shoe(DECKS, jokers=4 * DECKS)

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
            return CHOOSES._replace(why=say("every player has a natural")) if turn.all_naturals else MUST_DRAW
        return CHOOSES if total == Total(18, soft=True) else MUST_STAND

    def check_raises(self, hand: DrawnHand, turn: Turn[DrawnHand]) -> None:
        firsts = [line.cards[0] for line in hand.lines]
        if turn.is_banker:
            raise illegal(say("The banker neither splits nor doubles."))
        if turn.banker and turn.banker.natural:
            raise illegal(say("The banker has a natural, so nobody splits or doubles."))
        if len(firsts) > self.max_hands:
            raise too_many_splits(self)
        if not _are_a_pair(firsts):
            raise illegal(say("Only a pair is split, and {cards:and} are not one.", cards=firsts))
        if self.is_natural(firsts[:2]):
            raise illegal(say("Two aces are a natural, and are not split."))
        for cards, doubled in hand.lines:
            if doubled and not _can_count_11_or_12(cards[:2]):
                points = self.total(cards[:2]).points
                raise illegal(say("A double is on 11 or 12, not on {points}.", points=points))

    def against(self, mine: int, theirs: int, options: Options) -> tuple[Outcome, Wording]:
        if mine > BEST and theirs > BEST:
            if options["both_over"] == "player-loses":
                return "lose", _BOTH_OVER_LOSES
            return ("lose", BANKER_CLOSER) if theirs < mine else ("push", _BANKER_NO_CLOSER)
        if mine > BEST:
            return "lose", PLAYER_OVER
        if theirs > BEST:
            return "win", BANKER_OVER
        return ("lose", _BANKERS_TIE) if mine == theirs == 18 else higher_total(mine, theirs)

    def draft(self, taps: Sequence[str], turn: Turn[DrawnHand]) -> Draft:
        if turn.is_banker:
            return super().draft(taps, turn)
        lines, at = self._played(taps, turn)
        shown = " | ".join(map(str, lines))
        if at == len(lines):
            return Draft(None, shown, hand=shown, finished=True)

        def numbered(hint: Message) -> Message:
            return say("Hand {number}. {hint}", number=at + 1, hint=hint) if len(lines) > 1 else hint

        cards, doubled = lines[at]
        if doubled:
            return Draft(numbered(say("Tap the double's one card")), shown)
        if len(cards) < 2:
            return Draft(numbered(say("Tap the cards in the order dealt")), shown)
        is_last = at == len(lines) - 1
        choices = []
        if len(cards) == 2 and _are_a_pair(cards) and len(lines) < self.max_hands:
            choices.append(DraftChoice(say("Split"), SPLIT))
        if len(cards) == 2 and _can_count_11_or_12(cards):
            choices.append(DraftChoice(say("Double"), DOUBLE))
        if not is_last:
            choices.append(DraftChoice(say("Next hand"), NEXT_HAND))
        hint = numbered(self.hint(cards, CHOOSES, turn))
        return Draft(hint, shown, hand=shown if is_last else None, choices=tuple(choices))

    def _played(self, taps: Sequence[str], turn: Turn[DrawnHand]) -> tuple[list[Line], int]:
        """The seat's hands after these taps, and which of them is being played."""
        lines = [Line(())]
        at = 0
        for tap in taps:
            cards, doubled = lines[at]
            if tap == SPLIT:
                lines[at : at + 1] = [Line(cards[:1]), Line(cards[1:])]
            elif tap == DOUBLE:
                lines[at] = Line(cards, doubled=True)
            elif tap == NEXT_HAND:
                at += 1
            else:
                lines[at] = Line((*cards, tap), doubled)
                must_stand = bool(cards) and not self.may(lines[at].cards, turn, split=len(lines) > 1).draw
                if doubled or must_stand:
                    at += 1
        return lines, at

    def rule_card(self, options: Options) -> list[str]:
        both_over = {
            "closer-pushes": "the banker wins if closer to 22, and otherwise it is a push",
            "player-loses": "the player loses",
        }
        return [
            f"The shoe has {DECKS} decks, with four jokers each. A joker is 2 or 12, an ace 1 or 11, and a face 10.",
            f"A 22 in the first two cards is a natural. It wins at once and pays {natural_pays(options)}, and two "
            "naturals push. If the banker has one, nobody draws.",
            "Players draw as they like. The banker draws on 17 or less, chooses on soft 18, and otherwise stands.",
            "The higher total wins. The banker takes a tie on 18, and every other tie pushes.",
            f"One side over 22 loses. With both over, {both_over[options['both_over']]}.",
            "A pair may be split, to three hands, and 11 or 12 doubled for one card. A backliner who does not follow "
            "rides on the first hand for the original amount.",
        ]
