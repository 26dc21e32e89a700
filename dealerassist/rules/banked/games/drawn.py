"""What the games share in which cards are drawn to a total, and suits do not matter."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.games.base import BankedHand, Draft, Game, Outcome, Result, Turn, illegal, require_enough
from dealerassist.rules.cards import ANY_SUIT, JOKER, RANK, SUITS, rank_name, read_card
from dealerassist.rules.settings import Options, Setting

NATURAL_PAYS = Setting(
    "natural_pays",
    "A natural pays",
    [1, 1],
    "two whole numbers from 1 to 1000, such as [3, 2]",
    lambda odds: type(odds) is list and len(odds) == 2 and all(type(n) is int and 1 <= n <= 1000 for n in odds),
    lambda text: [int(n) if n.isdecimal() else n for n in re.findall(r"[\d.]+", text)],
)


class Total(NamedTuple):
    points: int
    soft: bool = False

    def __str__(self) -> str:
        return f"soft {self.points}" if self.soft else str(self.points)


class Line(NamedTuple):
    """One hand of a seat's, in the order dealt."""

    cards: tuple[str, ...]
    doubled: bool = False

    def __str__(self) -> str:
        return " ".join(f"+{card}" if self.doubled and i == 2 else card for i, card in enumerate(self.cards))


class May(NamedTuple):
    draw: bool
    stand: bool
    why: str = ""  # when it is not plain from the total


MUST_DRAW, MUST_STAND, CHOOSES = May(True, False), May(False, True), May(True, True)


@dataclass(frozen=True, kw_only=True)
class DrawnHand(BankedHand):
    lines: tuple[Line, ...]


def counting_high(low: int, flexible: int, best: int) -> Total:
    """The highest total that does not pass `best`, where each flexible card may count ten more."""
    raised = max(0, min(flexible, (best - low) // 10))
    return Total(low + 10 * raised, raised > 0)


def pips(card: str) -> int:
    """An ace is 1 and a face 10."""
    return 1 if card[0] == "A" else min(RANK[card[0]], 10)


def natural_pays(options: Options) -> str:
    return "even money" if len(set(options["natural_pays"])) == 1 else "{} to {}".format(*options["natural_pays"])


def higher_total(mine: int, theirs: int) -> tuple[Outcome, str]:
    if mine == theirs:
        return "push", f"{mine} against {theirs}: a tie pushes."
    return (
        ("win", f"{mine} beats the banker's {theirs}.")
        if mine > theirs
        else ("lose", f"{mine} loses to the banker's {theirs}.")
    )


class DrawnGame(Game[DrawnHand]):
    seats = 8
    piece = "card"
    example = "Ks 4d 2c"
    picker = "rank"
    dealt = 2  # cards, before any draw
    most_cards = 40

    @abstractmethod
    def total(self, cards: Sequence[str]) -> Total: ...

    @abstractmethod
    def may(self, cards: Sequence[str], turn: Turn[DrawnHand], split: bool) -> May:
        """What may be done on these cards. Prompts and refusals both come from here."""

    @abstractmethod
    def against(self, mine: int, theirs: int, options: Options) -> tuple[Outcome, str]:
        """Two totals, neither of them a natural."""

    def is_natural(self, cards: Sequence[str]) -> bool:
        return False

    def check_raises(self, hand: DrawnHand, turn: Turn[DrawnHand]) -> None:
        raise illegal(f"{self.name} has no splits or doubles.")

    def read_piece(self, text: str) -> str:
        return read_card(text)

    def check_seen(self, seen: Counter[str], options: Options) -> None:
        supply = self.supply(options)
        for card, count in seen.items():
            if card[1] != ANY_SUIT:
                require_enough(count, supply.get(card, 0), "the joker" if card == JOKER else f"the {card}")
            if card != JOKER:
                of_rank = sum(seen[card[0] + suit] for suit in SUITS + ANY_SUIT)
                require_enough(of_rank, 4 * supply.get(card[0] + SUITS[0], 0), f"the {rank_name(RANK[card[0]], True)}")

    def read(self, text: str, options: Options, is_banker: bool = False) -> DrawnHand:
        lines = tuple(map(self._line, text.split("|")))
        natural = len(lines) == 1 and self.is_natural(lines[0].cards)
        return DrawnHand(
            text=" | ".join(map(str, lines)),
            pieces=tuple(card for line in lines for card in line.cards),
            words="a natural" if natural else " and ".join(self._words(line, options, is_banker) for line in lines),
            natural=natural,
            raised=len(lines) > 1 or lines[0].doubled,
            lines=lines,
        )

    def _line(self, text: str) -> Line:
        before, *after = text.split("+")
        first, cards = self.read_pieces(before), tuple(self.read_pieces(text.replace("+", " ")))
        if not self.dealt <= len(cards) <= self.most_cards:
            many = f"{self.dealt} to {self.most_cards}"
            raise Refusal("impossible-hand", f"A hand is {many} cards, but this one has {len(cards)}.")
        if after and (len(first), len(cards), len(after)) != (2, 3, 1):
            raise illegal("A double is on the first two cards, for exactly one more.")
        return Line(cards, bool(after))

    def _words(self, line: Line, options: Options, is_banker: bool) -> str:
        """The total, and for the banker each choice that was made on the way."""
        words = f"{self.total(line.cards).points}{' doubled' if line.doubled else ''}"
        for count in range(self.dealt, len(line.cards) + 1) if is_banker else ():
            if self.may(line.cards[:count], Turn(options, is_banker=True), split=False) == CHOOSES:
                words += (
                    f", chose to {'stand' if count == len(line.cards) else 'draw'} on {self.total(line.cards[:count])}"
                )
        return words

    def check_draws(self, hand: DrawnHand, turn: Turn[DrawnHand]) -> None:
        if hand.raised:
            self.check_raises(hand, turn)
        for cards, _ in hand.lines:
            for count in range(self.dealt, len(cards) + 1):
                may, drew = self.may(cards[:count], turn, len(hand.lines) > 1), count < len(cards)
                if not (may.draw if drew else may.stand):
                    raise illegal(f"{self.hint(cards[:count], may, turn)}, but {'drew' if drew else 'stood'}.")

    def hint(self, cards: Sequence[str], may: May, turn: Turn[DrawnHand]) -> str:
        does = "chooses" if may.draw and may.stand else "must draw" if may.draw else "must stand"
        why = f" ({may.why})" if may.why else ""
        return f"{str(self.total(cards)).capitalize()}: the {'banker' if turn.is_banker else 'player'} {does}{why}"

    def compare(self, player: DrawnHand, banker: DrawnHand, options: Options) -> tuple[Result, ...]:
        if player.natural and banker.natural:
            return (Result("push", "Two naturals push."),)
        if player.natural:
            return (Result("win", f"A natural wins, and pays {natural_pays(options)}.", natural=True),)
        if banker.natural:
            return (Result("lose", "The banker has a natural."),)
        theirs = self.total(banker.lines[0].cards).points
        return tuple(
            Result(*self.against(self.total(cards).points, theirs, options), doubled) for cards, doubled in player.lines
        )

    def draft(self, taps: Sequence[str], turn: Turn[DrawnHand]) -> Draft:
        shown = " ".join(taps)
        if len(taps) < self.dealt:
            return Draft(f"Tap the {self.dealt} cards, in the order dealt", shown)
        may = MUST_STAND if turn.house_way else self.may(taps, turn, split=False)
        return Draft(self.hint(taps, may, turn), shown, shown if may.stand else None, finished=not may.draw)
