"""The commands that save a banked table's dealer taps. Each docstring is its line in the API's documentation."""

from dataclasses import dataclass
from typing import Annotated

from dealerassist.common.fields import one_of, text, whole
from dealerassist.rules.banked.showdown import OUTCOMES
from dealerassist.table.commands import Command


@dataclass(frozen=True)
class SameAgain(Command, name="same-again"):
    """`repeat` and `no-more-bets` in one, with the collection dropped."""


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
