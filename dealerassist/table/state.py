"""A table's state. Every value is immutable; `apply` makes new ones from events."""

from dataclasses import dataclass, field
from typing import Any

from dealerassist.rules.games.base import Game
from dealerassist.rules.money import Amount
from dealerassist.table.event import Written
from dealerassist.table.rules import TableRules


@dataclass(frozen=True, slots=True)
class Part:
    """One person's money in a wager or a bank."""

    patron: int | None
    amount: int


Parts = tuple[Part, ...]


def amount_of(parts: Parts) -> Amount:
    return parts[0].amount if len(parts) == 1 else tuple(part.amount for part in parts)


def total_of(parts: Parts) -> int:
    return sum(part.amount for part in parts)


@dataclass(frozen=True, slots=True)
class Wager:
    seat: int
    spot: int  # 1 is the seated player's; the rest are the backline
    parts: Parts


@dataclass(frozen=True, slots=True)
class Bank:
    seat: int | None  # none for someone who banks behind without a seat
    parts: Parts


@dataclass(frozen=True, slots=True)
class Banker:
    seat: int
    patron: int
    seated: bool = True  # not a backliner


@dataclass(frozen=True, slots=True)
class Run:
    """Who banked the last hand, and for how many hands running that person and that seat have banked."""

    seat: int
    patron: int
    hands: int
    seat_hands: int


@dataclass(frozen=True, slots=True)
class Round:
    opened: bool = False  # from then on it keeps its rules
    unclaimed: bool = False  # everyone declined the bank
    banker: Banker | None = None
    banks: tuple[Bank, ...] = ()
    wagers: tuple[Wager, ...] = ()  # by seat and spot
    bets_closed: bool = False
    dice: int | None = None
    hands: dict[int, str] = field(default_factory=dict)  # pieces that have been entered, by seat
    results: dict[int, str] = field(default_factory=dict)  # what each settled seat was settled on

    def wagers_at(self, seat: int) -> list[Wager]:
        return [wager for wager in self.wagers if wager.seat == seat]

    def wager(self, seat: int, spot: int) -> Parts:
        return next((wager.parts for wager in self.wagers_at(seat) if wager.spot == spot), ())

    def stake(self, bank: int) -> Parts:
        return self.banks[bank - 1].parts if bank <= len(self.banks) else ()

    def is_banker(self, seat: int) -> bool:
        return self.banker is not None and self.banker.seat == seat

    def in_play(self, seat: int) -> bool:
        return self.is_banker(seat) or bool(self.wagers_at(seat))


@dataclass(frozen=True, slots=True)
class Past:
    """What earlier rounds leave to this one."""

    holder: Banker | None = None  # who last accepted the bank
    run: Run | None = None
    wagered: tuple[int, ...] | None = None  # the seats with money on the last hand; none before a game's first
    banks: tuple[Bank, ...] = ()
    wagers: tuple[Wager, ...] = ()
    admitted: tuple[tuple[int, int], ...] = ()  # see `backliner`
    recent_wagers: tuple[int, ...] = ()  # newest first
    recent_stakes: tuple[int, ...] = ()

    def hands_banked(self, patron: int) -> int:
        return self.run.hands if self.run and self.run.patron == patron else 0


def backliner(seat: int, spot: int, part: Part) -> tuple[int, int]:
    """A backliner is known at a seat by name, or failing that by spot."""
    return seat, part.patron or -spot


@dataclass(frozen=True, slots=True)
class Play:
    """All that undo can take back."""

    seats: dict[int, int] = field(default_factory=dict)  # the patron in each occupied seat
    no_backline: tuple[int, ...] = ()
    round: Round = Round()
    past: Past = Past()

    def seat_of(self, patron: int | None) -> int | None:
        return next((seat for seat, seated in self.seats.items() if seated == patron), None)


@dataclass(frozen=True, slots=True)
class Dealer:
    staff: int
    tablet: int | None  # none for a client with an API token


@dataclass(frozen=True, slots=True)
class Step:
    """The events of one command that can still be undone."""

    version: int
    events: tuple[Written, ...]


@dataclass(frozen=True, slots=True)
class Table:
    id: str
    rules: TableRules
    version: int = 0  # how many commands have changed the table
    next_rules: TableRules | None = None  # waiting for the open round to close
    dealer: Dealer | None = None
    number: int = 1  # of the round being played or offered
    play: Play = Play()
    base: Play = Play()  # `play` is this, with `steps` applied
    steps: tuple[Step, ...] = ()
    dealt: bool = False  # the dice have been in this round, even if that was undone
    news: tuple[Written, ...] = ()  # what the last tap has to tell the dealer

    @property
    def round(self) -> Round:
        return self.play.round

    @property
    def game(self) -> Game[Any]:
        return self.rules.game
