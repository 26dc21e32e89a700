"""A banked round's ruling as a value: who gets what. `ruling.py` works it out."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal

from dealerassist.common.json_forms import OMIT_NONE, OMIT_ZERO
from dealerassist.common.messages import Message, Sentences
from dealerassist.rules.banked.games.base import Outcome

Cover = Literal["full", "partial", "none"]
Nets = dict[tuple[int, int], int]  # cents, by seat and spot


@dataclass(frozen=True, slots=True, kw_only=True)
class Settlement:
    """What one wager gets for one hand."""

    seat: int
    spot: int
    hand: int  # 1, unless the hand was split
    bet: Annotated[str | None, OMIT_NONE, "A bonus bet, `envy`, or in baccarat `player` or `banker`."] = None
    outcome: Annotated[Outcome | None, OMIT_NONE] = None
    line: Annotated[str | None, OMIT_NONE, "The line that a bonus bet is paid on."] = None
    cover: Cover
    in_play: int
    net: int
    commission: Annotated[int, OMIT_ZERO] = 0
    shares: Annotated[tuple[int, ...] | None, OMIT_NONE] = None  # of `net`, for a pool
    bank_left: Annotated[int | None, OMIT_NONE] = None
    reason: Sentences


def spot_nets(settlements: Iterable[Settlement]) -> Nets:
    """What each spot gains, over all the hands of a split and all of its bets."""
    nets: Nets = {}
    for row in settlements:
        nets[row.seat, row.spot] = nets.get((row.seat, row.spot), 0) + row.net
    return nets


def all_reasons(settlements: Iterable[Settlement]) -> Sentences:
    """Each sentence once, however many of the settlements share it."""
    found: list[Message] = []
    for row in settlements:
        found += [sentence for sentence in row.reason if sentence not in found]
    return Sentences(found)


@dataclass(frozen=True, slots=True)
class BankResult:
    net: int
    shares: Annotated[tuple[int, ...] | None, OMIT_NONE] = None
    commission: Annotated[int, OMIT_ZERO, "Of a player who banks at a house table. `net` is after it."] = 0


@dataclass(frozen=True, slots=True)
class HouseResult:
    net: Annotated[int, "All that goes into the tray, commission included."]
    outcome: Annotated[Outcome | None, OMIT_NONE, "Of the house's own wager against a player's bank."] = None


@dataclass(frozen=True, slots=True)
class BankersHand:
    hand: Annotated[str | None, OMIT_NONE] = None  # as it plays, or the coup; none if it was not entered


@dataclass(frozen=True, slots=True)
class SeatsHand:
    seat: int
    hand: str


@dataclass(frozen=True, slots=True)
class FeesDue:
    players: int
    banks: int


@dataclass(frozen=True, slots=True)
class Flag:
    flag: str
    seat: int
    spot: Annotated[int | None, OMIT_NONE] = None


@dataclass(frozen=True, slots=True, kw_only=True)
class BankedRuling:
    kind: Literal["banked"] = "banked"
    first_seat: int
    banker: BankersHand
    seats: tuple[SeatsHand, ...]
    settlements: tuple[Settlement, ...]  # in order of action
    banks: tuple[BankResult, ...]  # one for the house
    fees: FeesDue
    flags: tuple[Flag, ...]
    house: Annotated[HouseResult | None, OMIT_NONE, "If the house has money in the round."] = None

    @property
    def bank_net(self) -> int:
        return sum(bank.net for bank in self.banks)

    @property
    def commission(self) -> int:
        return sum(row.commission for row in self.settlements) + sum(bank.commission for bank in self.banks)

    @property
    def gain_of_the_tray(self) -> int:
        return self.house.net if self.house else self.commission

    def spot_nets(self) -> Nets:
        return spot_nets(self.settlements)

    def spots_with_action(self) -> set[tuple[int, int]]:
        return {(row.seat, row.spot) for row in self.settlements if row.cover != "none"}
