"""What a table's tray should hold: its last count, and all that the log says has moved since."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated

from dealerassist.common.json_forms import OMIT_ZERO
from dealerassist.common.money import dollars
from dealerassist.table.chips.ledger import TRAY, Owner, Posting


@dataclass(frozen=True, slots=True)
class Tray:
    """Each movement is what the tray gained, and is negative for what it paid out."""

    last_count: int
    play: int = 0  # as the house's bank, and in commission
    refunds: int = 0  # fees that the dealer gave back, since nothing comes out of a box
    corrections: int = 0  # differences that were settled in chips
    earlier_paper: int = 0  # by paper rounds that were dealt before the last count, which has those chips already
    unrecorded: int = 0  # how many rounds the house banked with no payouts entered
    buy_ins: Annotated[int, OMIT_ZERO] = 0  # chips that were sold for cash, which went into the drop box

    @property
    def on_record(self) -> int:
        return self.last_count + self.play + self.refunds + self.corrections + self.buy_ins

    @property
    def should_hold(self) -> int | None:
        """None if that cannot be known."""
        return None if self.unrecorded else self.on_record

    def after(self, postings: Iterable[Posting]) -> "Tray":
        play, refunds = gains_of_the_tray(postings)
        return replace(self, play=self.play + play, refunds=self.refunds + refunds)


@dataclass(frozen=True, slots=True)
class Transfer:
    """A fill from the cage, or a credit to it."""

    kind: str  # fill or credit
    amount: int  # 0 for one that turns out not to have been made
    slip: str

    @property
    def fill(self) -> int:
        return self.amount if self.kind == "fill" else 0

    @property
    def credit(self) -> int:
        return self.amount - self.fill

    def __str__(self) -> str:
        slip = f", slip {self.slip}" if self.slip else ""
        return f"{self.kind} of {dollars(self.amount)}{slip}"


def gains_of_the_tray(postings: Iterable[Posting]) -> tuple[int, int]:
    """By play, and by refunds."""
    play = refunds = 0
    for posting in postings:
        if posting.other != TRAY:
            continue
        if Owner(posting.party).is_fee:
            refunds -= posting.cents
        else:
            play -= posting.cents
    return play, refunds
