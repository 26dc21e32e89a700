"""What the games share in which cards are drawn to a total, and suits do not matter."""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from types import MappingProxyType
from typing import NamedTuple

from dealerassist.common.messages import Message, Wording, logged, say, say_count
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.games.base import (
    SURRENDER,
    BankedHand,
    Draft,
    Game,
    Outcome,
    Result,
    Turn,
    illegal,
    no_splits_or_doubles,
    no_surrender,
    too_many_pieces,
)
from dealerassist.rules.cards import ANY_SUIT, JOKER, RANK, RANKS, SUITS, read_card, shoe
from dealerassist.rules.settings import Options, Setting

_SURRENDER = re.compile(rf"\b{SURRENDER}\b", re.IGNORECASE)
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


class Line(NamedTuple):
    """One hand of a seat's, in the order dealt."""

    cards: tuple[str, ...]
    doubled: bool = False

    def __str__(self) -> str:
        return " ".join(f"+{card}" if self.doubled and i == 2 else card for i, card in enumerate(self.cards))


class May(NamedTuple):
    draw: bool
    stand: bool
    why: Message | None = None  # when it is not plain from the total


MUST_DRAW = May(draw=True, stand=False)
MUST_STAND = May(draw=False, stand=True)
CHOOSES = May(draw=True, stand=True)


@dataclass(frozen=True, kw_only=True)
class DrawnHand(BankedHand):
    lines: tuple[Line, ...]
    surrendered: bool = False
    is_over: bool = False  # every one of its lines


def counting_high(low: int, flexible: int, best: int) -> Total:
    """The highest total that does not pass `best`, where each flexible card may count ten more."""
    raised = max(0, min(flexible, (best - low) // 10))
    return Total(low + 10 * raised, raised > 0)


def pips(card: str) -> int:
    """An ace is 1 and a face 10."""
    return 1 if card[0] == "A" else min(RANK[card[0]], 10)


_EVEN_MONEY = logged("even-money", "even money")
_ODDS = logged("odds", "{pays} to {to}")
_POINTS = logged("points", "{points}")
_SOFT = logged("soft", "soft {points}")
_DOUBLED = logged("doubled", "{points} doubled")
_CHOSE_TO_STAND = logged("chose-to-stand", "{hand}, chose to stand on {total}")
_CHOSE_TO_DRAW = logged("chose-to-draw", "{hand}, chose to draw on {total}")
_SPLIT = logged("split", "{hands:and}")
_NATURAL = logged("natural", "a natural")
_TWO_NATURALS = logged("two-naturals", "Two naturals push.")
_NATURAL_WINS = logged("natural-wins", "A natural wins, and pays {odds}.")
_BANKERS_NATURAL = logged("bankers-natural", "The banker has a natural.")
_TIE = logged("tie", "{player} against {banker}: a tie pushes.")
_HIGHER = logged("higher-total", "{player} beats the banker's {banker}.")
_LOWER = logged("lower-total", "{player} loses to the banker's {banker}.")
_SURRENDERED = logged("surrendered", "{hand}, surrendered")
_GIVES_UP_HALF = logged("gives-up-half", "A surrender gives up half the wager.")
BOTH_OVER_LOSES = logged("both-over-loses", "{player} against {banker}, both over: the player loses.")
PLAYER_CLOSER = logged("player-closer", "{player} against {banker}, both over: the player is closer, so it pushes.")
TIE_OVER = logged("tie-over", "{player} against {banker}, both over: the banker takes the tie.")
PLAYER_OVER = logged("player-over", "{player} is over, and the banker has {banker}.")
BANKER_OVER = logged("banker-over", "{player} wins: the banker is over, with {banker}.")
BANKER_CLOSER = logged("banker-closer", "{player} against {banker}, both over: the banker is closer.")


def natural_pays(options: Options) -> Message:
    pays, to = options["natural_pays"]
    return _EVEN_MONEY() if pays == to else _ODDS(pays=pays, to=to)


def higher_total(mine: int, theirs: int) -> tuple[Outcome, Wording]:
    if mine == theirs:
        return "push", _TIE
    return ("win", _HIGHER) if mine > theirs else ("lose", _LOWER)


def closer_player_pushes(mine: int, theirs: int) -> tuple[Outcome, Wording]:
    """With both over."""
    if mine < theirs:
        return "push", PLAYER_CLOSER
    return "lose", TIE_OVER if mine == theirs else BANKER_CLOSER


@cache
def shoe_of(decks: int, jokers: int, ranks: str = RANKS) -> Mapping[str, int]:
    """Made once, since every hand that is read is checked against it."""
    return MappingProxyType(shoe(decks, jokers, ranks))


def check_shoe(seen: Counter[str], supply: Mapping[str, int]) -> None:
    """Refuse more of a card than the shoe holds, whether or not its suit was entered."""
    for card, count in seen.items():
        if card[1] != ANY_SUIT and count > supply.get(card, 0):
            piece = say("the joker") if card == JOKER else say("the {piece}", piece=card)
            raise too_many_pieces(piece, count, supply.get(card, 0))
        if card != JOKER:
            rank = card[0]
            seen_of_rank = sum([seen.get(rank + suit, 0) for suit in SUITS + ANY_SUIT])
            supply_of_rank = len(SUITS) * supply.get(rank + SUITS[0], 0)
            if seen_of_rank > supply_of_rank:
                raise too_many_pieces(say("the {rank:ranks}", rank=RANK[rank]), seen_of_rank, supply_of_rank)


def _what_may_be_done(total: Message | int, may: May, is_banker: bool) -> Message:
    if is_banker:
        if may.draw and may.stand:
            return say("{total}: the banker chooses", total=total)
        if may.draw:
            return say("{total}: the banker must draw", total=total)
        return say("{total}: the banker must stand", total=total)
    if may.draw and may.stand:
        return say("{total}: the player chooses", total=total)
    if may.draw:
        return say("{total}: the player must draw", total=total)
    return say("{total}: the player must stand", total=total)


class DrawnGame(Game[DrawnHand]):
    seats = 8
    piece = "card"
    example = "Ks 4d 2c"
    picker = "rank"
    best: int  # the highest total that is not over
    dealt = 2  # cards, before any draw
    max_cards = 40
    totals = range(2, 34)  # that a finished hand may have

    @abstractmethod
    def total(self, cards: Sequence[str]) -> Total: ...

    @abstractmethod
    def may(self, cards: Sequence[str], turn: Turn[DrawnHand], split: bool) -> May:
        """What may be done on these cards. Prompts and refusals both come from here."""

    @abstractmethod
    def against(self, mine: int, theirs: int, options: Options) -> tuple[Outcome, Wording]:
        """Two totals, neither of them a natural. The reason is given them as `player` and `banker`."""

    def is_natural(self, cards: Sequence[str]) -> bool:
        return False

    def check_raises(self, hand: DrawnHand, turn: Turn[DrawnHand]) -> None:
        raise no_splits_or_doubles(self)

    def read_piece(self, text: str) -> str:
        return read_card(text)

    def check_seen(self, seen: Counter[str], options: Options) -> None:
        check_shoe(seen, self.supply(options))

    def read(self, text: str, options: Options, is_banker: bool = False) -> DrawnHand:
        cards, surrenders = _SURRENDER.subn(" ", text)
        lines = tuple(map(self._line, cards.split("|")))
        if surrenders and not self.has_surrender:
            raise no_surrender()
        if surrenders and (len(lines) > 1 or len(lines[0].cards) > self.dealt):
            raise illegal(say("Only the first two cards are surrendered, and never after a split."))
        natural = len(lines) == 1 and self.is_natural(lines[0].cards)
        makes = _NATURAL() if natural else self._makes(lines, options, is_banker)
        return DrawnHand(
            text=" | ".join(map(str, lines)) + (f" {SURRENDER}" if surrenders else ""),
            pieces=tuple(card for line in lines for card in line.cards),
            makes=_SURRENDERED(hand=makes) if surrenders else makes,
            natural=natural,
            raised=len(lines) > 1 or lines[0].doubled,
            lines=lines,
            surrendered=bool(surrenders),
            is_over=all(self.total(line.cards).points > self.best for line in lines),
        )

    def _line(self, text: str) -> Line:
        before, *after = text.split("+")
        cards = tuple(self.read_pieces(text.replace("+", " ")))
        if not self.dealt <= len(cards) <= self.max_cards:
            why = say(
                "A hand is {least} to {most} cards, but this one has {count}.",
                least=self.dealt,
                most=self.max_cards,
                count=len(cards),
            )
            raise Refusal("impossible-hand", why)
        if after and not (len(after) == 1 and len(self.read_pieces(before)) == 2 and len(cards) == 3):
            raise illegal(say("A double is on the first two cards, for exactly one more."))
        return Line(cards, bool(after))

    def _makes(self, lines: tuple[Line, ...], options: Options, is_banker: bool) -> Message:
        each = [self._line_makes(line, options, is_banker) for line in lines]
        return each[0] if len(each) == 1 else _SPLIT(hands=each)

    def _line_makes(self, line: Line, options: Options, is_banker: bool) -> Message:
        """The total, and for the banker each choice that was made on the way."""
        makes = (_DOUBLED if line.doubled else _POINTS)(points=self.total(line.cards).points)
        if not is_banker:
            return makes
        for count in range(self.dealt, len(line.cards) + 1):
            if self.may(line.cards[:count], Turn(options, is_banker=True), split=False) == CHOOSES:
                total = self.total(line.cards[:count])
                chose = _CHOSE_TO_STAND if count == len(line.cards) else _CHOSE_TO_DRAW
                makes = chose(hand=makes, total=_SOFT(points=total.points) if total.soft else total.points)
        return makes

    def check_draws(self, hand: DrawnHand, turn: Turn[DrawnHand]) -> None:
        if hand.surrendered and (turn.is_banker or hand.natural or (turn.banker and turn.banker.natural)):
            raise illegal(say("Only a player surrenders, and never with a natural or against one."))
        if hand.raised:
            self.check_raises(hand, turn)
        for cards, _ in hand.lines:
            for count in range(self.dealt, len(cards) + 1):
                may = self.may(cards[:count], turn, split=len(hand.lines) > 1)
                drew = count < len(cards)
                if drew and not may.draw:
                    raise illegal(say("{rule}, but drew.", rule=self.hint(cards[:count], may, turn)))
                if not drew and not may.stand:
                    raise illegal(say("{rule}, but stood.", rule=self.hint(cards[:count], may, turn)))

    def hint(self, cards: Sequence[str], may: May, turn: Turn[DrawnHand]) -> Message:
        points, soft = self.total(cards)
        total = say("Soft {points}", points=points) if soft else points
        rule = _what_may_be_done(total, may, turn.is_banker)
        return say("{rule} ({why})", rule=rule, why=may.why) if may.why else rule

    def compare(self, player: DrawnHand, banker: DrawnHand, options: Options) -> tuple[Result, ...]:
        if player.surrendered:
            return (Result("lose", (_GIVES_UP_HALF(),), surrendered=True),)
        if player.natural and banker.natural:
            return (Result("push", (_TWO_NATURALS(),)),)
        if player.natural:
            return (Result("win", (_NATURAL_WINS(odds=natural_pays(options)),), natural=True),)
        if banker.natural:
            return (Result("lose", (_BANKERS_NATURAL(),)),)
        theirs = self.total(banker.lines[0].cards).points
        results = []
        for cards, doubled in player.lines:
            mine = self.total(cards).points
            outcome, why = self.against(mine, theirs, options)
            results.append(Result(outcome, (why(player=mine, banker=theirs),), doubled))
        return tuple(results)

    def bankers_totals(self, turn: Turn[DrawnHand]) -> Sequence[int]:
        """Those that the banker may end on, by what is known."""
        return [self.total(turn.banker.pieces).points] if turn.banker else self.totals

    def agrees(self, reading: Sequence[Result], player: DrawnHand | None, turn: Turn[DrawnHand]) -> bool:
        if player and turn.banker:
            return super().agrees(reading, player, turn)
        first, *others = reading
        if turn.banker and turn.banker.natural:
            return not (others or first.doubled or first.surrendered or first.outcome == "win")
        if first.surrendered or (player and player.surrendered):
            return player is None or player.surrendered == first.surrendered
        if player and player.natural:
            return first.natural or not (others or first.doubled or first.outcome != "push")
        if first.natural:
            return player is None
        if player and [line.doubled for line in player.lines] != [result.doubled for result in reading]:
            return False
        for hand, result in enumerate(reading):
            mine = [self.total(player.lines[hand].cards).points] if player else self.totals
            possible = (self.against(m, t, turn.options)[0] for t in self.bankers_totals(turn) for m in mine)
            may_lose_to_a_natural = self.has_naturals and not turn.banker and result.outcome == "lose"
            if not may_lose_to_a_natural and result.outcome not in possible:
                return False
        return True

    def draft(self, taps: Sequence[str], turn: Turn[DrawnHand]) -> Draft:
        shown = " ".join(taps)
        if len(taps) < self.dealt:
            hint = say_count("Tap the {count} card", "Tap the {count} cards, in the order dealt", self.dealt)
            return Draft(hint, shown)
        may = MUST_STAND if turn.house_way else self.may(taps, turn, split=False)
        return Draft(self.hint(taps, may, turn), shown, hand=shown if may.stand else None, finished=not may.draw)
