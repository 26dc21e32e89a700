"""What each bonus bet is due, and the Envy that goes with it."""

from dealerassist.common.messages import logged, say
from dealerassist.common.money import down_to_chip, total
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.banked.bets.base import ENVY, NOTHING, Hands, PayTable
from dealerassist.rules.banked.claims import Action, Claim, is_read
from dealerassist.rules.banked.request import Placed, Request, Seat
from dealerassist.rules.banked.showdown import Showdown

_WINS = logged("bet-wins", "{bet:bet}: {line:line} pays {pays} to {to}.")
_PUSHES = logged("bet-pushes", "{bet:bet}: {line:line} pushes.")
_LOSES = logged("bet-loses", "{bet:bet} loses.")
_ENVY = logged("envy", "Envy of {amount:dollars} for seat {seat}'s hand.")


def _lines(request: Request, seat: Seat, table: PayTable, showdown: Showdown) -> tuple[list[str], bool]:
    """Those that the seat is known to make, and whether that is all of them."""
    bet = BETS[table.bet]
    reading = seat.makes.get(table.bet)
    own = showdown.hands.get(seat.seat)
    made = bet.made(Hands(request.game, request.options, own, showdown.banker, reading, showdown.all_push))
    if reading not in (None, NOTHING) and reading not in made.possible:
        why = say("Seat {seat}: the cards do not make {line:line}.", seat=seat.seat, line=[table.bet, reading])
        raise Refusal("impossible-hand", why)
    return bet.with_reading(made, reading), made.is_known or reading is not None


def on_a_bet(request: Request, seat: Seat, table: PayTable, showdown: Showdown) -> Action:
    bets = seat.placed_on(table.bet)
    if not bets:
        return Action(seat.seat, [], is_read=True)
    for placed in bets:
        _check_placed(request, seat, placed, showdown)
    lines, are_known = _lines(request, seat, table, showdown)
    line = table.best_paid(lines)
    decided = [_claim(request, table, placed, line) for placed in bets] if are_known and not seat.is_dead else []
    if decided and is_read(request, seat, showdown):
        return Action(seat.seat, decided, is_read=True)
    reason = (seat.floor.reason,) if seat.floor and seat.is_dead else ()
    claims = [Claim(spot, 1, bet, amount, table.in_play(total(amount)), reason=reason) for bet, spot, amount in bets]
    most = sum(max(claim.in_play, table.most_paid(claim.in_play)) for claim in claims)
    return Action(seat.seat, claims, is_read=seat.is_dead, most=most, decided=tuple(decided))


def _check_placed(request: Request, seat: Seat, placed: Placed, showdown: Showdown) -> None:
    assert placed.bet
    wagers = (wager.amount for wager in seat.base_wagers(request.game) if wager.spot == placed.spot)
    up_card = showdown.banker.pieces[0] if showdown.banker and request.game.has_up_card else None
    try:
        BETS[placed.bet].check_placed(total(placed.amount), sum(map(request.limits.in_play, wagers)), up_card)
    except Refusal as refusal:
        why = say("Seat {seat}, spot {spot}: {why}", seat=seat.seat, spot=placed.spot, why=refusal.message)
        raise Refusal(refusal.code, why) from None


def _claim(request: Request, table: PayTable, placed: Placed, line: str | None) -> Claim:
    bet, spot, amount = placed
    in_play = table.in_play(total(amount))
    claim = Claim(spot, 1, bet, amount, in_play, line=line, over_maximum=total(amount) - in_play)
    if line is None:
        return claim._replace(outcome="lose", due=-in_play, reason=(_LOSES(bet=bet),))
    pays, to = table.pays[line]
    if not pays:
        return claim._replace(outcome="push", reason=(_PUSHES(bet=bet, line=[bet, line]),))
    due = down_to_chip(in_play * pays // to, request.limits.chip)
    return claim._replace(outcome="win", due=due, reason=(_WINS(bet=bet, line=[bet, line], pays=pays, to=to),))


def envy(request: Request, seats: list[Seat], table: PayTable, showdown: Showdown) -> list[Action]:
    """For these seats, in their order. A dead hand neither gets Envy nor earns it for others."""
    live = [seat for seat in request.seats if not seat.is_dead]
    envied = {seat.seat: table.envy_for(_lines(request, seat, table, showdown)[0]) for seat in live}
    actions = []
    for seat in seats:
        others = {number: cents for number, cents in sorted(envied.items()) if cents and number != seat.seat}
        if others and not seat.is_dead:
            reason = tuple(_ENVY(amount=cents, seat=number) for number, cents in others.items())
            claims = [
                Claim(spot, 1, ENVY, amount, 0, "win", sum(others.values()), reason)
                for _, spot, amount in seat.placed_on(table.bet)
                if total(amount) >= table.envy_from
            ]
            actions.append(Action(seat.seat, claims, is_read=True, waits_for_every_seat=True))
    return actions
