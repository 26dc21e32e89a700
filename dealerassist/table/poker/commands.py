"""What a dealer can ask of a poker table. Each docstring is the command's line in the API's documentation."""

from dataclasses import dataclass
from typing import Annotated

from dealerassist.common.fields import cents, text, yes_or_no
from dealerassist.table.command_fields import Cents, Seat, YesOrNo
from dealerassist.table.commands import Command

_HAND = (
    "Its cards, with / between rows or melds; or `win` for the last one left; "
    "or `side-pot` for the last one left in a side pot, who gives up the other pots unseen."
)


@dataclass(frozen=True)
class SetButton(Command, name="button"):
    """Poker: put the button on a seat, between hands."""

    seat: Seat


@dataclass(frozen=True)
class SitOut(Command, name="sit-out"):
    """Poker: a player keeps their seat but is not dealt in, or comes back."""

    seat: Seat
    away: YesOrNo


@dataclass(frozen=True)
class PostBlind(Command, name="post"):
    """Poker: between hands, a player who missed the big blind posts it, and is dealt in without waiting for it."""

    seat: Seat


@dataclass(frozen=True)
class Deal(Command, name="deal"):
    """Poker: the cards are out, so whoever comes or goes from now on changes only the next hand."""


@dataclass(frozen=True)
class ChooseGame(Command, name="choose-game"):
    """Poker: pick the next hand's game, at a dealer's-choice table."""

    game: Annotated[str, text(40)]


@dataclass(frozen=True)
class NextStreet(Command, name="street"):
    """Poker: go on to the next step of the deal."""


@dataclass(frozen=True)
class CardUp(Command, name="up-card"):
    """Poker: enter a card dealt face up, or put right one that was entered."""

    seat: Seat
    card: Annotated[str, text(10)]
    replaces: Annotated[str, text(10, "One entered by mistake.", least=0)] = ""


@dataclass(frozen=True)
class Board(Command, name="board"):
    """Poker: enter the whole board so far."""

    cards: Annotated[str, text(200, least=0)]


@dataclass(frozen=True)
class PutIn(Command, name="put-in"):
    """Poker: enter all that a seat has bet this hand, with its blind or ante."""

    seat: Seat
    amount: Annotated[int, cents(0, "0 clears it.")]


@dataclass(frozen=True)
class DeadMoney(Command, name="dead-money"):
    """Poker: enter the chips in the main pot that are no seat's bet, with any pot that was carried in."""

    amount: Cents


@dataclass(frozen=True)
class PayPenalty(Command, name="penalty"):
    """Poker: a seat pays the pot a penalty, or for a draw. Nobody has to match it."""

    seat: Seat
    amount: Annotated[int, cents(1)]


@dataclass(frozen=True)
class Fold(Command, name="fold"):
    """Poker: a seat folds, mucks or has a foul hand. In Pan, it retires."""

    seat: Seat


@dataclass(frozen=True)
class LeaveHand(Command, name="leave-hand"):
    """Poker: a player leaves while the cards are out. It is `deal`, if the hand is not open yet, and then `leave`."""

    seat: Seat


@dataclass(frozen=True)
class Show(Command, name="show"):
    """Poker: enter a seat's hand, or in Pan all of its melds."""

    seat: Seat
    hand: Annotated[str, text(200, _HAND, least=0)]


@dataclass(frozen=True)
class Kill(Command, name="kill"):
    """Lowball: a seat kills the pot, which doubles the limits. One that missed the big blind is dealt in by it."""

    seat: Seat


@dataclass(frozen=True)
class Checked(Command, name="checked"):
    """Lowball: a seat checked after the draw, for the rule of sevens."""

    seat: Seat
    amount: Annotated[int, cents(0, "What it had put in before the draw; 0 clears it.")]


@dataclass(frozen=True)
class Redeal(Command, name="redeal"):
    """Poker: deal the hand again for the same pot, where the game calls for it."""


@dataclass(frozen=True)
class NothingFollows(Command, name="nothing-follows"):
    """Follow games: confirm that the card followed never showed, or was the last card up."""


@dataclass(frozen=True)
class NoFlop(Command, name="no-flop"):
    """Poker: the hand ended before the flop or the draw, so it pays the table's smaller collection."""

    ended: Annotated[bool, yes_or_no("False takes that back.")] = True


@dataclass(frozen=True)
class SetLeg(Command, name="leg"):
    """Two-Leg Stud: with a supervisor, say whether a seat has won a leg."""

    seat: Seat
    has: YesOrNo


@dataclass(frozen=True)
class Award(Command, name="award"):
    """Poker: rule on what has been entered, and say who gets what."""
