"""What the table and the ruling need to know of a banked game."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from dealerassist.common.messages import Message, logged
from dealerassist.common.refusal import Refusal
from dealerassist.rules import settings
from dealerassist.rules.settings import Options, Setting

Outcome = Literal["win", "lose", "push"]
CLOCKWISE, COUNTER_CLOCKWISE = 1, -1


@dataclass(frozen=True, kw_only=True)
class BankedHand:
    """All that one seat holds. Each game adds what it compares."""

    text: str  # in our own notation, set if it was not
    pieces: tuple[str, ...]
    makes: Message  # as a dealer would call it
    house_set: bool = False
    natural: bool = False
    raised: bool = False  # split or doubled
    flags: tuple[str, ...] = ()
    reset_to: str | None = None  # how it plays, if not as it was set


@dataclass(frozen=True, slots=True)
class Result:
    outcome: Outcome
    reason: tuple[Message, ...]  # one for each sentence
    doubled: bool = False
    natural: bool = False  # a win at `natural_pays`


H = TypeVar("H", bound=BankedHand)


@dataclass(frozen=True)
class Turn(Generic[H]):
    """Whose hand is being entered, and what it may depend on."""

    options: Options
    is_banker: bool = False
    house_way: bool = False
    banker: H | None = None
    all_naturals: bool = False  # among the players


@dataclass(frozen=True, slots=True)
class Draft:
    """A hand while the dealer is entering it, tap by tap."""

    hint: str
    shown: str  # the pieces so far
    hand: str | None = None  # the hand, if it may end here
    finished: bool = False  # it must end here
    choices: tuple[tuple[str, str], ...] = ()  # other taps than a piece: each one's label and its mark


class Game(ABC, Generic[H]):
    id: str
    name: str
    seats: int
    direction = CLOCKWISE
    dice = True
    dealt_as = "hand"  # what goes to the first seat
    piece: str  # what one is called, and the template that draws it
    example: str  # of a hand, as it is written
    picker: Literal["set", "rank and suit", "rank"]
    has_house_way = True
    has_naturals = False
    most_hands = 1  # more where a seat may split and double
    largest_wager_decides = False
    own_settings: tuple[Setting, ...] = ()

    @abstractmethod
    def supply(self, options: Options) -> Mapping[str, int]:
        """How many of each piece the set or shoe holds."""

    @abstractmethod
    def read_piece(self, text: str) -> str:
        """One piece in our own notation."""

    @abstractmethod
    def read(self, text: str, options: Options, is_banker: bool = False) -> H:
        """A hand by itself; one that is not set is set the house way."""

    @abstractmethod
    def compare(self, player: H, banker: H, options: Options) -> tuple[Result, ...]:
        """One result for each of the seat's hands."""

    @abstractmethod
    def draft(self, taps: Sequence[str], turn: Turn[H]) -> Draft: ...

    @abstractmethod
    def rule_card(self, options: Options) -> list[str]:
        """How the game is played with these settings, in a few sentences."""

    def check_draws(self, hand: H, turn: Turn[H]) -> None:
        """Refuse a draw, stand, split or double that the rules forbid."""

    def advise(self, hand: H) -> tuple[Message, bool]:
        """The house way for this hand, and whether the hand is then whole."""
        return hand.makes, True

    def check_seen(self, seen: Counter[str], options: Options) -> None:
        supply = self.supply(options)
        for piece, count in seen.items():
            require_enough(count, supply.get(piece, 0), f"the {piece}")

    @property
    def way_round(self) -> str:
        return "clockwise" if self.direction == CLOCKWISE else "counter-clockwise"

    def settings(self) -> dict[str, Setting]:
        return {setting.name: setting for setting in settings.COMMON + self.own_settings}

    def options(self, given: Options) -> dict[str, Any]:
        return settings.spelt_out(self.settings(), given)

    def step(self, seat: int, steps: int = 1) -> int:
        return (seat - 1 + steps * self.direction) % self.seats + 1

    def around_from(self, seat: int) -> list[int]:
        return [self.step(seat, steps) for steps in range(self.seats)]

    def first_seat(self, banker: int, dice: int | None) -> int:
        """The banker's seat counts as 1, and empty seats count. With no dice, it is the next seat."""
        return self.step(banker, dice - 1 if dice else 1)

    def read_pieces(self, text: str) -> list[str]:
        return [self.read_piece(word) for word in re.findall(r"[^\s,]+", text)]

    def read_halves(self, text: str, sizes: tuple[int, int]) -> list[list[str]]:
        """The two halves of a set hand, larger first, or all its pieces as one list if it is not set."""
        halves = sorted((self.read_pieces(half) for half in text.split("/")), key=len, reverse=True)
        found = tuple(map(len, halves))
        if found not in (sizes, (sum(sizes),)):
            raise Refusal(
                "impossible-hand",
                f"A hand is {sum(sizes)} {self.piece}s, set as {sizes[0]} and {sizes[1]}, "
                f"but this one has {' and '.join(map(str, found))}.",
            )
        return halves


def require_enough(count: int, supply: int, what: str) -> None:
    if not supply:
        raise Refusal("impossible-hand", f"This game is played without {what}.")
    if count > supply:
        raise Refusal("impossible-hand", f"That puts {count} of {what} on the table, and the game has only {supply}.")


def illegal(detail: str) -> Refusal:
    return Refusal("illegal-draw", detail)


BEATS = logged("beats", "{player} beats the banker's {banker}")
LOSES_TO = logged("loses-to", "{player} loses to the banker's {banker}")


def two_hands(wins: Sequence[bool]) -> Outcome:
    """Beat both of the banker's hands to win, and neither to lose."""
    return "win" if all(wins) else "push" if any(wins) else "lose"


def set_draft(taps: Sequence[str], turn: Turn[Any], size: int, hints: tuple[str, str, str]) -> Draft:
    """A hand to be set, whose first two pieces are one half. The hints are for that half, the rest, and all."""
    shown = " ".join(taps if turn.house_way or len(taps) < 2 else (*taps[:2], "/", *taps[2:]))
    if len(taps) >= size:
        return Draft("", shown, shown, finished=True)
    return Draft(hints[2 if turn.house_way else len(taps) >= 2], shown)
