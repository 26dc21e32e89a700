"""A banked table's state. Every value is immutable; `apply` makes new ones from events."""

from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

from dealerassist.rules.banked import round_fees, ruling
from dealerassist.rules.banked.games.base import HOUSE_SEAT, BankedHand, Game
from dealerassist.rules.banked.request import FloorCall, Request
from dealerassist.table.banked import round_request
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.base import BaseTable
from dealerassist.table.chips.prompt import just_told
from dealerassist.table.parties import Party
from dealerassist.table.prompt import last_events
from dealerassist.table.wagers import Bank, Banker, FeePayer, HousePart, Parts, Wager


@dataclass(frozen=True, slots=True)
class Clock:
    started: datetime
    banked: tuple[tuple[int, datetime], ...]  # the last two people who count, newest first, and when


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
    new_turn: bool = False  # its banker goes on after that, so the counts of hands start again
    withdrawn: bool = False  # its first banker gave it up
    banker: Banker | None = None
    banks: tuple[Bank, ...] = ()
    wagers: tuple[Wager, ...] = ()  # by seat and spot
    cleared: tuple[tuple[int, int], ...] = ()  # the seats and spots whose wagers were taken off
    bets_closed: bool = False
    dice: int | None = None
    up_card: str | None = None  # the banker's
    hands: dict[int, str] = field(default_factory=dict)  # pieces that have been entered, by seat
    results: dict[int, str] = field(default_factory=dict)  # what each settled seat was settled on
    not_following: tuple[tuple[int, int], ...] = ()  # seats and spots
    waived: tuple[tuple[Party, str], ...] = ()  # each payer, and the reason
    forfeited: tuple[tuple[int, int], ...] = ()
    ruled: dict[int, FloorCall] = field(default_factory=dict)
    box: int | None = None  # the one that the collection was dropped in
    makes: dict[int, dict[str, str]] = field(default_factory=dict)  # by seat and bonus bet: the line that was read
    coup: str | None = None
    pushes: bool = False  # the banker's hand was read as one that pushes every wager
    house: HousePart | None = None  # while a player banks at a house table

    def wagers_at(self, seat: int) -> list[Wager]:
        return [wager for wager in self.wagers if wager.seat == seat]

    def wager_on(self, seat: int, spot: int) -> Wager | None:
        return next((wager for wager in self.wagers if wager.seat == seat and wager.spot == spot), None)

    def wager(self, seat: int, spot: int) -> Parts:
        wager = self.wager_on(seat, spot)
        return wager.parts if wager else ()

    def reading(self, seat: int, bet: str) -> str | None:
        return self.makes.get(seat, {}).get(bet)

    @property
    def has_bonus_bets(self) -> bool:
        return any(wager.bonus for wager in self.wagers)

    @property
    def may_have_results(self) -> bool:
        """If not, there is no need to rule on it to know that nothing is due."""
        return bool(self.results or self.coup or self.pushes)

    @property
    def awaits_a_stake(self) -> bool:
        return self.banker is not None and self.banker.patron is not None and not self.banks

    def is_houses_hand(self, seat: int) -> bool:
        """Whether the house plays this seat's hand against a player's bank."""
        return seat == HOUSE_SEAT and self.house is not None and self.house.wager is not None

    @property
    def seats_against_the_bank(self) -> list[int]:
        houses = [HOUSE_SEAT] if self.is_houses_hand(HOUSE_SEAT) else []
        return [*houses, *dict.fromkeys(wager.seat for wager in self.wagers)]

    def stake(self, bank: int) -> Parts:
        return self.banks[bank - 1].parts if bank <= len(self.banks) else ()

    def is_banker(self, seat: int) -> bool:
        return self.banker is not None and self.banker.seat == seat

    def in_play(self, seat: int) -> bool:
        return self.is_banker(seat) or bool(self.wagers_at(seat)) or self.is_houses_hand(seat)


@dataclass(frozen=True, slots=True)
class Backliner:
    """They are known at a seat by name, or failing that by spot."""

    seat: int
    patron: int | None
    spot: int | None  # only where there is no patron


def backliner(seat: int, spot: int, patron: int | None) -> Backliner:
    return Backliner(seat, patron, None if patron else spot)


@dataclass(frozen=True, slots=True)
class Past:
    """What earlier rounds leave to this one."""

    holder: Banker | None = None  # who last accepted the bank
    run: Run | None = None
    wagered: tuple[int, ...] | None = None  # the seats with money on the last hand; none before a game's first
    banks: tuple[Bank, ...] = ()
    wagers: tuple[Wager, ...] = ()
    admitted: tuple[Backliner, ...] = ()  # who may stay until the bank moves
    free: tuple[FeePayer, ...] = ()  # who is owed a free collection
    clock: Clock | None = None
    against_the_house: tuple[Wager, ...] = ()  # on the last hand, if the house banked it


@dataclass(frozen=True, slots=True)
class Play:
    """All that undo can take back."""

    seats: dict[int, int] = field(default_factory=dict)  # the patron in each occupied seat
    no_backline: tuple[int, ...] = ()
    round: Round = Round()
    past: Past = Past()

    def seat_of(self, patron: int | None) -> int | None:
        return next((seat for seat, seated in self.seats.items() if seated == patron), None)


@dataclass(frozen=True)
class BankedTable(BaseTable):
    rules: BankedRules
    _: KW_ONLY
    next_rules: BankedRules | None = None  # waiting for the open round to close
    resume_due: bool = False
    play: Play = Play()
    base: Play = Play()  # `play` is this, with `steps` applied
    dealt: bool = False  # the dice or a hand have been entered this round, even if that was undone

    @property
    def round(self) -> Round:
        return self.play.round

    @cached_property
    def request(self) -> Request:
        """The open round, as the rules take it."""
        return round_request.request(self)

    @cached_property
    def reckoning(self) -> ruling.Reckoning | None:
        """The round as far as it is settled; nothing until it is known where action starts. Every button asks."""
        begun = self.round.dice is not None if self.game.dice else self.round.bets_closed
        return ruling.reckon(self.request) if begun else None

    @cached_property
    def collection(self) -> round_fees.Collection:
        """As the wagers stand."""
        return round_fees.collection(self.request)

    @cached_property
    def just_told(self) -> set[str]:
        """The parties to which the last tap gave an ordinary payment."""
        return just_told(last_events(self))

    @cached_property
    def entered_hands(self) -> dict[int, BankedHand]:
        """By seat. Every result button is held against them."""
        round, options = self.round, self.rules.options
        return {seat: self.game.read(text, options, round.is_banker(seat)) for seat, text in round.hands.items()}

    @property
    def game(self) -> Game[Any]:
        return self.rules.game

    @property
    def seats(self) -> dict[int, int]:
        return self.play.seats

    def owner_of_bank(self, number: int) -> int | None:
        if number == 1:
            return self.round.banker.patron if self.round.banker else None
        return next((part.patron for part in self.round.stake(number)), None)

    def remembered_patrons(self, now: datetime) -> list[int]:
        round, past = self.round, self.play.past
        money: list[Wager | Bank] = [*round.banks, *round.wagers, *past.banks, *past.wagers, *past.against_the_house]
        patrons = [each.patron for each in (round.banker, past.holder) if each]
        patrons += [part.patron for each in money for part in each.parts]
        patrons += [payer.patron for payer in past.free]
        patrons += [admitted.patron for admitted in past.admitted]
        return [patron for patron in patrons if patron]

    def is_houses_seat(self, seat: int) -> bool:
        return self.rules.house_bank and seat == self.game.house_seat

    @property
    def seat_count(self) -> int:
        return self.game.seats

    @property
    def opened(self) -> bool:
        return self.round.opened

    @property
    def dealing(self) -> bool:
        return self.round.bets_closed
