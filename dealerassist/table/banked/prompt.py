"""The one line that says what to do now."""

from collections.abc import Sequence
from typing import Any

from dealerassist.common.messages import Message, Sentences, say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.answer import Settlement, spot_nets
from dealerassist.rules.banked.games.base import CLOCKWISE, Game
from dealerassist.rules.banked.ruling import Reckoning
from dealerassist.table import closing
from dealerassist.table import events as e
from dealerassist.table.banked import chips, collecting, live_ruling, rotation, rotation_clock
from dealerassist.table.banked.eligibility import require_all_may_play
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.chips.events import ChipsPosted
from dealerassist.table.chips.ledger import Tally
from dealerassist.table.chips.prompt import just_told
from dealerassist.table.commands import Context
from dealerassist.table.event import Event
from dealerassist.table.payouts import call, payment
from dealerassist.table.prompt import (
    Prompt,
    last_events,
    sentences,
    stopped_by,
    waiting_on_the_floor,
)

MAX_CALLS = 3  # of several seats, in the line


def prompt(table: BankedTable, context: Context) -> Prompt:
    if waiting := waiting_on_the_floor(table, context):
        return waiting
    reckoning = table.reckoning
    plain = _after_deal(table, reckoning) if reckoning else _before_deal(table, context)
    if not (table.dealing or table.resume_due):
        try:
            require_all_may_play(table, context)
        except Refusal as refusal:
            return stopped_by(refusal, plain.step)
    return _with_last_event(table, reckoning, plain)


def _with_last_event(table: BankedTable, reckoning: Reckoning | None, plain: Prompt) -> Prompt:
    events = last_events(table)
    if reckoning and (paid := _just_paid(table, reckoning, events)):
        return Prompt(plain.step, paid, sentences(_then(table, reckoning)))
    match next((event for event in reversed(events) if not isinstance(event, ChipsPosted)), None):
        case e.Undone(what=what):
            return Prompt(plain.step, plain.line, sentences(say("Undone: {what}.", what=what), _dropped(table)))
        case closing.RoundVoided() as voided:
            return Prompt(plain.step, say("Misdeal. {line}", line=plain.line), sentences(voided.consequence))
        case e.PlayerLeft(seat) as left if left.returned:
            return Prompt(plain.step, plain.line, sentences(say("Seat {seat} has left.", seat=seat), left.consequence))
        case e.SeatRead(seat, _, ()):
            line = say("Seat {seat} waits for its turn", seat=seat)
        case e.SeatRead(seat) if _has_nothing_to_move(table, seat):
            line = say("Seat {seat} is as before: do not settle it twice", seat=seat)
        case e.HandEntered(seat, _, makes) if table.round.is_banker(seat):
            line = say("The banker has {hand}", hand=makes)
        case e.HandEntered(seat, _, makes):
            line = say("Seat {seat} has {hand}", seat=seat, hand=makes)
        case e.HouseWayShown(seat, _, advice):
            line = say("House way, seat {seat}: {advice}", seat=seat, advice=advice)
        case _:
            return plain
    return Prompt(plain.step, line, sentences(_then(table, reckoning)))


def _tallies_at(table: BankedTable, seat: int) -> list[Tally]:
    tallies = table.chips.of_round(table.number)
    owners = (chips.spot_owner(table, seat, wager.spot) for wager in table.round.wagers_at(seat))
    return [tallies[owner] for owner in owners if owner in tallies]


def _has_nothing_to_move(table: BankedTable, seat: int) -> bool:
    return not any(tally.to_move for tally in _tallies_at(table, seat))


def _just_paid(table: BankedTable, reckoning: Reckoning, events: Sequence[Event]) -> Message | None:
    """The last tap's ordinary instructions. A spot whose chips had moved before is left out, not to be paid twice."""
    told = just_told(events)
    read = {event.seat for event in events if isinstance(event, e.SeatRead)}
    tallies = table.chips.of_round(table.number)
    by_seat: dict[int, list[Settlement]] = {}
    for row in reckoning.certain if told or read else ():
        owner = chips.spot_owner(table, row.seat, row.spot)
        tally = tallies.get(owner)
        is_untouched = tally is None or not (tally.moved or tally.to_move)
        if owner.party in told or (row.seat in read and is_untouched):
            by_seat.setdefault(row.seat, []).append(row)
    if len(by_seat) > 1 and sum(map(len, by_seat.values())) > MAX_CALLS:
        return say("Settle {seats:seats} as shown", seats=list(by_seat))
    return say("{calls:dots}", calls=[_calls(seat, rows) for seat, rows in by_seat.items()]) if by_seat else None


def _dropped(table: BankedTable) -> Message | None:
    cents = 0 if table.round.bets_closed else sum(chips.dropped(table).values())
    return say("{amount:dollars} is in the drop box already.", amount=cents) if cents else None


def _calls(seat: int, rows: Sequence[Settlement]) -> Message:
    """One for each spot. A split is told as its whole, as the seat shows it."""
    calls = []
    for (_, spot), net in spot_nets(rows).items():
        first, *others = (row for row in rows if row.spot == spot)
        whole = say("{order} in all", order=payment(net)) if net else say("EVEN")
        order = whole if others else call(first)
        calls.append(say("back {call}", call=order) if spot > 1 else order)
    return say("Seat {seat}: {calls:dots}", seat=seat, calls=calls)


def without_wager(table: BankedTable, context: Context) -> list[int]:
    """The seated players who may bet and have no wager yet, in the order that the dealer goes round."""
    round = table.round
    seats = table.game.around_from(round.banker.seat)[1:] if round.banker else []
    banking = {part.patron for bank in round.banks for part in bank.parts}  # who may not wager
    free_to_bet = [seat for seat in seats if seat in table.seats and table.seats[seat] not in banking]
    waiting = [seat for seat in free_to_bet if not round.wager(seat, 1) and (seat, 1) not in round.cleared]
    return [seat for seat in waiting if not context.facts(table.seats[seat]).barred]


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
    if collecting.is_for_collection_only(table):
        return Prompt("action", say("Tap the total action"), say("Then drop the collection. No payouts are recorded."))
    if not round.banks and not table.rules.house_bank:
        return Prompt(
            "stake", say("Enter seat {seat}'s stake", seat=round.banker.seat), say("The bank has no maximum.")
        )
    if not round.wagers:
        return Prompt("wagers", say("Enter the wagers"), say("Tap a seat, then its amount."))
    return _closing_bets(table, context)


def _closing_bets(table: BankedTable, context: Context) -> Prompt:
    fees = live_ruling.collection(table)
    to_drop = chips.still_to_drop(table)
    if waiting := without_wager(table, context):
        if to_drop:
            detail = say("If they do not bet, drop {amount:dollars} and call no more bets.", amount=to_drop)
        else:
            detail = say("If they do not bet, call no more bets.")
        return Prompt(
            "wagers", say("Enter the wager for {seats:seats}", seats=waiting), sentences(_dropped(table), detail)
        )
    if dropped := _dropped(table):
        if to_drop:
            return Prompt("wagers", say("Drop {amount:dollars} more, then call no more bets", amount=to_drop), dropped)
        return Prompt("wagers", say("Call no more bets"), dropped)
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
    last = rotation.last_banker(table, context) if table.round.unclaimed else None
    if last and not last.passed_over and rotation.starts_new_turn(table, context, last.seat, last.patron):
        return Prompt(
            "offer",
            say("Does seat {seat} go on banking?", seat=last.seat),
            say("Everyone declined, so it is a new turn of two hands."),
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
        line = (
            say("Put the chips right, then close") if table.chips.has_to_move(table.number) else say("Close the round")
        )
        return Prompt("close", line, sentences(_used_up(table, reckoning), result))
    if table.round.results:
        return Prompt("settle", say("Read seat {seat}", seat=seat), sentences(_left(reckoning)))
    line = _deal_from(table.game, reckoning.first_seat if table.game.dice else seat)
    return Prompt("settle", line, say("When every hand is played, read the seats, in any order."))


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
    if reckoning.waiting_for in table.round.hands and reckoning.showdown.banker is None:
        return sentences(say("Then go on to the next hand."))
    if reckoning.waiting_for:
        return sentences(_left(reckoning), say("Then read seat {seat}.", seat=reckoning.waiting_for))
    return sentences(_used_up(table, reckoning), say("Then close the round."))


def _left(reckoning: Reckoning) -> Message | None:
    if reckoning.left_after_early is None:
        return None
    return say("{amount:dollars} of the bank is left.", amount=reckoning.left_after_early)


def _used_up(table: BankedTable, reckoning: Reckoning) -> Message | None:
    unreached = dict.fromkeys(row.seat for row in reckoning.settlements if row.seat not in table.round.results)
    if unreached:
        return say("The bank is used up: NO ACTION for {seats:seats}.", seats=list(unreached))
    return say("The bank is used up.") if reckoning.bank_left == 0 else None
