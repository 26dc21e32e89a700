"""What the floor does at a table. A supervisor sends these from anywhere, or signs for them on the dealer's tablet.

A field's description is also its label on the floor's form.
"""

from dataclasses import dataclass
from typing import Annotated

from dealerassist.common.fields import cents, one_of, text, whole
from dealerassist.rules.banked.request import FLOOR_CALLS
from dealerassist.rules.banked.showdown import OUTCOMES
from dealerassist.table.command_fields import Note, YesOrNo
from dealerassist.table.commands import Command

BoxNumber = Annotated[str, text(40, "Drop box number")]
TrayCount = Annotated[int, cents(0, "Tray count")]


@dataclass(frozen=True)
class FloorCommand(Command, name=""):
    pass


@dataclass(frozen=True)
class BoxOrTrayCommand(FloorCommand, name=""):
    pass


@dataclass(frozen=True)
class OpenTable(BoxOrTrayCommand, name="open-table"):
    """Open the table, with its drop box and its tray count. It takes two signatures."""

    box: BoxNumber
    tray: TrayCount
    deck: Annotated[str, text(40, "Deck or tile set number", least=0)] = ""


@dataclass(frozen=True)
class SwapBox(BoxOrTrayCommand, name="swap-box"):
    """Swap the drop box. It takes two signatures."""

    box: BoxNumber
    tray: TrayCount


@dataclass(frozen=True)
class ChangeJackpotBox(BoxOrTrayCommand, name="change-jackpot-box"):
    """Put a jackpot box on, in place of any that is on. It takes two signatures."""

    box: Annotated[str, text(40, "Jackpot box number")]


@dataclass(frozen=True)
class CountTray(BoxOrTrayCommand, name="count-tray"):
    """Count the tray, as after a count that was mistyped. It takes two signatures."""

    tray: TrayCount


@dataclass(frozen=True)
class CloseTable(BoxOrTrayCommand, name="close-table"):
    """Close the table, and take its boxes off. It takes two signatures."""

    tray: TrayCount


@dataclass(frozen=True)
class MoveChips(BoxOrTrayCommand, name="fill-or-credit"):
    """Record a fill from the cage, or a credit to it. It takes two signatures."""

    kind: Annotated[str, one_of(("fill", "credit"), "Fill or credit")]
    amount: Annotated[int, cents(1, "Amount")]
    tray: Annotated[int, cents(0, "Tray count after it")]
    slip: Annotated[str, text(40, "Slip number", least=0)] = ""


@dataclass(frozen=True)
class CorrectTransfer(FloorCommand, name="correct-fill-or-credit"):
    """Say what a fill or a credit that was mistyped should have been. It takes two signatures."""

    entry: Annotated[int, whole(1, 2**53, "Its Entry, in the trays report")]
    kind: Annotated[str, one_of(("fill", "credit"), "Fill or credit")]
    amount: Annotated[int, cents(0, "Amount, or 0 if it was never made")]
    reason: Annotated[str, text(500, "Why")]
    slip: Annotated[str, text(40, "Slip number", least=0)] = ""


@dataclass(frozen=True)
class ChangeDeck(FloorCommand, name="change-deck"):
    """Record a new deck, shoe or tile set."""

    deck: Annotated[str, text(40, "Deck or tile set number")]


@dataclass(frozen=True)
class CallFloor(FloorCommand, name="call-floor"):
    """Call a supervisor, to help or to approve something."""

    approval: YesOrNo = False
    note: Note = ""


@dataclass(frozen=True)
class AnswerCall(FloorCommand, name="answer-call"):
    """Clear the dealer's call."""


@dataclass(frozen=True)
class HoldRound(FloorCommand, name="hold"):
    """Freeze the round over a dispute. Until it is decided, only the floor can act on it."""

    complaint: Annotated[str, text(500, "The complaint")]
    seat: Annotated[int | None, whole(1, 99, "From seat")] = None


@dataclass(frozen=True)
class DecideDispute(FloorCommand, name="decide"):
    """Record the floor's decision, and let the round go on."""

    decision: Annotated[str, text(500, "The decision")]


@dataclass(frozen=True)
class Waive(FloorCommand, name="waive"):
    """Waive one collection, for one of the room's published reasons."""

    asked_last = "reason"

    reason: Annotated[str, text(200, "Published reason")]
    seat: Annotated[int | None, whole(1, 99, "Seat (empty for a bank)")] = None
    spot: Annotated[int, whole(1, 99, "Spot or bank (1 if empty)")] = 1


@dataclass(frozen=True)
class Forfeit(FloorCommand, name="forfeit"):
    """Forfeit a wager that was changed after no more bets, as far as the bank covers it."""

    seat: Annotated[int, whole(1, 99, "Seat")]
    spot: Annotated[int, whole(1, 99, "Spot (1 if empty)")] = 1
    note: Annotated[str, text(200, "Note", least=0)] = ""


@dataclass(frozen=True)
class RuleHand(FloorCommand, name="rule-hand"):
    """Rule on a hand: a foul one loses, a dead one has no action, and after an illegal draw the floor says."""

    seat: Annotated[int, whole(1, 99, "Seat")]
    call: Annotated[str, one_of(FLOOR_CALLS, "Ruling")]
    outcome: Annotated[str | None, one_of(OUTCOMES, "Outcome, after an illegal draw")] = None
    note: Annotated[str, text(200, "Note", least=0)] = ""


@dataclass(frozen=True)
class Resume(FloorCommand, name="resume"):
    """After rounds were dealt on paper: say who banked last, and for how many hands running."""

    seat: Annotated[int | None, whole(1, 99, "Left out if they have gone.", load_default=None)]
    hands: Annotated[int, whole(1, 99, load_default=1)]
