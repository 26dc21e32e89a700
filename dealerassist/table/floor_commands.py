"""What the floor does at a table. A supervisor sends these from anywhere, or signs for them on the dealer's tablet."""

from dataclasses import dataclass

from dealerassist.table.commands import Command


@dataclass(frozen=True)
class FloorCommand(Command, name=""):
    pass


@dataclass(frozen=True)
class OpenTable(FloorCommand, name="open-table"):
    """Open the table, with its drop box and its tray count. It takes two signatures."""

    box: str
    tray: int
    deck: str = ""


@dataclass(frozen=True)
class SwapBox(FloorCommand, name="swap-box"):
    """Swap the drop box. It takes two signatures."""

    box: str
    tray: int


@dataclass(frozen=True)
class CloseTable(FloorCommand, name="close-table"):
    """Close the table, and take its drop box off. It takes two signatures."""

    tray: int


@dataclass(frozen=True)
class MoveChips(FloorCommand, name="fill-or-credit"):
    """Record a fill from the cage, or a credit to it. It takes two signatures."""

    kind: str
    amount: int
    tray: int
    slip: str = ""


@dataclass(frozen=True)
class ChangeDeck(FloorCommand, name="change-deck"):
    """Record a new deck, shoe or tile set."""

    deck: str


@dataclass(frozen=True)
class CallFloor(FloorCommand, name="call-floor"):
    """Call a supervisor, to help or to approve something."""

    approval: bool = False
    note: str = ""


@dataclass(frozen=True)
class AnswerCall(FloorCommand, name="answer-call"):
    """Clear the dealer's call."""


@dataclass(frozen=True)
class HoldRound(FloorCommand, name="hold"):
    """Freeze the round over a dispute. Until it is decided, only the floor can act on it."""

    complaint: str
    seat: int | None = None


@dataclass(frozen=True)
class DecideDispute(FloorCommand, name="decide"):
    """Record the floor's decision, and let the round go on."""

    decision: str


@dataclass(frozen=True)
class Waive(FloorCommand, name="waive"):
    """Waive one collection, for one of the room's published reasons."""

    reason: str
    seat: int | None = None  # none for a bank
    spot: int = 1


@dataclass(frozen=True)
class Forfeit(FloorCommand, name="forfeit"):
    """Forfeit a wager that was changed after no more bets, as far as the bank covers it."""

    seat: int
    spot: int = 1
    note: str = ""


@dataclass(frozen=True)
class RuleHand(FloorCommand, name="rule-hand"):
    """Rule on a hand: a foul one loses, a dead one has no action, and after an illegal draw the floor says."""

    seat: int
    call: str
    outcome: str | None = None
    note: str = ""


@dataclass(frozen=True)
class Resume(FloorCommand, name="resume"):
    """After rounds were dealt on paper: say who banked last, and for how many hands running."""

    seat: int | None
    hands: int
