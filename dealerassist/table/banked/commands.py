"""The commands that only a banked table takes. Each docstring is its line in the API's documentation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from dealerassist.common.fields import Several, cents, one_of, text, whole, yes_or_no
from dealerassist.rules.banked.showdown import OUTCOMES
from dealerassist.table.command_fields import Seat
from dealerassist.table.commands import Command

_WAGERS = """How many pay each of the players' fees, from the lowest band that the limits allow. \
Left out, each seated player but the banker pays the first."""


@dataclass(frozen=True)
class SameAgain(Command, name="same-again"):
    """`repeat` and `no-more-bets` in one, with the collection dropped."""

    all_declined: Annotated[bool, yes_or_no("As for `repeat`.")] = False


@dataclass(frozen=True)
class ChangeDice(Command, name="change-dice"):
    """Put a wrong dice total right. Every seat keeps its reading, and is settled again in the new order."""

    total: Annotated[int, whole(3, 18)]


@dataclass(frozen=True)
class ShowUpCard(Command, name="bankers-up-card"):
    """Blackjack: enter the banker's up card, so that the players' draws are checked against it."""

    card: Annotated[str, text(10)]


@dataclass(frozen=True)
class ReadTheRest(Command, name="read-rest"):
    """Give one result to every player's unread seat that a bank reaches. One whose result is known gets that."""

    outcome: Annotated[str, one_of(OUTCOMES)]


@dataclass(frozen=True)
class Collect(Command, name="collect"):
    """Close a round with only its total action and its collection, at a table that is set to record those."""

    action: Annotated[int, cents(1, "All that is in play on the table.")]
    at_least: Annotated[bool, yes_or_no("The action is a round figure that was reached, and not exact.")] = False
    wagers: Annotated[Sequence[int] | None, Several(whole(0, 99), 1, 9, metadata={"description": _WAGERS})] = None


@dataclass(frozen=True)
class PlaceBonus(Command, name="bonus-bet"):
    """Set, change or remove a bonus bet, beside the wager on a spot."""

    seat: Seat
    spot: Annotated[int, whole(1, 99, load_default=1)]
    bet: Annotated[str, text(40, "One that the table offers.")]
    amount: Annotated[int, cents(0, "0 takes it off.")]


@dataclass(frozen=True)
class ReadBonus(Command, name="read-bonus"):
    """Say which line a seat makes on a bonus bet. One that is never read loses when the round closes."""

    seat: Seat
    bet: Annotated[str, text(40)]
    line: Annotated[str, text(40, "A line of that bet, or `nothing`. One of the banker's hand holds at every seat.")]


@dataclass(frozen=True)
class EnterCoup(Command, name="coup"):
    """Baccarat: give the coup, or correct it. That settles every seat."""

    coup: Annotated[str, text(100, "A reading such as `dragon-7`, or the player hand, a slash and the banker hand.")]


@dataclass(frozen=True)
class ReadPush(Command, name="banker-pushes"):
    """Face Up Pai Gow: say that the banker's hand pushes every wager, or take that back."""

    pushes: Annotated[bool, yes_or_no()] = True


@dataclass(frozen=True)
class SetHouseWager(Command, name="house-wager"):
    """When a player banks at a house table: change what the house wagers against them."""

    amount: Annotated[int, cents(1, "At most the banker's own last wager.")]


@dataclass(frozen=True)
class CoBank(Command, name="co-bank"):
    """When a player banks at a house table: the house takes half of the bank, in place of a hand and a wager."""
