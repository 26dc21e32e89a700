"""What the log holds of buy-ins, and how it says that in plain words."""

from dataclasses import dataclass
from datetime import datetime

from dealerassist.common.money import dollars, signed_dollars
from dealerassist.table.event import Event, Names, TypedText
from dealerassist.table.floor_events import both_signatures


@dataclass(frozen=True)
class BuyInEvent(Event):
    number: int  # each table numbers its own, from 1
    placed: int  # of the box that has the cash

    @property
    def cash(self) -> int:
        """What it adds to the box, and so takes from the tray."""
        raise NotImplementedError


@dataclass(frozen=True)
class NewBuyIn(BuyInEvent):
    box: str
    seat: int | None
    amount: int

    @property
    def cash(self) -> int:
        return self.amount

    @property
    def what(self) -> str:
        where = f"at seat {self.seat}" if self.seat else "from no seat"
        return f"{dollars(self.amount)} {where}, into drop box {self.box}"


@dataclass(frozen=True)
class BuyInRecorded(NewBuyIn, logged_as="buy_in.recorded"):
    patron: int | None  # who had that seat

    def words(self, names: Names) -> str:
        who = f" It is for {names.patron(self.patron)}." if self.patron else ""
        return f"Buy-in {self.number} is {self.what}.{who}"


@dataclass(frozen=True)
class BuyInUndone(BuyInEvent, logged_as="buy_in.undone"):
    was: int

    @property
    def cash(self) -> int:
        return -self.was

    def words(self, names: Names) -> str:
        return f"Buy-in {self.number}, of {dollars(self.was)}, is taken back before anything else is entered."


@dataclass(frozen=True)
class BuyInEnteredLate(NewBuyIn, logged_as="buy_in.entered_late"):
    bought_at: datetime
    counted: bool  # the tray has been counted since, so its next count is not to expect this
    signatures: tuple[int, int]

    def words(self, names: Names) -> str:
        entered = f"Buy-in {self.number} is entered late: {self.what}."
        return f"{entered}{_of_an_earlier_count(self)} {both_signatures(self.signatures, names)}"


@dataclass(frozen=True)
class BuyInCorrected(BuyInEvent, logged_as="buy_in.corrected"):
    was: int
    amount: int
    counted: bool  # as for one that is entered late
    reason: TypedText
    signatures: tuple[int, int]

    @property
    def cash(self) -> int:
        return self.amount - self.was

    def words(self, names: Names) -> str:
        now = f"was {dollars(self.amount)}" if self.amount else "was never made"
        corrected = f"Buy-in {self.number}, on record as {dollars(self.was)}, {now} ({self.reason})."
        return f"{corrected}{_of_an_earlier_count(self)} {both_signatures(self.signatures, names)}"


SignedBuyInEvent = BuyInEnteredLate | BuyInCorrected


def is_counted_already(event: BuyInEvent) -> bool:
    """Whether its chips had left the tray by the last count."""
    return isinstance(event, SignedBuyInEvent) and event.counted


def _of_an_earlier_count(event: SignedBuyInEvent) -> str:
    change = signed_dollars(event.cash)
    return f" It changes the variance of an earlier count of the tray by {change}." if event.counted else ""
