"""What no table could have had on it, as far as that needs no hand to be read."""

from dealerassist.common.messages import say
from dealerassist.common.money import dollars, total
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.rules.banked import house
from dealerassist.rules.banked.bets import BETS, name_of
from dealerassist.rules.banked.bets.base import NOTHING
from dealerassist.rules.banked.bets.offered import MAX_PAYOUT, check_offered
from dealerassist.rules.banked.games.base import NO_SEAT
from dealerassist.rules.banked.request import Request, Seat
from dealerassist.rules.settings import PLAYER_BANKING


def check_request(request: Request) -> None:
    _check_seats(request)
    _check_money(request)
    check_offered(request.offered, request.game)
    for seat in request.seats:
        if seat.bets:
            _check_bets(request, seat)
        _check_readings(request, seat)
    _check_the_house(request)
    if request.banker_pushes and not request.game.pushing_hand(request.options):
        raise _bad("With these settings, no hand of the banker's pushes every wager.")


def _check_seats(request: Request) -> None:
    game = request.game
    numbers = [seat.seat for seat in request.seats] + ([request.house.seat] if request.house else [])
    if request.banker_seat == NO_SEAT and (request.banks or game.house_seat != NO_SEAT):
        raise _bad(f"There is no seat {NO_SEAT}: the seats are numbered from 1.")
    for number in (request.banker_seat, *numbers):
        if number > game.seats:
            raise _bad(f"There is no seat {number}: {game.name} has {game.seats} seats.")
        if numbers.count(number) > 1:
            raise _bad(f"Seat {number} is given twice.")
    if request.banker_seat in numbers:
        raise _bad(f"Seat {request.banker_seat} is the banker's, and cannot hold a wager.")
    if request.dice and not game.dice:
        raise _bad(f"{game.name} is dealt with no dice.")
    if numbers and game.dice and request.dice is None:
        raise _bad(f"{game.name} needs the dice total, to know where action starts.")


def _check_money(request: Request) -> None:
    request.limits.check()
    if max(request.free_banks, default=0) > len(request.banks):
        raise _bad(f"There is no bank {max(request.free_banks)} to have a free collection.")
    for number, stake in enumerate(request.banks, 1):
        request.limits.check_chips(stake, say("The stake of bank {bank}", bank=number))
    for seat in request.seats:
        for spot, wager in seat.wagers.items():
            whose = say("The wager on seat {seat}, spot {spot}", seat=seat.seat, spot=spot)
            request.limits.check_chips(wager, whose)
    request.fees.check()


def _check_bets(request: Request, seat: Seat) -> None:
    game = request.game
    offered = {table.bet: table for table in request.offered}
    with_a_wager = {placed.spot for placed in seat.base_wagers(game)}
    seen = set()
    for bet, spot, amount in seat.bets:
        assert bet
        where = f"seat {seat.seat}, spot {spot}"
        if bet not in offered and bet not in game.sides:
            raise _bad(f"The bet on {where} is {quoted(bet)}, which is not offered.")
        if (bet, spot) in seen:
            raise _bad(f"{name_of(bet)} is given twice on {where}.")
        seen.add((bet, spot))
        if spot not in with_a_wager:
            raise _bad(f"{name_of(bet)} on {where} needs a base wager on that spot.")
        request.limits.check_chips(amount, f"{name_of(bet)} on {where}")
        if bet in offered and offered[bet].most_paid(total(amount)) > MAX_PAYOUT:
            raise _bad(f"{name_of(bet)} on {where} could win more than {dollars(MAX_PAYOUT)}.")


def _check_readings(request: Request, seat: Seat) -> None:
    for bet, line in seat.makes.items():
        if all(table.bet != bet for table in request.offered):
            raise _bad(f"Seat {seat.seat} has a reading for {quoted(bet)}, which is not offered.")
        if line != NOTHING and line not in BETS[bet].lines:
            lines = ", ".join([*BETS[bet].lines, NOTHING])
            raise _bad(f"Seat {seat.seat}: {name_of(bet)} has no line {quoted(line)}. It makes one of {lines}.")


def _check_the_house(request: Request) -> None:
    if request.house is None:
        return
    if PLAYER_BANKING.name not in request.options:
        raise _bad(f"No player banks at a house table in {request.game.name}.")
    if len(request.banks) != 1:
        raise _bad("A player who banks at a house table has one stake, and nobody banks behind it.")
    if request.house.wager is not None:
        request.limits.check_chips(request.house.wager, say("The house's wager"))
    house.check_stake(request)


def _bad(why: str) -> Refusal:
    return Refusal("bad-request", why)
