"""What happens to rounds after they have closed, and how the log says it in plain words."""

from dataclasses import dataclass
from typing import Annotated

from dealerassist.common.json_forms import OMIT_EMPTY, OMIT_NONE
from dealerassist.common.money import dollars
from dealerassist.room.corrections.figures import Difference, Figures, Resolution, patrons_in
from dealerassist.table.event import Event, Names, TypedText
from dealerassist.table.parties import Party

RESOLVED: dict[Resolution, str] = {
    "open": "not yet settled",
    "recovered": "settled in chips",
    "paid-by-house": "paid by the house",
    "written-off": "written off",
}


def resolved_in_words(resolution: Resolution, difference: Difference) -> str:
    """`recovered` covers both ways that chips can go."""
    if resolution == "recovered":
        return "paid to them" if difference.short > 0 else "recovered"
    return RESOLVED[resolution]


def over_or_short(difference: Difference) -> str:
    return f"{'short' if difference.short > 0 else 'over'} {dollars(abs(difference.short))}"


@dataclass(frozen=True)
class RoundCorrected(Event, logged_as="round.corrected"):
    corrects: int  # the entry that held the figures until now
    reason: TypedText
    signatures: tuple[int, int]
    revision: int
    figures: Figures
    differences: tuple[Difference, ...]
    resolutions: tuple[Resolution, ...]  # one for each difference
    rebooked: Annotated[tuple[Party, ...], OMIT_EMPTY] = ()  # a paper round's wagers that it gives to other owners

    def words(self, names: Names) -> str:
        each = zip(self.differences, self.resolutions, strict=True)
        money = "; ".join(f"{d.party} is {over_or_short(d)}, {resolved_in_words(how, d)}" for d, how in each)
        owners = patrons_in(self.figures)
        rebooked = "".join(
            f" The wager on {wager} is booked to {' and '.join(map(names.patron, owners[wager]))} instead."
            for wager in self.rebooked
        )
        signed = " and ".join(map(names.staff, self.signatures))
        done = "corrected" if self.figures.request else "voided"
        what = f"The round is {done}, in place of entry {self.corrects} ({self.reason}): {money or 'no money moves'}."
        return f"{what}{rebooked} Signed by {signed}."


@dataclass(frozen=True)
class DifferenceResolved(Event, logged_as="difference.resolved"):
    correction: int
    party: Party
    was: Resolution
    resolution: Resolution
    note: TypedText

    def words(self, names: Names) -> str:
        note = f" ({self.note})" if self.note else ""
        return f"The difference of {self.party} in entry {self.correction} is {RESOLVED[self.resolution]}{note}."


@dataclass(frozen=True)
class DisputeRecorded(Event, logged_as="dispute.recorded"):
    complaint: TypedText
    decision: TypedText
    seat: int | None
    patron: Annotated[int | None, OMIT_NONE] = None  # who had that seat

    def words(self, names: Names) -> str:
        who = f" from seat {self.seat}" if self.seat else ""
        return f"A complaint{who}: “{self.complaint}” The decision: {self.decision}"


@dataclass(frozen=True)
class DeckDefective(Event, logged_as="deck.defective"):
    deck: str
    note: TypedText
    rounds: int

    def words(self, names: Names) -> str:
        return f"Deck or set {self.deck} is found defective ({self.note}). It touched {self.rounds:,} closed rounds."


@dataclass(frozen=True)
class SheetsPrinted(Event, logged_as="sheets.printed"):
    first: int
    last: int

    def words(self, names: Names) -> str:
        return f"Paper round sheets {self.first} to {self.last} are issued."


@dataclass(frozen=True)
class SheetsRecovered(Event, logged_as="sheets.recovered"):
    first: int
    last: int

    def words(self, names: Names) -> str:
        return f"Paper round sheets {self.first} to {self.last}, whose issue the log had lost, are put back on record."
