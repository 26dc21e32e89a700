"""What the blackjacks share in which a seat may split and double."""

from abc import abstractmethod
from collections.abc import Sequence

from dealerassist.common.messages import Message, say, say_as
from dealerassist.rules.banked.games.base import (
    SURRENDER,
    Draft,
    DraftChoice,
    Turn,
    illegal,
    no_double_after_split,
    too_many_splits,
)
from dealerassist.rules.banked.games.drawn import CHOOSES, DrawnGame, DrawnHand, Line
from dealerassist.rules.settings import Options

SPLIT = "|"
DOUBLE = "+"
NEXT_HAND = ">"


class SplittingGame(DrawnGame):
    dice = has_house_way = False
    dealt_as = "card"
    has_naturals = has_up_card = True

    @abstractmethod
    def why_not_split(self, firsts: Sequence[str]) -> Message | None:
        """`firsts` has the first card of each hand that the split makes."""

    @abstractmethod
    def why_not_double(self, cards: Sequence[str], options: Options) -> Message | None:
        """Of a hand's first two cards."""

    def check_raises(self, hand: DrawnHand, turn: Turn[DrawnHand]) -> None:
        is_split = len(hand.lines) > 1
        if turn.is_banker:
            raise illegal(say("The banker neither splits nor doubles."))
        if turn.banker and turn.banker.natural:
            raise illegal(say("The banker has a natural, so nobody splits or doubles."))
        if len(hand.lines) > self.max_hands:
            raise too_many_splits(self)
        if is_split and (why := self.why_not_split([line.cards[0] for line in hand.lines])):
            raise illegal(why)
        for cards, doubled in hand.lines:
            if doubled and is_split and not self.doubles_after_split:
                raise no_double_after_split()
            if doubled and (why := self.why_not_double(cards[:2], turn.options)):
                raise illegal(why)

    def draft(self, taps: Sequence[str], turn: Turn[DrawnHand]) -> Draft:
        if turn.is_banker:
            return super().draft(taps, turn)
        if SURRENDER in taps:
            return Draft(None, " ".join(taps), hand=" ".join(taps), finished=True)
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
        choices = self._on_two_cards(cards, len(lines), turn.options) if len(cards) == 2 else []
        if not is_last:
            choices.append(DraftChoice(say_as("of a player who has split", "Next hand"), NEXT_HAND))
        hint = numbered(self.hint(cards, CHOOSES, turn))
        return Draft(hint, shown, hand=shown if is_last else None, choices=tuple(choices))

    def _on_two_cards(self, cards: Sequence[str], hands: int, options: Options) -> list[DraftChoice]:
        choices = []
        if hands < self.max_hands and not self.why_not_split(cards):
            choices.append(DraftChoice(say("Split"), SPLIT))
        if (hands == 1 or self.doubles_after_split) and not self.why_not_double(cards, options):
            choices.append(DraftChoice(say("Double"), DOUBLE))
        if hands == 1 and self.has_surrender:
            choices.append(DraftChoice(say("Surrender"), SURRENDER))
        return choices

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
