"""The lines that a closed round's bonus bets make, and whether the banker's hand pushes every wager.

What a correction or a sheet says stands, or is refused. Any other reading stays, unless that or the cards rule it out.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import permutations

from dealerassist.common.refusal import Refusal, about_field, quoted
from dealerassist.room.corrections.figures import Changes
from dealerassist.room.corrections.wagers import require_offered
from dealerassist.rules.banked.bets import BETS, name_of_line
from dealerassist.rules.banked.bets.agreement import require_lines_to_agree
from dealerassist.rules.banked.bets.base import NOTHING, BonusBet, Hands, PayTable
from dealerassist.rules.banked.request import Request
from dealerassist.rules.banked.showdown import Showdown, dealers_reading, read_hands, show_down
from dealerassist.rules.settings import Options
from dealerassist.table.banked.bonus_readings import by_the_cards, by_the_push, matters_among
from dealerassist.table.wagers import Wager

Lines = dict[int, str]  # of one bet, by seat


def with_readings(
    before: Request, after: Request, wagers: Sequence[Wager], changes: Changes, options: Options
) -> Request:
    """`after` has its hands and its money. `options` are its own, with any chart."""
    for (seat, bet), line in changes.lines.items():
        with about_field(f"line-{seat or 0}-{bet}"):
            _require_a_line(after, wagers, seat, require_offered(after, bet), line)
    after = replace(after, banker_pushes=_pushes(after, changes, options))
    if after.game.has_coup or not after.offered:  # a coup says for itself what each bet makes
        return after
    shown = show_down(after, options)
    lines = {
        pay_table.bet: _lines(after, wagers, pay_table, _read_in(before, pay_table.bet), changes, shown)
        for pay_table in after.offered
    }
    seats = (
        replace(seat, makes={bet: each[seat.seat] for bet, each in lines.items() if seat.seat in each})
        for seat in after.seats
    )
    after = replace(after, seats=tuple(seats))
    require_to_agree(after)
    return after


def _read_in(request: Request, bet: str) -> Lines:
    return {seat.seat: seat.makes[bet] for seat in request.seats if bet in seat.makes}


def _is_placed(request: Request, bet: str) -> bool:
    return any(seat.placed_on(bet) for seat in request.seats)


def _require_a_line(
    request: Request, wagers: Sequence[Wager], seat: int | None, pay_table: PayTable, line: str
) -> None:
    bet = BETS[pay_table.bet]
    if request.game.has_coup:
        raise _bad(f"The coup decides {bet.name}. Give that, and no line.")
    if line != NOTHING and line not in bet.lines:
        raise _bad(f"{bet.name} has no line {quoted(line)}. It makes one of {', '.join([*bet.lines, NOTHING])}.")
    if seat is None and not bet.is_shared:
        raise _bad(f"Say which seat's line that is: {bet.name} is not the same at every seat.")
    if line == NOTHING:
        return
    if not _is_placed(request, bet.id):
        raise _bad(f"Nobody has a bet on {bet.name} in this round.")
    if seat and not matters_among(wagers, pay_table, seat):
        raise _bad(f"No money depends on {bet.name} at seat {seat}.")


def _pushes(request: Request, changes: Changes, options: Options) -> bool:
    """By the banker's cards, or else as it is said, or else as a line that is given shows, or else as it was."""
    game, said = request.game, changes.banker_pushes
    pushing = game.pushing_hand(options)
    if not pushing:
        if said:
            raise _bad("At that table, no hand of the banker's pushed every wager.", "pushes")
        return False
    if request.banker_hand:
        seat = request.banker_seat
        banker = read_hands(game, options, {seat: request.banker_hand}, seat)[seat]
        pushes = game.pushes_every_wager(banker, options)
        if said not in (None, pushes):
            why = f"The banker's cards are {'' if pushes else 'not '}{pushing}. If they are wrong, change them."
            raise Refusal("impossible-hand", why, field="pushes")
        return pushes
    shown = (
        BETS[bet].shows_a_push(line, options) for (_, bet), line in changes.lines.items() if _is_placed(request, bet)
    )
    return next(each for each in (said, *shown, request.banker_pushes) if each is not None)


def _lines(
    request: Request, wagers: Sequence[Wager], pay_table: PayTable, was: Lines, changes: Changes, shown: Showdown
) -> Lines:
    bet = BETS[pay_table.bet]
    given = {seat: line for (seat, each), line in changes.lines.items() if each == bet.id}
    is_placed = _is_placed(request, bet.id)
    lines = {}
    for seat in request.seats:
        number = seat.seat
        if not (number in was or matters_among(wagers, pay_table, number)):
            continue
        hands = Hands(request.game, request.options, shown.hands.get(number), shown.banker, all_push=shown.all_push)
        known = bet.made(replace(hands, all_push=False))  # by the cards alone
        said = given.get(number) or given.get(None)
        if said and is_placed and (truly := by_the_cards(pay_table, known, said)) != said:
            made = name_of_line(bet.id, truly or NOTHING)
            why = f"By the cards, {bet.name} at seat {number} makes: {made}. If they are wrong, change them."
            raise Refusal("impossible-hand", why, field=_field(bet, number))
        if is_placed:
            others = _by_the_others(bet, number, was, given)
            line = said or by_the_push(bet, others, request.banker_pushes, request.options)
            line = by_the_cards(pay_table, bet.made(replace(hands, reading=line)), line)
            if line or seat.placed_on(bet.id):  # as at the table, a bet that nobody has read loses
                lines[number] = line or NOTHING
        else:  # no money is on it now
            lines[number] = said or (was[number] if was[number] in known.possible else NOTHING)
    return lines


def _by_the_others(bet: BonusBet, seat: int, was: Lines, given: Mapping[int | None, str]) -> str | None:
    """A seat's line follows those that are given for other seats. If it had none, it follows theirs as they were."""
    line = was.get(seat)
    for reading in [*(() if line else was.values()), *given.values()]:
        line = bet.at_other_seats(reading, line)
    return line


def require_to_agree(request: Request) -> None:
    """The readings of every bet that is placed: with each other, with the push, and with the seats' results."""
    placed = [each.bet for each in request.offered if _is_placed(request, each.bet)]
    require_lines_to_agree((seat, bet, line) for bet in placed for seat, line in _read_in(request, bet).items())
    for bet in map(BETS.__getitem__, placed):
        lines = _read_in(request, bet.id)
        named = {seat: name_of_line(bet.id, line) for seat, line in lines.items()}
        for one, other in permutations(lines, 2):
            if bet.at_other_seats(lines[one], lines[other]) != lines[other]:
                why = f"{bet.name} cannot make “{named[one]}” at seat {one}, and “{named[other]}” at seat {other}."
                raise Refusal("impossible-hand", why, field=_field(bet, other))
        for seat in (each for each in request.seats if each.seat in lines):
            line, results = lines[seat.seat], None if seat.floor else dealers_reading(request.game, seat.hand)
            cannot = f"{bet.name} cannot make “{named[seat.seat]}” at seat {seat.seat}"
            if bet.shows_a_push(line, request.options) not in (None, request.banker_pushes):
                does = "pushes" if request.banker_pushes else "does not push"
                why = f"{cannot}, if the banker's hand {does} every wager."
                raise Refusal("impossible-hand", why, field=_field(bet, seat.seat))
            if results and bet.rules_out(line, results):
                raise Refusal("impossible-hand", f"{cannot}, whose result is {seat.hand}.", field=f"hand-{seat.seat}")


def _field(bet: BonusBet, seat: int) -> str:
    return f"line-{0 if bet.is_shared else seat}-{bet.id}"


def _bad(why: str, field: str | None = None) -> Refusal:
    return Refusal("bad-request", why, field=field)
