"""Money on the table: wagers, banks, and the people whose parts they are."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated

from dealerassist.common.json_forms import OMIT_EMPTY, OMIT_NONE
from dealerassist.common.money import Amount
from dealerassist.rules.banked.request import Placed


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
class Bonus:
    bet: str
    amount: int


@dataclass(frozen=True, slots=True)
class Wager:
    """A spot's base wager, with the bonus bets beside it. Those are its owner's, so a pool has none."""

    seat: int
    spot: int  # 1 is the seated player's; the rest are the backline
    parts: Parts
    side: Annotated[str | None, OMIT_NONE] = None  # of the coup, in a game that has one
    bonus: Annotated[tuple[Bonus, ...], OMIT_EMPTY] = ()  # in the order of their ids

    def amount_on(self, bet: str) -> int:
        return next((each.amount for each in self.bonus if each.bet == bet), 0)

    def with_bonus(self, bet: str, amount: int) -> "Wager":
        """An amount of 0 takes the bet off."""
        bonus = [each for each in self.bonus if each.bet != bet] + ([Bonus(bet, amount)] if amount else [])
        return replace(self, bonus=tuple(sorted(bonus, key=lambda each: each.bet)))


def as_requested(wagers: Iterable[Wager]) -> tuple[dict[int, Amount], tuple[Placed, ...]]:
    """One seat's wagers, as the `wagers` and the `bets` of a ruling's request."""
    plain = {}
    bets = []
    for wager in wagers:
        if wager.side:
            bets.append(Placed(wager.side, wager.spot, amount_of(wager.parts)))
        else:
            plain[wager.spot] = amount_of(wager.parts)
        bets += [Placed(each.bet, wager.spot, each.amount) for each in wager.bonus]
    return plain, tuple(bets)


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


@dataclass(frozen=True, slots=True)
class HousePart:
    """What the house has in a round that a player banks at its table."""

    wager: int | None  # none if it co-banks
