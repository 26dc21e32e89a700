"""What the table and the ruling need to know of a banked game."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from dealerassist.rules import settings
from dealerassist.rules.refusal import Refusal
from dealerassist.rules.settings import Options, Setting

Outcome = Literal["win", "lose", "push"]
CLOCKWISE, COUNTER_CLOCKWISE = 1, -1


@dataclass(frozen=True)
class Hand:
    """All that one seat holds. Each game adds what it compares."""

    text: str  # in our own notation, set if it was not
    pieces: tuple[str, ...]
    house_set: bool = field(default=False, kw_only=True)


@dataclass(frozen=True, slots=True)
class Result:
    outcome: Outcome
    reason: str


@dataclass(frozen=True, slots=True)
class Draft:
    """A hand while the dealer is entering it, piece by piece."""

    hint: str
    hand: str | None = None  # the hand, once it is whole


H = TypeVar("H", bound=Hand)


class Game(ABC, Generic[H]):
    id: str
    name: str
    seats: int
    direction: int
    piece: str  # what one is called, and the template that draws it
    own_settings: tuple[Setting, ...] = ()

    @abstractmethod
    def supply(self, options: Options) -> Mapping[str, int]:
        """How many of each piece the set holds."""

    @abstractmethod
    def read_piece(self, text: str) -> str:
        """One piece in our own notation."""

    @abstractmethod
    def read(self, text: str, options: Options) -> H:
        """A whole hand; one that is not set is set the house way."""

    @abstractmethod
    def compare(self, player: H, banker: H, options: Options) -> Result: ...

    @abstractmethod
    def draft(self, pieces: Sequence[str], house_way: bool) -> Draft: ...

    @abstractmethod
    def describe(self, hand: H) -> str:
        """The hand's strength, as a dealer would call it."""

    def options(self, given: Options) -> dict[str, Any]:
        return settings.spelt_out(settings.COMMON + self.own_settings, given)

    def step(self, seat: int, steps: int = 1) -> int:
        return (seat - 1 + steps * self.direction) % self.seats + 1

    def around_from(self, seat: int) -> list[int]:
        return [self.step(seat, steps) for steps in range(self.seats)]

    def first_seat(self, banker: int, dice: int) -> int:
        """The banker's seat counts as 1, and empty seats count."""
        return self.step(banker, dice - 1)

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


def two_hands(wins: Sequence[bool]) -> Outcome:
    """Beat both of the banker's hands to win, and neither to lose."""
    return "win" if all(wins) else "push" if any(wins) else "lose"
