"""A drill's round, as a request for the real ruling."""

from collections.abc import Sequence
from dataclasses import replace

from dealerassist.practice.drills.drill import Setup
from dealerassist.practice.drills.hands import Dealt
from dealerassist.rules.banked.answer import Settlement
from dealerassist.rules.banked.request import Placed, Request, Seat
from dealerassist.rules.banked.ruling import rule

BANKERS_SEAT = 1


def seat_with(number: int, cents: int, hand: str = "", side: str | None = None, bets: Sequence[Placed] = ()) -> Seat:
    """With one wager: on its own hand, or in a game with a coup on a side."""
    if side:
        return Seat(number, "", {}, bets=(Placed(side, 1, cents), *bets))
    return Seat(number, hand, {1: cents}, bets=tuple(bets))


def request_of(setup: Setup, seats: Sequence[Seat], stakes: Sequence[int] = (), bankers: str | None = None) -> Request:
    """`bankers` is the banker's hand, or the coup. With no stakes the bank has no limit. Action starts beside it."""
    rules, game = setup.banked, setup.game
    return Request(
        game=game,
        options=rules.options,
        limits=rules.limits,
        fees=rules.fees,
        dice=None,
        banker_seat=BANKERS_SEAT,
        banker_hand=None if game.has_coup else bankers,
        banks=tuple(stakes),
        seats=tuple(seats),
        offered=rules.offered,
        coup=bankers if game.has_coup else None,
    )


def settle(setup: Setup, dealt: Dealt, wager: int, side: str | None, bets: Sequence[Placed] = ()) -> list[Settlement]:
    """One seat's money, against a bank that covers it. The wager is not shown, so no maximum applies to it."""
    seat = seat_with(BANKERS_SEAT + 1, wager, dealt.player.text if dealt.player else "", side, bets)
    request = replace(
        request_of(setup, [seat], bankers=dealt.banker.text), limits=replace(setup.rules.limits, max=None)
    )
    return [*rule(request, setup.charts).settlements]
