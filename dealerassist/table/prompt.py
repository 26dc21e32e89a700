"""The one line that says what to do now."""

from dataclasses import dataclass
from typing import Literal

from dealerassist.rules.money import dollars, signed_dollars
from dealerassist.rules.ruling import Reckoning
from dealerassist.table import events as e
from dealerassist.table import rotation, standing
from dealerassist.table.calls import Change, call, seats_in_words
from dealerassist.table.event import Event, read_event
from dealerassist.table.state import Table

Stage = Literal["seating", "offer", "stake", "wagers", "dice", "settle", "close"]


@dataclass(frozen=True, slots=True)
class Prompt:
    step: Stage
    line: str
    detail: str


def news(table: Table) -> list[Event]:
    return [read_event(*written) for written in table.news]


def way_round(table: Table) -> str:
    return "clockwise" if table.game.direction > 0 else "counter-clockwise"


def changed_payments(table: Table) -> tuple[Change, ...]:
    return next((event.changes for event in news(table) if isinstance(event, e.PaymentsChanged)), ())


def prompt(table: Table) -> Prompt:
    reckoning = standing.reckon(table.rules, table.round)
    plain = _after_deal(table, reckoning) if reckoning else _before_deal(table)
    changed = changed_payments(table)
    put_right = (
        f"If chips have moved, put {seats_in_words(dict.fromkeys(c.seat for c in changed))} right." if changed else ""
    )
    match next((event for event in news(table) if not isinstance(event, e.PaymentsChanged)), None):
        case e.Undone(what=what):
            return Prompt(plain.step, plain.line, f"Undone: {what}. {put_right}".strip())
        case e.RoundVoided() as voided:
            return Prompt(plain.step, f"Misdeal. {plain.line}", f"{voided.consequence} {put_right}".strip())
        case _ if len(changed) == 1:
            return Prompt(plain.step, f"Corrected: {changed[0]}", f"{put_right} {_then(table, reckoning)}")
        case _ if changed:
            return Prompt(plain.step, f"{len(changed)} payments have changed", f"{put_right} {_then(table, reckoning)}")
        case e.SeatRead(seat, _, calls) if calls:
            return Prompt(plain.step, f"Seat {seat}: {' · '.join(map(call, calls))}", _then(table, reckoning))
        case e.HouseWayShown(seat, _, advice):
            return Prompt(plain.step, f"House way, seat {seat}: {advice}", _then(table, reckoning))
    return plain


def _before_deal(table: Table) -> Prompt:
    round = table.round
    if round.banker is None:
        return _offer(table)
    if round.bets_closed:
        return Prompt("dice", "Open the cup, and tap the dice total", f"Seat {round.banker.seat} counts as 1.")
    if not round.banks:
        return Prompt("stake", f"Enter seat {round.banker.seat}'s stake", "The bank has no maximum.")
    if not round.wagers:
        return Prompt("wagers", "Enter the wagers", "Tap a seat, then its amount.")
    fees = standing.collection(table)
    if not fees.total:
        return Prompt("wagers", "Call no more bets", "No collection is due.")
    return Prompt(
        "wagers",
        f"Drop {dollars(fees.total)}, then call no more bets",
        f"Collection: {dollars(fees.players)} from the players and {dollars(fees.banks)} from the bank.",
    )


def _offer(table: Table) -> Prompt:
    order = list(dict.fromkeys(offer.seat for offer in rotation.offers(table) if not offer.passed_over))
    if not table.play.seats:
        return Prompt("seating", "Seat the players", "Tap an empty seat.")
    if table.round.unclaimed or not order:
        return Prompt("offer", "No banker: play is paused", "No hand is dealt until another seat accepts the bank.")
    onward = f"If not, offer it to {seats_in_words(order[1:])}. " if order[1:] else ""
    if rotation.staying(table):
        return Prompt("offer", f"Does seat {order[0]} bank again?", f"{onward}Tap the seat that accepts.")
    return Prompt("offer", f"Offer the bank to seat {order[0]}", f"{onward}Tap the seat that accepts.")


def _after_deal(table: Table, reckoning: Reckoning) -> Prompt:
    seat = reckoning.waiting_for
    if seat is None:
        result = f"The bank's result is {signed_dollars(sum(reckoning.bank_nets))}."
        return Prompt("close", "Close the round", _used_up(table, reckoning) + result)
    if table.round.results:
        return Prompt("settle", f"Read seat {seat}", _left(reckoning))
    line = f"First stack to seat {reckoning.first_seat}, then {way_round(table)}"
    return Prompt("settle", line, f"When every hand is set, read seat {seat}.")


def _then(table: Table, reckoning: Reckoning | None) -> str:
    if reckoning is None:
        return ""
    if reckoning.waiting_for:
        return f"{_left(reckoning)} Then read seat {reckoning.waiting_for}."
    return f"{_used_up(table, reckoning)}Then close the round."


def _left(reckoning: Reckoning) -> str:
    return "" if reckoning.bank_left is None else f"{dollars(reckoning.bank_left)} of the bank is left."


def _used_up(table: Table, reckoning: Reckoning) -> str:
    unreached = dict.fromkeys(row.seat for row in reckoning.settlements if row.seat not in table.round.results)
    if unreached:
        return f"The bank is used up: NO ACTION for {seats_in_words(unreached)}. "
    return "The bank is used up. " if reckoning.bank_left == 0 else ""
