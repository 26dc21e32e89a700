"""What a hand of poker is charged, as that is fixed when the hand opens, and who has paid their time."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import Field

from dealerassist.common.json_forms import OMIT_NONE, OMIT_ZERO
from dealerassist.table.parties import Party, wager_at

HALF_HOURS_KEPT = 4  # so that a clock that is put back does not charge for one of them again


def half_hour_of(moment: datetime) -> datetime:
    """When it began: on the hour, or at half past."""
    moment = moment.astimezone(UTC)
    return moment.replace(minute=moment.minute - moment.minute % 30, second=0, microsecond=0)


@dataclass(frozen=True, slots=True)
class TimeDue:
    half_hour: datetime | None  # that it pays for. None only on the screen, for a hand that has not opened
    fee: int  # from each
    players: dict[int, int]  # the patron in each seat that owes it, dealt in or not


@dataclass(frozen=True, slots=True)
class OnTheButton:
    """In Chinese Poker, this player may not be among those who are dealt in."""

    seat: int
    patron: int


@dataclass(frozen=True, slots=True)
class Charges:
    collection: int = 0  # of a whole hand
    no_flop_collection: Annotated[int | None, OMIT_NONE] = None  # none if the hand has no smaller one
    jackpot: Annotated[int, OMIT_ZERO] = 0
    button: Annotated[OnTheButton | None, OMIT_NONE] = None  # who pays those three, in place of the pot
    time: Annotated[TimeDue | None, OMIT_NONE] = None

    @property
    def as_logged(self) -> "Charges | None":
        """None for a hand that has only a collection from the pot, which its entries state anyway."""
        return None if self == Charges(self.collection) else self

    @property
    def payers(self) -> dict[int, int]:
        """The patron in each seat that is charged from its own stack."""
        button = {self.button.seat: self.button.patron} if self.button else {}
        return button | (self.time.players if self.time else {})


@dataclass(frozen=True, slots=True)
class SeatFee:
    """What a seat paid from its own stack, and not through the pot."""

    seat: int
    patron: int
    what: Literal["time", "collection", "jackpot"]
    fee: int

    @property
    def party(self) -> Party:
        return Party("jackpot-drop", self.seat, 1) if self.what == "jackpot" else wager_at(self.seat, 1).fee


SeatFees = Annotated[tuple[SeatFee, ...], Field(exclude_if=lambda fees: not fees)]


@dataclass(frozen=True, slots=True)
class TimePaid:
    half_hour: datetime
    players: tuple[int, ...]  # patrons, with those whose time was waived


@dataclass(frozen=True, slots=True)
class TimeRecord:
    """It is kept by patron, and outlasts an undo, a change of seat and the table's closing."""

    half_hour: datetime | None = None  # that the table is collecting for
    paid: tuple[TimePaid, ...] = ()  # the latest last

    def paid_for(self, half_hour: datetime | None) -> tuple[int, ...]:
        return next((each.players for each in self.paid if each.half_hour == half_hour), ())

    def after(self, time: TimeDue | None) -> "TimeRecord":
        """Once a hand that had this to collect has closed."""
        if time is None or time.half_hour is None:
            return self
        latest = TimePaid(time.half_hour, (*self.paid_for(time.half_hour), *time.players.values()))
        others = (each for each in self.paid if each.half_hour != time.half_hour)
        return replace(self, paid=(*others, latest)[-HALF_HOURS_KEPT:])
