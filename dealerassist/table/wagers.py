"""Money on the table: wagers, banks, and the people whose parts they are."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from dealerassist.common.json_forms import OMIT_NONE
from dealerassist.common.money import Amount


@dataclass(frozen=True, slots=True)
class Part:
    """One person's money in a wager or a bank."""

    patron: int | None
    amount: int


Parts = tuple[Part, ...]


def amount_of(parts: Parts) -> Amount:
    return parts[0].amount if len(parts) == 1 else tuple(part.amount for part in parts)


def total_of(parts: Parts) -> int:
    return sum(part.amount for part in parts)


@dataclass(frozen=True, slots=True)
class Wager:
    seat: int
    spot: int  # 1 is the seated player's; the rest are the backline
    parts: Parts


@dataclass(frozen=True, slots=True)
class ThirdParty:
    """A licensed banking company's employee."""

    patron: int
    company: str
    badge: str


@dataclass(frozen=True, slots=True)
class Bank:
    seat: int | None  # none for someone who banks behind without a seat
    parts: Parts
    third_parties: tuple[ThirdParty, ...] = ()


@dataclass(frozen=True, slots=True)
class FeePayer:
    """Whom a free collection is owed to. It goes with the spot and its patron, or with the seat if nobody was named."""

    spot: int | None  # none for a bank
    patron: int | None
    seat: int | None  # only where there is no patron


def fee_payer(money: Wager | Bank) -> FeePayer:
    patron = money.parts[0].patron
    return FeePayer(money.spot if isinstance(money, Wager) else None, patron, None if patron else money.seat)


@dataclass(frozen=True, slots=True)
class Banker:
    seat: int
    patron: int | None  # none for the house
    seated: bool = True  # not a backliner
    hand: int = 1  # which hand running this is for that person
    since: datetime | None = None
    third_party: ThirdParty | None = None
    restarts_clock: bool = False
    earlier_id: Annotated[int | None, OMIT_NONE] = None  # a linked id, under which this person last had the bank


# The house takes one of the hands, as it does where the dice count from the dealer.
HOUSE = Banker(1, None)
