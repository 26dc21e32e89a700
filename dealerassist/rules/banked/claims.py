"""What each wager is due, before it is known how far the banks reach."""

from typing import NamedTuple

from dealerassist.common.messages import Message, logged
from dealerassist.common.money import Amount, down_to_chip, total
from dealerassist.rules.banked.games.base import Outcome, Result
from dealerassist.rules.banked.request import Placed, Request, Seat
from dealerassist.rules.banked.showdown import Showdown

_FORFEIT = logged("forfeited", "The floor forfeited this wager.")


class Claim(NamedTuple):
    """One row of the ruling."""

    spot: int
    hand: int
    bet: str | None
    placed: Amount
    in_play: int
    outcome: Outcome | None = None  # none if it is unread, or its hand is dead
    due: int = 0
    reason: tuple[Message, ...] = ()
    line: str | None = None
    over_maximum: int = 0
    pays_commission: bool = False


class Action(NamedTuple):
    """One seat's money of one kind, as its turn comes. Action reaches a seat once for each kind."""

    seat: int
    claims: list[Claim]
    is_read: bool
    most: int = 0  # that can go either way, if it is unread
    waits_for_every_seat: bool = False
    decided: tuple[Claim, ...] = ()  # if it is unread: its bonus bets whose line is known already


def is_read(request: Request, seat: Seat, showdown: Showdown) -> bool:
    has_result = showdown.banker is not None if request.game.has_coup else seat.seat in showdown.results
    return has_result or seat.floor is not None


def on_its_hand(request: Request, seat: Seat, showdown: Showdown) -> Action:
    """A seat's base wagers: hand by hand, each with all its spots."""
    wagers = seat.base_wagers(request.game)
    claims = [
        _claim(request, seat, wager, hand, result, showdown)
        for hand, result in enumerate(showdown.results.get(seat.seat) or (None,), 1)
        for wager in wagers
        if hand == 1 or wager.spot not in seat.not_following
    ]
    return _action(request, seat, showdown, wagers, claims)


def on_a_side(request: Request, seat: Seat, side: str, showdown: Showdown) -> Action:
    coup = showdown.banker
    wagers = seat.placed_on(side)
    result = request.game.on_side(side, coup, request.options) if coup and wagers else None
    claims = [_claim(request, seat, wager, 1, result, showdown) for wager in wagers]
    return _action(request, seat, showdown, wagers, claims)


def _action(request: Request, seat: Seat, showdown: Showdown, wagers: list[Placed], claims: list[Claim]) -> Action:
    if is_read(request, seat, showdown):
        return Action(seat.seat, claims, is_read=True)
    return Action(seat.seat, claims, is_read=False, most=sum(_most_riding(request, wager) for wager in wagers))


def _most_riding(request: Request, wager: Placed) -> int:
    """With every hand of a split doubled, or with a natural."""
    game = request.game
    in_play = request.limits.in_play(wager.amount)
    raised = in_play * game.max_hands * 2 if game.max_hands > 1 else in_play
    natural = _due(request, in_play, Result("win", (), natural=True)) if game.has_naturals else 0
    return max(raised, natural)


def _claim(request: Request, seat: Seat, wager: Placed, hand: int, played: Result | None, showdown: Showdown) -> Claim:
    side, spot, amount = wager
    within = request.limits.in_play(amount)
    result = _as_ruled(seat, spot, played, showdown.all_push)
    if result is None:
        return Claim(spot, hand, side, amount, within, reason=(seat.floor.reason,) if seat.floor else ())
    in_play = 2 * within if result.doubled and spot not in seat.not_following else within
    return Claim(
        spot,
        hand,
        side,
        amount,
        in_play,
        result.outcome,
        _due(request, in_play, result),
        result.reason,
        over_maximum=total(amount) - within if hand == 1 else 0,
        pays_commission=request.game.takes_commission(side),
    )


def _as_ruled(seat: Seat, spot: int, result: Result | None, all_push: bool) -> Result | None:
    """The floor changes a hand's outcome, and never how much is riding on it."""
    doubled = result is not None and result.doubled
    if spot in seat.forfeited:
        return Result("lose", (_FORFEIT(),), doubled)
    if seat.floor and not (all_push and seat.floor.call == "foul"):
        return Result(seat.floor.outcome, (seat.floor.reason,), doubled) if seat.floor.outcome else None
    return result


def _due(request: Request, in_play: int, result: Result) -> int:
    if result.natural:
        pays, to = request.options["natural_pays"]
        return down_to_chip(in_play * pays // to, request.limits.chip)
    if result.surrendered:
        return -down_to_chip(in_play // 2, request.limits.chip)
    return {"win": in_play, "push": 0, "lose": -in_play}[result.outcome]
