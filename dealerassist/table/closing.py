"""The entries that close a round, at a table of any kind."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from dealerassist.common.money import dollars, signed_dollars
from dealerassist.table.event import Event, Names
from dealerassist.table.events import signed
from dealerassist.table.wagers import Bank, Banker, Wager

MISDEALS = {
    "exposed": "Exposed in the deal",
    "wrong-seat": "Dealt to the wrong seat",
    "wrong-count": "Wrong number dealt",
    "dice": "Cocked or lost dice",
    "defect": "Defective set or deck",
    "other": "Other",
}
# A round dealt on paper has this number plus its sheet's, so that it can be entered while live ones go on.
PAPER = 900_000_000
FREE = "a free collection"
# What a live table refuses, but a sheet may truly record.
IRREGULAR = {
    "barred": "a barred patron had money in the round",
    "staff-banked": "one of the room's staff had money in a bank",
    "both-sides": "one patron had money in a bank and in a wager against it",
}


def round_name(number: int) -> str:
    return f"sheet {number - PAPER}" if number > PAPER else f"round {number}"


@dataclass(frozen=True, slots=True)
class Forgone:
    """A collection that was not taken."""

    seat: int | None  # none for a bank
    spot: int
    reason: str
    fee: int


@dataclass(frozen=True, slots=True)
class Late:
    sheet: int
    played_at: datetime
    dealer: int
    signatures: tuple[int, int]
    flags: tuple[str, ...] = ()  # of `IRREGULAR`

    @property
    def irregular(self) -> str:
        return "; ".join(IRREGULAR[flag] for flag in self.flags)

    def around(self, result: str, names: Names) -> str:
        dealer, signers = names.staff(self.dealer), " and ".join(map(names.staff, self.signatures))
        flagged = f" Flagged: {self.irregular}." if self.flags else ""
        return f"Entered late from sheet {self.sheet}, dealt by {dealer}. {result}{flagged} Signed by {signers}."


@dataclass(frozen=True)
class RoundClosed(Event):
    rules_version: int
    banker: Banker | None
    banks: tuple[Bank, ...]
    wagers: tuple[Wager, ...]
    collection: int
    box: int | None
    deck: str | None
    undos: int
    forgone: tuple[Forgone, ...]
    rates: tuple[tuple[int, int], ...]  # each fee, and how many paid it


@dataclass(frozen=True)
class RoundSettled(RoundClosed, kind="round.settled"):
    revision: int  # of our rules
    request: dict[str, Any]
    ruling: dict[str, Any]
    late: Late | None = None

    def words(self, names: Names) -> str:
        if "awards" in self.ruling:
            result = f"{awards_in_words(self.ruling)} The collection is {dollars(self.collection)}."
        else:
            bank = signed_dollars(sum(bank["net"] for bank in self.ruling["banks"]))
            result = f"The bank's result is {bank}, and the collection {dollars(self.collection)}."
        return self.late.around(result, names) if self.late else f"The round closes. {result}"


def awards_in_words(ruling: dict[str, Any]) -> str:
    each = [
        f"seat {a['seat']} {'gets' if a['cents'] > 0 else 'pays'} {dollars(abs(a['cents']))}"
        for a in ruling["awards"]
        if a["cents"]
    ]
    each += [f"{dollars(ruling['carried'])} stays for the next hand"] if ruling.get("carried") else []
    return f"{', '.join(each).capitalize() or 'No chips move'}."


@dataclass(frozen=True)
class RoundCollected(RoundClosed, kind="round.collected"):
    """A poker hand whose result was not entered, or a paper sheet's tally of such hands."""

    request: dict[str, Any]  # with no seats
    signed_by: int | None = None  # if a result had been given
    late: Late | None = None

    def words(self, names: Names) -> str:
        result = f"The collection is {dollars(self.collection)}.{signed(self.signed_by, names)}"
        return self.late.around(result, names) if self.late else f"The hand closes, with no result entered. {result}"


@dataclass(frozen=True)
class RoundVoided(RoundClosed, kind="round.voided"):
    reason: str
    note: str
    signed_by: int | None

    @property
    def consequence(self) -> str:
        kept = f"The {dollars(self.collection)} collection is kept." if self.collection else "No collection is due."
        return f"Every wager goes back. {kept}"

    def words(self, names: Names) -> str:
        note = f" ({self.note})" if self.note else ""
        return f"Misdeal: {MISDEALS[self.reason].lower()}{note}. {self.consequence}{signed(self.signed_by, names)}"
