"""What a decision about a buy-in needs to know of earlier ones, and of the table's boxes."""

from dataclasses import dataclass
from datetime import datetime
from typing import Protocol


@dataclass(frozen=True, slots=True)
class BuyIn:
    """As it now stands."""

    number: int  # each table numbers its own, from 1
    seat: int | None
    amount: int  # 0 once it has been taken back
    placed: int  # of the box that has the cash
    version: int  # the table's, once it was entered
    counted: bool = False  # it was entered late, after a count of the tray that already lacked its chips


@dataclass(frozen=True, slots=True)
class BoxThen:
    label: str
    placed: int


class BuyInRecords(Protocol):
    """One table's."""

    def find(self, number: int) -> BuyIn | None: ...

    def in_utc(self, moment: datetime) -> datetime:
        """A time with no offset is the room's own."""

    def box_at(self, moment: datetime, label: str | None) -> BoxThen | None:
        """The box that was on. With a label, it may also be one that the log has going on soon afterwards."""

    def is_counted_since(self, moment: datetime) -> bool:
        """Whether the tray is."""

    def entered_late(self, moment: datetime, seat: int | None, amount: int) -> int | None:
        """The number of one just like it."""
