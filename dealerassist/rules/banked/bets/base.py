"""What the table and the ruling need to know of a bonus bet."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Annotated, Any, Literal, NamedTuple

from dealerassist.common.json_forms import OMIT_EMPTY, OMIT_NONE, OMIT_ZERO
from dealerassist.common.messages import Message
from dealerassist.rules.banked.games.base import Game, Result
from dealerassist.rules.settings import Options

NOTHING = "nothing"  # the dealer's reading of a bet that makes no line
ENVY = "envy"  # what stands for the bet in a row that pays Envy


@dataclass(frozen=True, slots=True)
class PayTable:
    """A bonus bet as one table offers it."""

    bet: str
    pays: dict[str, tuple[int, int]]  # by line, as 3 to 1. 0 to 1 is a push
    max: Annotated[int | None, OMIT_NONE] = None
    envy: Annotated[dict[str, int], OMIT_EMPTY] = field(default_factory=dict)  # cents, by line
    envy_from: Annotated[int, OMIT_ZERO] = 0  # the least bet that gets it

    def in_play(self, cents: int) -> int:
        return cents if self.max is None else min(cents, self.max)

    def most_paid(self, cents: int) -> int:
        return max(self.in_play(cents) * pays // to for pays, to in self.pays.values())

    def best_paid(self, lines: Iterable[str]) -> str | None:
        """Of two that pay the same, the first."""
        return max((line for line in lines if line in self.pays), key=lambda n: Fraction(*self.pays[n]), default=None)

    def envy_for(self, lines: Iterable[str]) -> int:
        """Of one hand."""
        return max((self.envy.get(line, 0) for line in lines), default=0)


@dataclass(frozen=True, slots=True)
class Hands:
    """What a seat's bet may depend on. A hand is None unless it was entered."""

    game: Game[Any]
    options: Options
    seat: Any
    banker: Any  # in a game with a coup, that
    reading: str | None = None  # the dealer's, of this bet at this seat
    all_push: bool = False  # the banker's hand pushes every wager, by its cards or by the dealer's word


class Made(NamedTuple):
    """The lines of a bet, as far as the hands that are known tell them."""

    sure: Collection[str]
    possible: Collection[str]  # those that are sure, too

    @property
    def is_known(self) -> bool:
        return len(self.sure) == len(self.possible)


def exactly(*lines: str) -> Made:
    return Made(lines, lines)


class Shown(NamedTuple):
    """Something that a line proves about the seat's hand or the banker's."""

    whose: Literal["seat", "banker"]
    what: str
    is_so: bool


class BonusBet(ABC):
    games: tuple[str, ...]  # by id
    name: Message
    rule: Message  # for the rule card
    lines: Mapping[str, Message]  # each with its name, the rarest first
    common: PayTable  # which set-up starts from. It has the bet's id
    implies: Mapping[str, Sequence[str]] = {}  # the other lines that a line is sure to make
    shows: Mapping[str, Shown] = {}  # by line: what it says of a hand, where another bet's line could deny that
    is_shared = False  # it makes the same at every seat
    is_placed_after_the_deal = False
    banker_must_finish = False  # while one is placed

    @property
    def id(self) -> str:
        return self.common.bet

    @property
    def has_envy(self) -> bool:
        return bool(self.common.envy)

    @abstractmethod
    def made(self, hands: Hands) -> Made: ...

    @property
    def not_known(self) -> Made:
        return Made((), self.lines)

    def check_placed(self, cents: int, wager: int, up_card: str | None) -> None:
        """Refuse a bet that breaks its own rule. `wager` is what its spot has in play."""
        return

    def usual_amount(self, wager: int) -> int | None:
        """What nearly everyone bets beside a wager of this much, if there is such an amount."""
        return None

    def at_other_seats(self, reading: str, theirs: str | None) -> str | None:
        """What another seat's reading becomes, now that the dealer has read this at one."""
        return reading if self.is_shared else theirs

    def rules_out(self, reading: str, results: Sequence[Result]) -> bool:
        """Whether no seat can have these results, if the bet is truly read as this."""
        return False

    def shows_a_push(self, reading: str, options: Options) -> bool | None:
        """Whether this reading means that the banker's hand pushes every wager. None if it does not tell."""
        return None

    def with_reading(self, made: Made, reading: str | None) -> list[str]:
        """Every line that is made, the rarest first. The cards speak: a reading only adds what they leave open."""
        read = (reading, *self.implies.get(reading, ())) if reading else ()
        return [line for line in self.lines if line in made.sure or (line in read and line in made.possible)]
