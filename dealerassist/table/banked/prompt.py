"""The one line that says what to do now."""

from collections.abc import Sequence
from typing import Any

from dealerassist.common.messages import Message, Sentences, say, say_count
from dealerassist.rules.banked.answer import Settlement
from dealerassist.rules.banked.games.base import CLOCKWISE, Game
from dealerassist.rules.banked.ruling import Reckoning
from dealerassist.table import closing
from dealerassist.table import events as e
from dealerassist.table.banked import live_ruling, rotation, rotation_clock
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.commands import Context
from dealerassist.table.payouts import call
from dealerassist.table.prompt import (
    Prompt,
    changed_payments,
    last_mentioned,
    put_right,
    sentences,
    waiting_on_the_floor,
)

MAX_CALLS = 4  # in the line


def prompt(table: BankedTable, context: Context) -> Prompt:
    if waiting := waiting_on_the_floor(table, context):
        return waiting
    reckoning = table.reckoning
    plain = _after_deal(table, reckoning) if reckoning else _before_deal(table, context)
    return _with_last_event(table, reckoning, plain)


def _with_last_event(table: BankedTable, reckoning: Reckoning | None, plain: Prompt) -> Prompt:
    changed = changed_payments(table)
    match last_mentioned(table):
        case e.Undone(what=what):
            return Prompt(plain.step, plain.line, sentences(say("Undone: {what}.", what=what), put_right(changed)))
        case closing.RoundVoided() as voided:
            line = say("Misdeal. {line}", line=plain.line)
            return Prompt(plain.step, line, sentences(voided.consequence, put_right(changed)))
        case e.SeatRead(seat, _, calls) if calls and all(change.seat != seat for change in changed):
            line = _calls(seat, calls)
        case _ if len(changed) == 1:
            line = say("Corrected: {change}", change=changed[0].message)
        case _ if changed:
            line = say_count("{count} payment has changed", "{count} payments have changed", count=len(changed))
        case e.PlayerLeft(seat) as left if left.returned:
            return Prompt(plain.step, plain.line, sentences(say("Seat {seat} has left.", seat=seat), left.consequence))
        case e.HandEntered(seat, _, makes) if table.round.is_banker(seat):
            line = say("The banker has {hand}", hand=makes)
        case e.HandEntered(seat, _, makes):
            line = say("Seat {seat} has {hand}", seat=seat, hand=makes)
        case e.HouseWayShown(seat, _, advice):
            line = say("House way, seat {seat}: {advice}", seat=seat, advice=advice)
        case _:
            return plain
    return Prompt(plain.step, line, sentences(put_right(changed), _then(table, reckoning)))


def _calls(seat: int, rows: Sequence[Settlement]) -> Message:
    if len(rows) > MAX_CALLS:
        return say_count(
            "Seat {seat}: {count} payment, as listed",
            "Seat {seat}: {count} payments, as listed",
            seat=seat,
            count=len(rows),
        )
    calls = [say("back {call}", call=call(row)) if row.spot > 1 else call(row) for row in rows]
    return say("Seat {seat}: {calls:dots}", seat=seat, calls=calls)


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
        return Prompt("seating", say("Seat the players"), say("Tap an empty seat."))
    if table.resume_due:
        return Prompt(
            "resume",
            say("Who banked last on paper?"),
            say("First put the seats right. Then say for how many hands running."),
        )
    if round.banker is None:
        return _offer(table, context)
    if round.bets_closed:
        return Prompt(
            "dice", say("Open the cup, and tap the dice total"), say("Seat {seat} counts as 1.", seat=round.banker.seat)
        )
    if not round.banks and not table.rules.house_bank:
        return Prompt(
            "stake", say("Enter seat {seat}'s stake", seat=round.banker.seat), say("The bank has no maximum.")
        )
    if not round.wagers:
        return Prompt("wagers", say("Enter the wagers"), say("Tap a seat, then its amount."))
    return _closing_bets(table)


def _closing_bets(table: BankedTable) -> Prompt:
    fees = live_ruling.collection(table)
    if waiting := without_wager(table):
        if fees.total:
            detail = say("If there is none, drop {amount:dollars} and call no more bets.", amount=fees.total)
        else:
            detail = say("If there is none, call no more bets.")
        return Prompt("wagers", say("Enter the wager for {seats:seats}", seats=waiting), detail)
    if not fees.total:
        return Prompt("wagers", say("Call no more bets"), say("No collection is due."))
    if fees.banks:
        detail = say(
            "Collection: {players:dollars} from the players and {banks:dollars} from the bank.",
            players=fees.players,
            banks=fees.banks,
        )
    else:
        detail = say("Collection: {players:dollars} from the players.", players=fees.players)
    return Prompt("wagers", say("Drop {amount:dollars}, then call no more bets", amount=fees.total), detail)


def _offer(table: BankedTable, context: Context) -> Prompt:
    order = list(dict.fromkeys(offer.seat for offer in rotation.offers(table, context) if not offer.passed_over))
    again = rotation.staying(table, context)
    hands = rotation.hands_banked(table, context, again.patron) if again else 0
    if rotation_clock.stopped(table, context.now):
        who = say("Offer the bank to {seats:seats}.", seats=order) if order else say("Nobody seated may bank.")
        return Prompt(
            "offer",
            say("The game has stopped: 40 minutes are up"),
            sentences(say("It starts again with a new banker."), who),
        )
    if again and hands >= rotation.MAX_HANDS:
        return Prompt(
            "offer", say("Does seat {seat} go on banking?", seat=again.seat), say("Everyone declined. This is flagged.")
        )
    if table.round.unclaimed or not order:
        return Prompt(
            "offer", say("No banker: play is paused"), say("No hand is dealt until another seat accepts the bank.")
        )
    first, *others = order
    if not again or again.seat != first:
        line = say("Offer the bank to seat {seat}", seat=first)
    elif hands:
        line = say("Does seat {seat} bank again?", seat=first)
    else:
        line = say("Does seat {seat} keep the bank?", seat=first)
    late = say("Rotation is overdue.") if rotation_clock.overdue(table, context.now) else None
    onward = say("If not, offer it to {seats:seats}.", seats=others) if others else None
    return Prompt("offer", line, sentences(late, onward, say("Tap the seat that accepts.")))


def _after_deal(table: BankedTable, reckoning: Reckoning) -> Prompt:
    seat = reckoning.waiting_for
    if seat is None:
        result = say("The bank's result is {net:signed_dollars}.", net=sum(reckoning.bank_nets))
        return Prompt("close", say("Close the round"), sentences(_used_up(table, reckoning), result))
    if table.round.results:
        return Prompt("settle", say("Read seat {seat}", seat=seat), sentences(_left(reckoning)))
    line = _deal_from(table.game, reckoning.first_seat if table.game.dice else seat)
    return Prompt("settle", line, say("When every hand is played, read seat {seat}.", seat=seat))


def _deal_from(game: Game[Any], seat: int) -> Message:
    way_round = say("clockwise") if game.direction == CLOCKWISE else say("counter-clockwise")
    if game.dealt_as == "card":
        return say("First card to seat {seat}, then {way_round}", seat=seat, way_round=way_round)
    if game.dealt_as == "stack":
        return say("First stack to seat {seat}, then {way_round}", seat=seat, way_round=way_round)
    return say("First hand to seat {seat}, then {way_round}", seat=seat, way_round=way_round)


def _then(table: BankedTable, reckoning: Reckoning | None) -> Sentences | None:
    if reckoning is None:
        return None
    if reckoning.waiting_for:
        return sentences(_left(reckoning), say("Then read seat {seat}.", seat=reckoning.waiting_for))
    return sentences(_used_up(table, reckoning), say("Then close the round."))


def _left(reckoning: Reckoning) -> Message | None:
    if reckoning.bank_left is None:
        return None
    return say("{amount:dollars} of the bank is left.", amount=reckoning.bank_left)


def _used_up(table: BankedTable, reckoning: Reckoning) -> Message | None:
    unreached = dict.fromkeys(row.seat for row in reckoning.settlements if row.seat not in table.round.results)
    if unreached:
        return say("The bank is used up: NO ACTION for {seats:seats}.", seats=list(unreached))
    return say("The bank is used up.") if reckoning.bank_left == 0 else None
