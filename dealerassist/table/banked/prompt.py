"""The one line that says what to do now."""

from dealerassist.common.money import dollars, signed_dollars
from dealerassist.rules.banked.ruling import Reckoning
from dealerassist.table import closing
from dealerassist.table import events as e
from dealerassist.table.banked import live_ruling, rotation, rotation_clock
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.commands import Context
from dealerassist.table.payouts import call, seats_in_words
from dealerassist.table.prompt import Prompt, changed_payments, last_events, waiting_on_the_floor

MAX_CALLS = 4  # in the line


def prompt(table: BankedTable, context: Context) -> Prompt:
    if waiting := waiting_on_the_floor(table, context):
        return waiting
    reckoning = live_ruling.reckon(table)
    plain = _after_deal(table, reckoning) if reckoning else _before_deal(table, context)
    changed = changed_payments(table)
    put_right = (
        f"If chips have moved, put {seats_in_words(dict.fromkeys(c.seat for c in changed))} right." if changed else ""
    )
    match next((event for event in reversed(last_events(table)) if not isinstance(event, e.PaymentsChanged)), None):
        case e.Undone(what=what):
            return Prompt(plain.step, plain.line, f"Undone: {what}. {put_right}".strip())
        case closing.RoundVoided() as voided:
            return Prompt(plain.step, f"Misdeal. {plain.line}", f"{voided.consequence} {put_right}".strip())
        case e.SeatRead(seat, _, calls) if calls and all(change.seat != seat for change in changed):
            said = " · ".join(f"back {call(row)}" if row.spot > 1 else call(row) for row in calls)
            said = said if len(calls) <= MAX_CALLS else f"{len(calls)} payments, as listed"
            return Prompt(plain.step, f"Seat {seat}: {said}", f"{put_right} {_then(table, reckoning)}".strip())
        case _ if len(changed) == 1:
            return Prompt(plain.step, f"Corrected: {changed[0]}", f"{put_right} {_then(table, reckoning)}")
        case _ if changed:
            return Prompt(plain.step, f"{len(changed)} payments have changed", f"{put_right} {_then(table, reckoning)}")
        case e.PlayerLeft() as left if left.returned:
            return Prompt(plain.step, plain.line, f"Seat {left.seat} has left.{left.consequence}")
        case e.HandEntered(seat, _, makes):
            who = "The banker" if table.round.is_banker(seat) else f"Seat {seat}"
            return Prompt(plain.step, f"{who} has {makes}", _then(table, reckoning))
        case e.HouseWayShown(seat, _, advice):
            return Prompt(plain.step, f"House way, seat {seat}: {advice}", _then(table, reckoning))
    return plain


def without_wager(table: BankedTable) -> list[int]:
    """The seated players who have no wager yet, in the order that the dealer goes round."""
    round = table.round
    seats = table.game.around_from(round.banker.seat)[1:] if round.banker else []
    return [
        seat
        for seat in seats
        if seat in table.play.seats and not round.wager(seat, 1) and (seat, 1) not in round.cleared
    ]


def _before_deal(table: BankedTable, context: Context) -> Prompt:
    round = table.round
    if not table.play.seats:
        return Prompt("seating", "Seat the players", "Tap an empty seat.")
    if table.resume_due:
        return Prompt(
            "resume", "Who banked last on paper?", "First put the seats right. Then say for how many hands running."
        )
    if round.banker is None:
        return _offer(table, context)
    if round.bets_closed:
        return Prompt("dice", "Open the cup, and tap the dice total", f"Seat {round.banker.seat} counts as 1.")
    if not round.banks and not table.rules.house_bank:
        return Prompt("stake", f"Enter seat {round.banker.seat}'s stake", "The bank has no maximum.")
    if not round.wagers:
        return Prompt("wagers", "Enter the wagers", "Tap a seat, then its amount.")
    fees = live_ruling.collection(table)
    if waiting := without_wager(table):
        drop = f"drop {dollars(fees.total)} and " if fees.total else ""
        return Prompt(
            "wagers", f"Enter the wager for {seats_in_words(waiting)}", f"If there is none, {drop}call no more bets."
        )
    if not fees.total:
        return Prompt("wagers", "Call no more bets", "No collection is due.")
    banks = f" and {dollars(fees.banks)} from the bank" if fees.banks else ""
    detail = f"Collection: {dollars(fees.players)} from the players{banks}."
    return Prompt("wagers", f"Drop {dollars(fees.total)}, then call no more bets", detail)


def _offer(table: BankedTable, context: Context) -> Prompt:
    order = list(dict.fromkeys(offer.seat for offer in rotation.offers(table, context) if not offer.passed_over))
    again = rotation.staying(table, context)
    hands = rotation.hands_banked(table, context, again.patron) if again else 0
    resuming = again and hands >= rotation.MAX_HANDS
    if rotation_clock.stopped(table, context.now):
        who = f"Offer the bank to {seats_in_words(order)}." if order else "Nobody seated may bank."
        return Prompt("offer", "The game has stopped: 40 minutes are up", f"It starts again with a new banker. {who}")
    if again and resuming:
        return Prompt("offer", f"Does seat {again.seat} go on banking?", "Everyone declined. This is flagged.")
    if table.round.unclaimed or not order:
        return Prompt("offer", "No banker: play is paused", "No hand is dealt until another seat accepts the bank.")
    onward = f"If not, offer it to {seats_in_words(order[1:])}. " if order[1:] else ""
    late = "Rotation is overdue. " if rotation_clock.overdue(table, context.now) else ""
    line = (
        f"Does seat {order[0]} {'bank again' if hands else 'keep the bank'}?"
        if again and again.seat == order[0]
        else f"Offer the bank to seat {order[0]}"
    )
    return Prompt("offer", line, f"{late}{onward}Tap the seat that accepts.")


def _after_deal(table: BankedTable, reckoning: Reckoning) -> Prompt:
    seat = reckoning.waiting_for
    if seat is None:
        result = f"The bank's result is {signed_dollars(sum(reckoning.bank_nets))}."
        return Prompt("close", "Close the round", _used_up(table, reckoning) + result)
    if table.round.results:
        return Prompt("settle", f"Read seat {seat}", _left(reckoning))
    game = table.game
    line = f"First {game.dealt_as} to seat {reckoning.first_seat if game.dice else seat}, then {game.way_round}"
    return Prompt("settle", line, f"When every hand is played, read seat {seat}.")


def _then(table: BankedTable, reckoning: Reckoning | None) -> str:
    if reckoning is None:
        return ""
    if reckoning.waiting_for:
        return f"{_left(reckoning)} Then read seat {reckoning.waiting_for}.".strip()
    return f"{_used_up(table, reckoning)}Then close the round."


def _left(reckoning: Reckoning) -> str:
    return "" if reckoning.bank_left is None else f"{dollars(reckoning.bank_left)} of the bank is left."


def _used_up(table: BankedTable, reckoning: Reckoning) -> str:
    unreached = dict.fromkeys(row.seat for row in reckoning.settlements if row.seat not in table.round.results)
    if unreached:
        return f"The bank is used up: NO ACTION for {seats_in_words(unreached)}. "
    return "The bank is used up. " if reckoning.bank_left == 0 else ""
