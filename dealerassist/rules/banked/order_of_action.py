"""The order in which a round's money is settled."""

from dealerassist.rules.banked import bonus_claims, claims
from dealerassist.rules.banked.claims import Action
from dealerassist.rules.banked.request import Request, Seat
from dealerassist.rules.banked.showdown import Showdown


def order_of_action(request: Request, first_seat: int, showdown: Showdown) -> list[Action]:
    """The house's own wager is first, and Envy last."""
    by_number = {seat.seat: seat for seat in request.seats}
    seats = [by_number[number] for number in request.game.around_from(first_seat) if number in by_number]
    by_seat = [_at_a_seat(request, seat, showdown) for seat in seats]
    by_bet = zip(*by_seat, strict=True)
    actions = [action for each in (by_seat if request.options["settle_by"] == "seat" else by_bet) for action in each]
    for table in request.offered:
        if table.envy:
            actions += bonus_claims.envy(request, seats, table, showdown)
    actions = [action for action in actions if action.claims]
    if request.house and request.house.wager:  # which has no row
        return [Action(request.house.seat, [], is_read=request.house.seat in showdown.results), *actions]
    return actions


def _at_a_seat(request: Request, seat: Seat, showdown: Showdown) -> list[Action]:
    """One for each kind of money that the table takes, whether or not this seat has any."""
    on_sides = [claims.on_a_side(request, seat, side, showdown) for side in request.game.sides]
    on_bets = [bonus_claims.on_a_bet(request, seat, table, showdown) for table in request.offered]
    return [*(on_sides or [claims.on_its_hand(request, seat, showdown)]), *on_bets]
