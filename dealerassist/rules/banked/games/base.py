"""What the table and the ruling need to know of a banked game."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from dealerassist.common.messages import Message, logged, say, say_count
from dealerassist.common.refusal import Refusal
from dealerassist.rules import settings
from dealerassist.rules.banked.games.topics import Topic
from dealerassist.rules.settings import Options, Setting

Outcome = Literal["win", "lose", "push"]
CLOCKWISE, COUNTER_CLOCKWISE = 1, -1
HOUSE_SEAT = 1
NO_SEAT = 0  # action then starts at seat 1
SURRENDER = "surrender"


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
    surrendered: bool = False  # a loss of half


H = TypeVar("H", bound=BankedHand)


@dataclass(frozen=True)
class Turn(Generic[H]):
    """Whose hand is being entered, and what it may depend on."""

    options: Options
    is_banker: bool = False
    house_way: bool = False
    banker: H | None = None
    banker_may_stop: bool = False  # no wager or bet depends on how the banker's hand ends
    up_card: str | None = None  # the banker's, while the rest of that hand is not known


class DraftChoice(NamedTuple):
    """A tap that is not a piece, such as a split."""

    label: Message
    mark: str  # what stands for it among the taps


@dataclass(frozen=True, slots=True)
class Draft:
    """A hand while the dealer is entering it, tap by tap."""

    hint: Message | None  # none once there is nothing more to tap
    shown: str  # the pieces so far
    hand: str | None = None  # the hand, if it may end here
    finished: bool = False  # it must end here
    choices: tuple[DraftChoice, ...] = ()


class Game(ABC, Generic[H]):
    id: str
    label: Message  # its name, for any language
    seats: int
    direction = CLOCKWISE
    dice = True
    dealt_as = "hand"  # what goes to the first seat
    piece: str  # what one is called, and the template that draws it
    how_to_win: Message  # in a sentence or two, for someone who has never seen the game
    example: str  # of a hand, as it is written
    picker: Literal["set", "rank and suit", "rank"]
    has_house_way = True
    has_naturals = False
    has_up_card = False  # the banker's first card shows, the players act on it, and the banker plays last
    max_hands = 1  # more where a seat may split and double
    doubles_after_split = True
    has_surrender = False
    largest_wager_decides = False
    house_seat = HOUSE_SEAT  # where the house banks from; `NO_SEAT` if it holds no hand of its own
    # Where the whole table shares its hands, as in baccarat, those hands are the coup and a seat has none.
    sides: Mapping[str, Message] = MappingProxyType({})  # what a base wager may then be placed on
    coup_readings: Mapping[str, Message] = MappingProxyType({})  # and what the dealer may read in place of the cards
    own_settings: tuple[Setting, ...] = ()

    @property
    def name(self) -> str:
        """In English."""
        return str(self.label)

    def as_set(self, options: Options) -> "Game[H]":
        """The game as these settings make it, where they change one of the attributes above."""
        return self

    @property
    def has_coup(self) -> bool:
        return bool(self.sides)

    def reading_of(self, coup: H) -> str:
        """Which of `coup_readings` it is."""
        return coup.text

    @abstractmethod
    def supply(self, options: Options) -> Mapping[str, int]:
        """How many of each piece the set or shoe holds."""

    @abstractmethod
    def read_piece(self, text: str) -> str:
        """One piece in our own notation."""

    def name_of_piece(self, piece: str) -> Message | None:
        """What a reason calls it, if that cannot be read off its face."""
        return None

    @abstractmethod
    def read(self, text: str, options: Options, is_banker: bool = False) -> H:
        """A hand by itself; one that is not set is set the house way."""

    @abstractmethod
    def compare(self, player: H, banker: H, options: Options) -> tuple[Result, ...]:
        """One result for each of the seat's hands."""

    @abstractmethod
    def draft(self, taps: Sequence[str], turn: Turn[H]) -> Draft: ...

    @abstractmethod
    def rule_card(self, options: Options) -> list[Message]:
        """How the game is played with these settings, in a few sentences."""

    def topics(self, options: Options) -> list[Topic]:
        """For a game whose hands cannot be learnt from its rule card alone."""
        return []

    def house_way_topics(self, options: Options) -> list[Topic]:
        return []

    def house_way_reason(self, hand: H, options: Options) -> list[Message]:
        """Which part of the house way sets these pieces."""
        return []

    def check_draws(self, hand: H, turn: Turn[H]) -> None:
        """Refuse a draw, stand, split or double that the rules forbid."""

    def on_side(self, side: str, coup: H, options: Options) -> Result:
        """The result of a base wager, in a game that has a coup."""
        raise NotImplementedError

    def side_in_a_sentence(self, side: str) -> Message:
        """As in "choose player or banker"."""
        return self.sides[side]

    def takes_commission(self, side: str | None) -> bool:
        return True

    def pushing_hand(self, options: Options) -> Message | None:
        """What the banker may hold that pushes every wager, if there is such a hand."""
        return None

    def pushes_every_wager(self, banker: H, options: Options) -> bool:
        return False

    def waits_for_the_banker(self, played: H | Sequence[Result], options: Options) -> bool:
        """Whether a seat's result must depend on how the banker draws, by its hand or the dealer's reading."""
        return not (played.natural if isinstance(played, BankedHand) else played[0].natural)

    def agrees(self, reading: Sequence[Result], player: H | None, turn: Turn[H]) -> bool:
        """Whether a dealer could truly read this, given the hands that are known."""
        if player is None or turn.banker is None:
            return True
        results = self.compare(player, turn.banker, turn.options)
        return [replace(each, reason=()) for each in results] == [replace(each, reason=()) for each in reading]

    def advise(self, hand: H) -> tuple[Message, bool]:
        """The house way for this hand, and whether the hand is then whole."""
        return hand.makes, True

    def check_seen(self, seen: Counter[str], options: Options) -> None:
        supply = self.supply(options)
        for piece, count in seen.items():
            if count > supply.get(piece, 0):
                raise too_many_pieces(say("the {piece}", piece=piece), count, supply.get(piece, 0))

    @property
    def way_round(self) -> Message:
        return say("clockwise") if self.direction == CLOCKWISE else say("counter-clockwise")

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

    def read_halves(self, text: str, sizes: tuple[int, int], whole_hand: Message) -> list[list[str]]:
        """The two halves of a set hand, larger first, or all its pieces as one list if it is not set.

        `whole_hand` says how many pieces a hand has, as "7 cards", for a refusal.
        """
        halves = sorted((self.read_pieces(half) for half in text.split("/")), key=len, reverse=True)
        found = [len(half) for half in halves]
        larger, smaller = sizes
        if found not in ([larger, smaller], [larger + smaller]):
            why = say(
                "A hand is {whole_hand}, set as {larger} and {smaller}, but this one has {found:and}.",
                whole_hand=whole_hand,
                larger=larger,
                smaller=smaller,
                found=found,
            )
            raise Refusal("impossible-hand", why)
        return halves


def too_many_pieces(piece: Message, count: int, supply: int) -> Refusal:
    """The refusal when there are more of a piece on the table than the set or shoe holds."""
    if not supply:
        return Refusal("impossible-hand", say("This game is played without {piece}.", piece=piece))
    why = say(
        "That puts {count} of {piece} on the table, and the game has only {supply}.",
        count=count,
        piece=piece,
        supply=supply,
    )
    return Refusal("impossible-hand", why)


def no_splits_or_doubles(game: Game[Any]) -> Refusal:
    return illegal(say("{game} has no splits or doubles.", game=game.label))


def no_surrender() -> Refusal:
    return illegal(say("This table has no surrender."))


def no_double_after_split() -> Refusal:
    return illegal(say("At this table a split hand is not doubled."))


def too_many_splits(game: Game[Any]) -> Refusal:
    return illegal(
        say_count("A seat splits to at most {count} hand.", "A seat splits to at most {count} hands.", game.max_hands)
    )


def illegal(why: Message | str) -> Refusal:
    return Refusal("illegal-draw", why)


BEATS = logged("beats", "{player} beats the banker's {banker}")
LOSES_TO = logged("loses-to", "{player} loses to the banker's {banker}")


def two_hands(wins: Sequence[bool]) -> Outcome:
    """Beat both of the banker's hands to win, and neither to lose."""
    return "win" if all(wins) else "push" if any(wins) else "lose"


@dataclass(frozen=True, slots=True)
class SettingHints:
    """What the dealer is told to tap, in a game whose hands are set as two halves."""

    first_half: Message
    second_half: Message
    house_way: Message


def set_draft(taps: Sequence[str], turn: Turn[Any], size: int, hints: SettingHints) -> Draft:
    """A hand of `size` pieces. The first two taps are one half, unless the house way is to set it."""
    if turn.house_way:
        hint = hints.house_way
        shown = " ".join(taps)
    elif len(taps) < 2:
        hint = hints.first_half
        shown = " ".join(taps)
    else:
        hint = hints.second_half
        shown = " ".join([*taps[:2], "/", *taps[2:]])
    if len(taps) >= size:
        return Draft(None, shown, hand=shown, finished=True)
    return Draft(hint, shown)
