"""The entries that close a round, at a table of any kind."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import Field

from dealerassist.common.json_forms import OMIT_EMPTY, OMIT_NONE, OMIT_ZERO
from dealerassist.common.messages import Message, say
from dealerassist.common.money import dollars, signed_dollars
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.rules.banked.request import FloorCall
from dealerassist.rules.poker.answer import PokerRuling
from dealerassist.rules.registry import Ruling
from dealerassist.table.event import Event, Names, TypedText
from dealerassist.table.events import signed
from dealerassist.table.parties import THE_TABLE, Party
from dealerassist.table.payouts import place, seats_in_words
from dealerassist.table.poker_charges import Charges, SeatFees
from dealerassist.table.wagers import Bank, Banker, Wager

MISDEALS = {
    "exposed": say("Exposed in the deal"),
    "wrong-seat": say("Dealt to the wrong seat"),
    "wrong-count": say("Wrong number dealt"),
    "dice": say("Cocked or lost dice"),
    "defect": say("Defective set or deck"),
    "other": say("Other"),
}
# A round dealt on paper has this number plus its sheet's, so that it can be entered while live ones go on.
PAPER = 900_000_000
MAX_SHEET = 99_999_999
# What a live table refuses, but a sheet may truly record.
IRREGULAR = {
    "barred": "a barred patron had money in the round",
    "staff-banked": "one of the room's staff had money in a bank",
    "both-sides": "one patron had money in a bank and in a wager against it",
    "long-turn": "the banker had more hands running than a turn allows",
    "later-box": "its fees are in a box that the log shows going on only afterwards",
}


def round_name(number: int) -> str:
    return f"sheet {number - PAPER}" if number > PAPER else f"round {number}"


def round_slug(number: int) -> str:
    """As an address or a file's name has it: `12`, or `sheet-6`."""
    return f"sheet-{number - PAPER}" if number > PAPER else str(number)


def round_number(typed: str) -> int:
    """The log's number for `12`, `round 12`, `sheet 6` or `sheet-6`."""
    if sheet := re.fullmatch(r"sheet[ -]*([1-9][0-9]{0,7})", typed.strip(), re.IGNORECASE):
        return PAPER + int(sheet[1])
    if round := re.fullmatch(r"(?:round[ -]*)?([1-9][0-9]{0,8})", typed.strip(), re.IGNORECASE):
        return int(round[1])
    raise Refusal("bad-request", f"{quoted(typed)} is not a round, such as 12 or sheet 6.", field="round")


@dataclass(frozen=True, slots=True)
class Forgone:
    """A collection that was not taken."""

    payer: Party
    reason: str | None  # for a waiver, one that the room has published; none for a free collection
    fee: int


def why_forgone(reason: str | None) -> str:
    return reason or "a free collection"


@dataclass(frozen=True, slots=True)
class Discrepancy:
    """An amount that the dealer wrote on a sheet, and that the rules do not give."""

    seat: int | None  # none for the collection
    written: int
    due: int

    def __str__(self) -> str:
        if self.seat is None:
            written, due = dollars(self.written), dollars(self.due)
            return f"the sheet has a collection of {written}, where the rules give {due}"
        written, due = signed_dollars(self.written), signed_dollars(self.due)
        return f"the sheet has {written} for seat {self.seat}, where the rules give {due}"


@dataclass(frozen=True, slots=True)
class SheetPlayer:
    seat: int
    patron: int


@dataclass(frozen=True, slots=True)
class Late:
    sheet: int
    played_at: datetime
    dealer: int
    signatures: tuple[int, int]
    flags: tuple[str, ...] = ()  # of `IRREGULAR`
    players: Annotated[tuple[SheetPlayer, ...], OMIT_EMPTY] = ()  # those whom the sheet names for a seat
    declined: Annotated[tuple[int, ...], OMIT_EMPTY] = ()  # the seats that were offered the bank, and said no
    discrepancies: Annotated[tuple[Discrepancy, ...], OMIT_EMPTY] = ()
    jackpot_box: Annotated[int | None, OMIT_NONE] = None  # its `placed`, unless it is the one that was on at the time

    @property
    def irregular(self) -> str:
        return "; ".join([*(IRREGULAR[flag] for flag in self.flags), *map(str, self.discrepancies)])

    def around(self, result: str, names: Names) -> str:
        dealer = names.staff(self.dealer)
        signers = " and ".join(map(names.staff, self.signatures))
        declined = f" The bank was declined by {seats_in_words(self.declined)}." if self.declined else ""
        flagged = f" Flagged: {self.irregular}." if self.irregular else ""
        entered = f"Entered late from sheet {self.sheet}, dealt by {dealer}."
        return f"{entered}{declined} {result}{flagged} Signed by {signers}."


RequestJson = Annotated[dict[str, Any], Field(description="As `POST /rulings` takes it, with every setting spelt out.")]
RoundKind = Literal["banked", "poker"]


@dataclass(frozen=True, kw_only=True)
class RoundClosed(Event):
    """The defaults are those of a round that took no money."""

    kind: RoundKind
    rules_version: int
    banker: Banker | None = None
    banks: tuple[Bank, ...] = ()
    wagers: tuple[Wager, ...] = ()
    collection: int = 0
    box: int | None = None  # the `placed` of the one that the collection went into
    deck: str | None = None
    undos: int = 0
    forgone: tuple[Forgone, ...] = ()
    rates: tuple[tuple[int, int], ...] = ()  # each fee, and how many paid it
    # Only in poker, and left out of the log where the table has no use for them:
    jackpot: Annotated[int, OMIT_ZERO] = 0  # no part of `collection`
    from_seats: SeatFees = ()  # the part of those two that seats paid from their own stacks
    charges: Annotated[Charges | None, OMIT_NONE] = None
    no_flop: Annotated[bool, OMIT_ZERO] = False

    @property
    def fees_in_words(self) -> str:
        no_flop = ", with no flop or draw" if self.no_flop else ""
        jackpot = f" The jackpot drop is {dollars(self.jackpot)}." if self.jackpot else ""
        return f"The collection is {dollars(self.collection)}{no_flop}.{jackpot}"

    def fees_not_taken(self) -> list[str]:
        return [
            f"{dollars(each.fee)} is not collected from {'the table' if each.payer == THE_TABLE else each.payer} "
            f"({why_forgone(each.reason)})."
            for each in self.forgone
        ]


@dataclass(frozen=True, kw_only=True)
class RoundSettled(RoundClosed, logged_as="round.settled"):
    revision: int  # of our rules
    request: RequestJson
    ruling: Ruling
    late: Late | None = None

    def words(self, names: Names) -> str:
        if isinstance(self.ruling, PokerRuling):
            result = f"{awards_in_words(self.ruling)} {self.fees_in_words}"
        else:
            bank = signed_dollars(self.ruling.bank_net)
            result = f"The bank's result is {bank}, and the collection {dollars(self.collection)}."
        if self.late:
            return self.late.around(" ".join([result, *self._floor_rulings(), *self.fees_not_taken()]), names)
        return f"The round closes. {result}"

    def _floor_rulings(self) -> list[str]:
        """A round on paper has no entries of its own for them."""
        found = []
        for seat in self.request["seats"]:
            if floor := seat.get("floor"):
                found.append(f"Seat {seat['seat']}: {FloorCall(floor['call'], floor['outcome']).reason}")
            found += [f"The wager on {place(seat['seat'], spot)} is forfeited." for spot in seat.get("forfeited", ())]
        return found


def awards_in_words(ruling: PokerRuling) -> str:
    each = [
        f"seat {award.seat} {'gets' if award.cents > 0 else 'pays'} {dollars(abs(award.cents))}"
        for award in ruling.awards
        if award.cents
    ]
    if ruling.carried:
        each.append(f"{dollars(ruling.carried)} stays for the next hand")
    return f"{', '.join(each).capitalize() or 'No chips move'}."


@dataclass(frozen=True, slots=True)
class TotalAction:
    """All that was in play on a banked table, where the wagers were not entered one by one."""

    cents: int
    at_least: bool  # the dealer gave only a round figure that it had reached

    def __str__(self) -> str:
        return dollars(self.cents) + (" or more" if self.at_least else "")


@dataclass(frozen=True, kw_only=True)
class RoundCollected(RoundClosed, logged_as="round.collected"):
    """A round with no payouts entered, or a paper sheet's tally of such hands of poker."""

    request: RequestJson  # with no seats
    signed_by: int | None = None  # if a result had been given
    late: Late | None = None
    action: TotalAction | None = None  # in a banked game
    bankers_fee: int = 0  # the banker's part of the collection

    def words(self, names: Names) -> str:
        if self.action:
            figures = f"The action is {self.action}, and the collection {dollars(self.collection)}."
            return f"The round closes with no payouts entered. {figures}"
        result = f"{self.fees_in_words}{signed(self.signed_by, names)}"
        if self.late:
            return self.late.around(" ".join([result, *self.fees_not_taken()]), names)
        return f"The hand closes, with no result entered. {result}"


@dataclass(frozen=True, kw_only=True)
class RoundVoided(RoundClosed, logged_as="round.voided"):
    reason: str  # one of `MISDEALS`
    note: TypedText
    signed_by: int | None

    @property
    def consequence(self) -> Message:
        if self.collection:
            return say("Every wager goes back. The {amount:dollars} collection is kept.", amount=self.collection)
        return say("Every wager goes back. No collection is due.")

    def words(self, names: Names) -> str:
        note = f" ({self.note})" if self.note else ""
        return f"Misdeal: {str(MISDEALS[self.reason]).lower()}{note}. {self.consequence}{signed(self.signed_by, names)}"
