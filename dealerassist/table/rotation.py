"""Who is offered the bank, in what order, and why a seat is passed over."""

from collections.abc import Iterator
from dataclasses import dataclass

from dealerassist.rules.refusal import Refusal
from dealerassist.table import commands as c
from dealerassist.table import events as e
from dealerassist.table.event import Event
from dealerassist.table.guards import need_banker, need_open_bets, need_player, out_of_order
from dealerassist.table.state import Banker, Table

MOST_HANDS = 2


@dataclass(frozen=True, slots=True)
class Offer:
    seat: int
    patron: int | None  # none for an empty seat, or a backliner who was not named
    seated: bool
    passed_over: e.Why | None


def offers(table: Table) -> list[Offer]:
    """Everyone in the order of the offer: the banker who may go on, then seat by seat, each with its backliners."""
    found = _offers(table, table.play.past.wagered)
    if all(offer.passed_over for offer in found):  # nobody from the last hand can bank, so this is a new game
        return _offers(table, None)
    return found


def staying(table: Table) -> Offer | None:
    """The last banker, if still here and free to bank again."""
    play, holder = table.play, table.play.past.holder
    if holder is None:
        return None
    seat = play.seat_of(holder.patron) if holder.seated else holder.seat
    if seat is None or seat not in play.seats or _has_had_turn(table, seat, holder.patron):
        return None
    return Offer(seat, holder.patron, holder.seated, None)


def _offers(table: Table, wagered: tuple[int, ...] | None) -> list[Offer]:
    holder, first = table.play.past.holder, staying(table)
    found = [first] if first else []
    for seat in table.game.around_from(table.game.step(holder.seat) if holder else 1):
        if seat not in table.play.seats:
            found.append(Offer(seat, None, True, "empty"))
            continue
        for patron, seated in _people(table, seat):
            if not (first and first.patron == patron):
                idle: e.Why | None = None if wagered is None or seat in wagered else "no-wager"
                found.append(Offer(seat, patron, seated, _has_had_turn(table, seat, patron) or idle))
    return found


def _people(table: Table, seat: int) -> Iterator[tuple[int | None, bool]]:
    player = table.play.seats[seat]
    yield player, True
    behind = (part.patron for wager in table.play.past.wagers if wager.seat == seat for part in wager.parts)
    yield from ((patron, False) for patron in dict.fromkeys(behind) if patron != player)


def _has_had_turn(table: Table, seat: int, patron: int | None) -> e.Why | None:
    run = table.play.past.run
    if run and run.patron == patron and run.hands >= MOST_HANDS:
        return "two-hands"
    if run and run.seat == seat and run.seat_hands >= MOST_HANDS:
        return "seat-two-hands"
    return None


def accept(table: Table, command: c.Accept, context: c.Context) -> list[Event]:
    _need_no_banker(table)
    seat, player = command.seat, need_player(table, command.seat)
    patron, order = command.patron or player, offers(table)
    here = [offer for offer in order if offer.seat == seat]
    offer = next((o for o in here if o.patron == patron), None) or next((o for o in here if o.patron is None), None)
    if offer is None:
        raise Refusal("cannot-bank", f"That patron neither sits in seat {seat} nor backlined it on the last hand.")
    if why := offer.passed_over or _has_had_turn(table, seat, patron):
        raise Refusal("cannot-bank", f"Seat {seat} cannot bank now: {e.PASSED_OVER[why]}.")
    past = table.play.past
    new_game = past.wagered is not None and seat not in past.wagered and offer != staying(table)
    accepted = e.BankAccepted(
        Banker(seat, patron, offer.seated),
        past.hands_banked(patron) + 1,
        table.rules.version,
        ("new-game",) if new_game else (),
    )
    return [*map(_answer, order[: order.index(offer)]), accepted]


def all_decline(table: Table, command: c.AllDecline, context: c.Context) -> list[Event]:
    _need_no_banker(table)
    if not table.play.seats:
        raise out_of_order("Nobody is seated.")
    return [*map(_answer, offers(table)), e.BankUnclaimed()]


def withdraw(table: Table, command: c.Withdraw, context: c.Context) -> list[Event]:
    banker = need_banker(table)
    need_open_bets(table)
    return [e.BankWithdrawn(banker.seat, banker.patron)]


def _need_no_banker(table: Table) -> None:
    if table.round.banker:
        raise out_of_order(f"Seat {table.round.banker.seat} already has the bank for this round.")


def _answer(offer: Offer) -> Event:
    if offer.passed_over:
        return e.BankPassed(offer.seat, offer.patron, offer.seated, offer.passed_over)
    return e.BankDeclined(offer.seat, offer.patron, offer.seated)
