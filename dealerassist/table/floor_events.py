"""What the floor does at a table, and how the log says it in plain words."""

from dataclasses import dataclass, field
from typing import Annotated

from dealerassist.common.json_forms import OMIT_NONE
from dealerassist.common.money import against, dollars, signed_dollars
from dealerassist.rules.banked.request import FloorCall
from dealerassist.table.banked.state import Clock, Run
from dealerassist.table.event import Event, Names, TypedText
from dealerassist.table.events import PlayEvent
from dealerassist.table.parties import THE_TABLE, Party
from dealerassist.table.payouts import place
from dealerassist.table.tray import Transfer, Tray


def _noted(note: str) -> str:
    return f" ({note})" if note else ""


def both_signatures(signatures: tuple[int, int], names: Names) -> str:
    return f"Signed by {' and '.join(map(names.staff, signatures))}."


@dataclass(frozen=True)
class Counted(Event):
    box: str
    tray: int
    signatures: tuple[int, int]
    dealer: int | None = field(default=None, kw_only=True)  # who held the table
    # None at a table's first count, and in format 1.
    before: Tray | None = field(default=None, kw_only=True)

    @property
    def from_the_cage(self) -> int:
        """Negative for a credit."""
        return 0

    @property
    def expected(self) -> int | None:
        holds = self.before.should_hold if self.before else None
        return None if holds is None else holds + self.from_the_cage

    @property
    def over(self) -> int | None:
        """Negative if the tray is short."""
        return None if self.expected is None else self.tray - self.expected

    @property
    def finding(self) -> str:
        counts = f"The tray counts {dollars(self.tray)}"
        if self.expected is None:
            return f"{counts}."
        return f"{counts}, {against(self.tray, self.expected)}."

    def count(self, names: Names) -> str:
        return f"{self.finding} {both_signatures(self.signatures, names)}"


@dataclass(frozen=True)
class TableOpened(Counted, logged_as="table.opened"):
    def words(self, names: Names) -> str:
        return f"The table opens with drop box {self.box}. {self.count(names)}"


@dataclass(frozen=True)
class BoxSwapped(Counted, logged_as="box.swapped"):
    was: str

    def words(self, names: Names) -> str:
        return f"Drop box {self.was} comes off, and {self.box} goes on. {self.count(names)}"


@dataclass(frozen=True)
class TableClosed(Counted, logged_as="table.closed"):
    def words(self, names: Names) -> str:
        return f"The table closes, and drop box {self.box} comes off. {self.count(names)}"


@dataclass(frozen=True)
class ChipsMoved(Counted, logged_as="chips.moved"):
    kind: str  # fill or credit
    amount: int
    slip: str

    @property
    def from_the_cage(self) -> int:
        return self.transfer.fill - self.transfer.credit

    @property
    def transfer(self) -> Transfer:
        return Transfer(self.kind, self.amount, self.slip)

    def words(self, names: Names) -> str:
        return f"A {self.transfer}, with drop box {self.box}. {self.count(names)}"


@dataclass(frozen=True)
class TransferCorrected(Event, logged_as="transfer.corrected"):
    """The count that went with it stands, so nothing that is expected of the tray changes."""

    corrects: int  # the entry of the fill or the credit
    was: Transfer
    transfer: Transfer
    reason: TypedText
    signatures: tuple[int, int]

    @property
    def over(self) -> int:
        """What it adds to the variance of the count that went with it."""
        return (self.was.fill - self.was.credit) - (self.transfer.fill - self.transfer.credit)

    @property
    def finding(self) -> str:
        return f"It changes that count's variance by {signed_dollars(self.over)}."

    def words(self, names: Names) -> str:
        now = f"was a {self.transfer}" if self.transfer.amount else "was never made"
        corrected = f"The {self.was}, in entry {self.corrects}, {now} ({self.reason})."
        return f"{corrected} {self.finding} {both_signatures(self.signatures, names)}"


@dataclass(frozen=True)
class TrayCounted(Counted, logged_as="tray.counted"):
    def words(self, names: Names) -> str:
        return self.count(names)


@dataclass(frozen=True)
class JackpotBoxChanged(Event, logged_as="jackpot_box.changed"):
    box: str
    was: str | None
    signatures: tuple[int, int]

    def words(self, names: Names) -> str:
        replaced = f", and {self.was} comes off" if self.was else ""
        return f"Jackpot box {self.box} goes on{replaced}. {both_signatures(self.signatures, names)}"


@dataclass(frozen=True)
class DeckChanged(Event, logged_as="deck.changed"):
    deck: str
    was: str | None

    def words(self, names: Names) -> str:
        return f"Deck or set {self.deck} goes into play{f', in place of {self.was}' if self.was else ''}."


@dataclass(frozen=True)
class FloorCalled(Event, logged_as="floor.called"):
    approval: bool
    note: TypedText

    def words(self, names: Names) -> str:
        return f"The dealer calls the floor{' for an approval' if self.approval else ''}{_noted(self.note)}."


@dataclass(frozen=True)
class CallAnswered(Event, logged_as="floor.answered"):
    def words(self, names: Names) -> str:
        return "The call for the floor is cleared."


@dataclass(frozen=True)
class RoundHeld(Event, logged_as="dispute.opened"):
    complaint: TypedText
    seat: int | None
    patron: int | None

    def words(self, names: Names) -> str:
        who = f" from seat {self.seat}" if self.seat else ""
        return f"The round is held over a complaint{who}: {self.complaint}"


@dataclass(frozen=True)
class DisputeDecided(Event, logged_as="dispute.decided"):
    complaint: TypedText
    decision: TypedText
    supervisor: int
    patron: Annotated[int | None, OMIT_NONE] = None  # as in the entry that opened the dispute

    def words(self, names: Names) -> str:
        return f"On the complaint “{self.complaint}”, {names.staff(self.supervisor)} decides: {self.decision}"


@dataclass(frozen=True)
class FeeWaived(PlayEvent, logged_as="fee.waived"):
    payer: Party
    reason: str  # one that the room has published
    supervisor: int

    def words(self, names: Names) -> str:
        whose = "the hand" if self.payer == THE_TABLE else self.payer
        return f"{names.staff(self.supervisor)} waives the collection of {whose}: {self.reason}."


@dataclass(frozen=True)
class WagerForfeited(PlayEvent, logged_as="wager.forfeited"):
    seat: int
    spot: int
    note: TypedText
    supervisor: int

    def words(self, names: Names) -> str:
        return f"{names.staff(self.supervisor)} forfeits the wager on {place(self.seat, self.spot)}{_noted(self.note)}."


@dataclass(frozen=True)
class HandRuled(PlayEvent, logged_as="hand.ruled"):
    seat: int
    ruling: FloorCall
    note: TypedText
    supervisor: int

    def words(self, names: Names) -> str:
        return f"{names.staff(self.supervisor)} rules on seat {self.seat}{_noted(self.note)}. {self.ruling.reason}"


@dataclass(frozen=True)
class OutageNoted(Event, logged_as="outage.noted"):
    def words(self, names: Names) -> str:
        return "Rounds were dealt on paper since the last one here, so the dealer is asked who banks."


@dataclass(frozen=True)
class BankRecounted(Event, logged_as="bank.recounted"):
    round: int
    counts: bool
    run: Run | None
    clock: Clock | None

    def words(self, names: Names) -> str:
        does = "stands again, and counts" if self.counts else "is void, and does not count"
        return f"Round {self.round} {does} as a hand of its banker's."


@dataclass(frozen=True)
class PlayResumed(Event, logged_as="play.resumed"):
    seat: int | None
    patron: int | None
    hands: int

    def words(self, names: Names) -> str:
        who = f"seat {self.seat} ({names.patron(self.patron)}) has banked {self.hands} running" if self.patron else ""
        return f"Play resumes after paper: {who or 'whoever banked last has left'}."
