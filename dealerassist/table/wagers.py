"""Money on the table: wagers, banks, and the people whose parts they are."""

from dataclasses import dataclass
from datetime import datetime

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


def fee_payer(money: Wager | Bank) -> tuple[int, int]:
    """A free collection goes with the spot and the person on it, or with the seat if nobody was named."""
    spot = money.spot if isinstance(money, Wager) else 0
    return spot, money.parts[0].patron or -(money.seat or 0)


@dataclass(frozen=True, slots=True)
class Banker:
    seat: int
    patron: int | None  # none for the house
    seated: bool = True  # not a backliner
    hand: int = 1  # which hand running this is for that person
    since: datetime | None = None
    third_party: ThirdParty | None = None
    restarts_clock: bool = False


# The house takes one of the hands, as it does where the dice count from the dealer.
HOUSE = Banker(1, None)
