"""The commands about buy-ins. A field's description is also its label on the floor's form.

They are the floor's kind of command, which the dealer may give too, because no step of a round and no hold stops them.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from dealerassist.common.fields import Moment, cents, text, whole
from dealerassist.table.floor_commands import FloorCommand

Amount = Annotated[int, cents(1, "Amount")]
Number = Annotated[int, whole(1, 2**31 - 1, "Its Number, in the buy-ins report")]
SeatIfAny = Annotated[int | None, whole(1, 99, "Seat (empty for someone standing)")]


@dataclass(frozen=True)
class RecordBuyIn(FloorCommand, name="buy-in"):
    """Record cash that went into the drop box, for chips from the tray."""

    amount: Amount
    seat: SeatIfAny = None


@dataclass(frozen=True)
class UndoBuyIn(FloorCommand, name="undo-buy-in"):
    """Take back a buy-in, while it is still the last thing that was entered at the table."""

    number: Number


@dataclass(frozen=True)
class CorrectBuyIn(FloorCommand, name="correct-buy-in"):
    """Say what a buy-in should have been, at any later time. It takes two signatures."""

    number: Number
    amount: Annotated[int, cents(0, "Amount, or 0 if it was never made")]
    reason: Annotated[str, text(500, "Why")]


@dataclass(frozen=True)
class EnterLateBuyIn(FloorCommand, name="late-buy-in"):
    """Enter a buy-in that was written on paper, or missed. It takes two signatures."""

    bought_at: Annotated[datetime, Moment(metadata={"description": "When, by the room's clock"})]
    amount: Amount
    seat: SeatIfAny = None
    box: Annotated[str, text(40, "Drop box number (if the log has another box on at that time)", least=0)] = ""
