"""Blackjack 22: jokers are 2 or 12, a two-card 22 wins at once, and the banker takes a tie on 18."""

from collections.abc import Mapping, Sequence

from dealerassist.common.messages import Wording, logged
from dealerassist.rules.banked.games.base import Draft, Outcome, Turn, illegal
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

BEST, DECKS = 22, 8
SPLIT, DOUBLE, NEXT_HAND = "|", "+", ">"

_BOTH_OVER_LOSES = logged("both-over-loses", "{player} against {banker}, both over: the player loses.")
_BANKER_NO_CLOSER = logged("banker-no-closer", "{player} against {banker}, both over: the banker is no closer.")
_BANKERS_TIE = logged("bankers-tie", "{player} against {banker}: the banker takes this tie.")


def _low(cards: Sequence[str]) -> tuple[int, int]:
    """The lowest total, and how many of the cards may count ten more."""
    return sum(2 if card == JOKER else pips(card) for card in cards), sum(c == JOKER or c[0] == "A" for c in cards)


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
    has_naturals = True
    most_hands = 3
    # Its filed rules move the bank after two hands, whatever anyone answers.
    own_settings = (
        choice("all_decline", ALL_DECLINE, "pause"),
        choice("both_over", "With both over 22", "closer-pushes", "player-loses"),
        NATURAL_PAYS,
    )

    def supply(self, options: Options) -> Mapping[str, int]:
        return shoe(DECKS, jokers=4 * DECKS)

    def total(self, cards: Sequence[str]) -> Total:
        return counting_high(*_low(cards), BEST)

    def is_natural(self, cards: Sequence[str]) -> bool:
        return len(cards) == 2 and self.total(cards).points == BEST

    def may(self, cards: Sequence[str], turn: Turn[DrawnHand], split: bool) -> May:
        total = self.total(cards)
        if self.is_natural(cards) and not split:
            return MUST_STAND._replace(why="it is a natural")
        if not turn.is_banker:
            if turn.banker and turn.banker.natural:
                return MUST_STAND._replace(why="the banker has a natural")
            return CHOOSES if total.points <= BEST else MUST_STAND
        if total.points <= 17:
            return CHOOSES._replace(why="every player has a natural") if turn.all_naturals else MUST_DRAW
        return CHOOSES if total == Total(18, soft=True) else MUST_STAND

    def check_raises(self, hand: DrawnHand, turn: Turn[DrawnHand]) -> None:
        firsts = [line.cards[0] for line in hand.lines]
        if turn.is_banker:
            raise illegal("The banker neither splits nor doubles.")
        if turn.banker and turn.banker.natural:
            raise illegal("The banker has a natural, so nobody splits or doubles.")
        if len(firsts) > self.most_hands:
            raise illegal(f"A seat splits to at most {self.most_hands} hands.")
        if not _are_a_pair(firsts):
            raise illegal(f"Only a pair is split, and {' and '.join(firsts)} are not one.")
        if self.is_natural(firsts[:2]):
            raise illegal("Two aces are a natural, and are not split.")
        for cards, doubled in hand.lines:
            if doubled and not _can_count_11_or_12(cards[:2]):
                raise illegal(f"A double is on 11 or 12, not on {self.total(cards[:2]).points}.")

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
        shown, split = " | ".join(map(str, lines)), len(lines) > 1
        if at == len(lines):
            return Draft("", shown, shown, finished=True)
        cards, doubled = lines[at]
        which = f"Hand {at + 1}. " if split else ""
        if len(cards) < 2 or doubled:
            return Draft(
                which + ("Tap the double's one card" if doubled else "Tap the cards in the order dealt"), shown
            )
        choices = {
            ("Split", SPLIT): len(cards) == 2 and _are_a_pair(cards) and len(lines) < self.most_hands,
            ("Double", DOUBLE): len(cards) == 2 and _can_count_11_or_12(cards),
            ("Next hand", NEXT_HAND): at < len(lines) - 1,
        }
        hand, offered = shown if at == len(lines) - 1 else None, tuple(c for c, legal in choices.items() if legal)
        return Draft(which + self.hint(cards, CHOOSES, turn), shown, hand, choices=offered)

    def _played(self, taps: Sequence[str], turn: Turn[DrawnHand]) -> tuple[list[Line], int]:
        """The seat's hands after these taps, and which of them is being played."""
        lines, at = [Line(())], 0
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
                at += doubled or (bool(cards) and not self.may(lines[at].cards, turn, len(lines) > 1).draw)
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
