"""The commands that save a banked table's dealer taps. Each docstring is its line in the API's documentation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from dealerassist.common.fields import Several, cents, one_of, text, whole, yes_or_no
from dealerassist.rules.banked.showdown import OUTCOMES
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
    """Give one result to every unread seat that a bank reaches. One whose result is known already gets that."""

    outcome: Annotated[str, one_of(OUTCOMES)]


@dataclass(frozen=True)
class Collect(Command, name="collect"):
    """Close a round with only its total action and its collection, at a table that is set to record those."""

    action: Annotated[int, cents(1, "All that is in play on the table.")]
    at_least: Annotated[bool, yes_or_no("The action is a round figure that was reached, and not exact.")] = False
    wagers: Annotated[Sequence[int] | None, Several(whole(0, 99), 1, 9, metadata={"description": _WAGERS})] = None
