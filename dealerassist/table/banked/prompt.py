"""The one line that says what to do now."""

from typing import Any

from dealerassist.common.messages import AS_WRITTEN, Message, Sentences, say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.banked.games.base import Game
from dealerassist.rules.banked.ruling import Reckoning
from dealerassist.table import closing
from dealerassist.table import events as e
from dealerassist.table.banked import (
    bonus,
    bonus_readings,
    chips,
    collecting,
    house_turn,
    rotation,
    rotation_clock,
)
from dealerassist.table.banked.eligibility import require_all_may_play
from dealerassist.table.banked.events import BonusRead, CoupEntered, PushRead
from dealerassist.table.banked.just_paid import just_paid
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.chips.events import ChipsPosted
from dealerassist.table.commands import Context
from dealerassist.table.parties import party_with_id
from dealerassist.table.prompt import (
    Prompt,
    last_events,
    sentences,
    stopped_by,
    waiting_on_the_floor,
)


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
    if reckoning and (paid := just_paid(table, reckoning, events)):
        return Prompt(plain.step, paid.line, sentences(paid.detail, _then(table, reckoning)))
    mentioned = [event for event in events if not isinstance(event, ChipsPosted)]
    tapped = [event for event in mentioned if not isinstance(event, BonusRead | PushRead)] or mentioned[:1]
    match tapped[-1] if tapped else None:
        case e.Undone(what=what):
            return Prompt(plain.step, plain.line, sentences(say("Undone: {what}.", what=what), _dropped(table)))
        case closing.RoundVoided() as voided:
            return Prompt(plain.step, say("Misdeal. {line}", line=plain.line), sentences(voided.consequence))
        case e.PlayerLeft(seat) as left if left.returned:
            return Prompt(plain.step, plain.line, sentences(say("Seat {seat} has left.", seat=seat), left.consequence))
        case e.SeatRead(seat) if table.round.is_houses_hand(seat) and not table.chips.has_to_move(table.number):
            line = say("The house's hand is read. No chips move for it yet")
        case e.SeatRead(seat) if table.round.is_houses_hand(seat):
            return plain
        case e.SeatRead(seat, _, ()):
            line = say("Seat {seat} waits for its turn", seat=seat)
        case e.SeatRead(seat) if _has_nothing_to_move(table, seat):
            line = say("Seat {seat} is as before: do not settle it twice", seat=seat)
        case BonusRead((seat,), bet, read) if not BETS[bet].is_shared:
            line = say("{bet:bet} at seat {seat}: {line:line}", bet=bet, seat=seat, line=[bet, read])
        case BonusRead(_, bet, read):
            line = say("{bet:bet} is read: {line:line}", bet=bet, line=[bet, read])
        case CoupEntered(_, makes):
            line = say("The coup is now {coup}", coup=makes)
        case e.HandEntered(seat, _, makes) if table.round.is_banker(seat):
            line = say("The banker has {hand}", hand=makes)
        case e.HandEntered(seat, _, makes):
            line = say("Seat {seat} has {hand}", seat=seat, hand=makes)
        case e.HouseWayShown(seat, _, advice):
            line = say("House way, seat {seat}: {advice}", seat=seat, advice=advice)
        case _:
            return plain
    return Prompt(plain.step, line, sentences(_then(table, reckoning)))


def _has_nothing_to_move(table: BankedTable, seat: int) -> bool:
    """On any of its wagers or bonus bets."""
    tallies = table.chips.of_round(table.number).values()
    parties = (party_with_id(tally.owner.party) for tally in tallies if tally.to_move)
    return not any(party.kind == "wager" and party.seat == seat for party in parties)


def _dropped(table: BankedTable) -> Message | None:
    cents = 0 if table.round.bets_closed else sum(chips.dropped(table).values())
    return say("{amount:dollars} is in the drop box already.", amount=cents) if cents else None


def without_wager(table: BankedTable, context: Context) -> list[int]:
    """The seated players who may bet and have no wager yet, in the order that the dealer goes round."""
    round = table.round
    around = table.game.around_from(table.game.step(round.banker.seat)) if round.banker else []
    seats = [seat for seat in around if not round.is_banker(seat)]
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
    if round.awaits_a_stake:
        how_much = _what_the_stake_covers(table) if round.house else say("The bank has no maximum.")
        return Prompt("stake", say("Enter seat {seat}'s stake", seat=round.banker.seat), how_much)
    if not round.opened and (in_turn := house_turn.offers(table, context)):
        first, *others = in_turn
        onward = say("If not, offer it to {seats:seats}.", seats=others) if others else None
        otherwise = say("If nobody takes it, the house banks: enter the wagers.")
        return Prompt("wagers", say("Offer the bank to seat {seat}", seat=first), sentences(onward, otherwise))
    try:
        house_turn.require_cover(table)
    except Refusal as refusal:
        return Prompt("stake", say("Raise the stake, or lower a wager"), AS_WRITTEN(text=refusal.message))
    if not (round.wagers or (round.seats_against_the_bank and not without_wager(table, context))):
        then = say("Tap a seat, then its side and its amount.") if table.game.has_coup else None
        return Prompt("wagers", say("Enter the wagers"), then or say("Tap a seat, then its amount."))
    return _closing_bets(table, context)


def _what_the_stake_covers(table: BankedTable) -> Message:
    assert table.round.house
    if wager := table.round.house.wager:
        return say("It must cover every wager, and the house's own {wager:dollars} against it.", wager=wager)
    return say("It must cover half of the wagers. The house co-banks the other half.")


def _closing_bets(table: BankedTable, context: Context) -> Prompt:
    fees = table.collection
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
        return _closing(table, reckoning)
    if table.game.has_coup:
        return Prompt(
            "settle", say("Deal the coup, and tap its result"), say("Or pick the cards, for the third cards.")
        )
    if table.round.results:
        line = say("Read the house's hand") if table.round.is_houses_hand(seat) else say("Read seat {seat}", seat=seat)
        return Prompt("settle", line, sentences(_left(reckoning), _about_bonus_bets(table)))
    if late := [each.bet for each in table.rules.offered if bonus.is_on_offer_now(table, each.bet)]:
        return Prompt("settle", say("Offer {bet:bet}", bet=late[0]), say("Then play the hands, and read the seats."))
    line = _deal_from(table.game, reckoning.first_seat if table.game.dice else seat)
    return Prompt("settle", line, sentences(_how_to_read(table, seat), _about_bonus_bets(table)))


def _how_to_read(table: BankedTable, first: int) -> Message:
    if pushing := table.game.pushing_hand(table.rules.options):
        return say("Open the banker's hand first: is it {hand}? If not, read the seats.", hand=pushing)
    if table.round.is_houses_hand(first):
        return say("Read the house's hand first, in seat {seat}: it wins if it beats the banker's.", seat=first)
    if house_turn.is_co_bank(table):
        return say("Set the bank's hand the house way. Then read the seats, in any order.")
    return say("When every hand is played, read the seats, in any order.")


def _about_bonus_bets(table: BankedTable) -> Message | None:
    bets = [BETS[each.bet] for each in bonus_readings.in_play(table)]
    if not bets:
        return None
    if all(bet.is_shared for bet in bets):
        return say("If a bonus bet wins, tap its name.")
    return say("If a bonus bet wins, tap that seat's number.")


def _closing(table: BankedTable, reckoning: Reckoning) -> Prompt:
    result = say("The bank's result is {net:signed_dollars}.", net=sum(reckoning.bank_nets))
    detail = sentences(_used_up(table, reckoning), result)
    if table.chips.has_to_move(table.number):
        return Prompt("close", say("Put the chips right, then close"), detail)
    if chips.taken_at_the_close(table):
        return Prompt("close", say("Take the bonus bets that lose, then close"), sentences(_about_bonus_bets(table)))
    return Prompt("close", say("Close the round"), detail)


def _deal_from(game: Game[Any], seat: int) -> Message:
    way_round = game.way_round
    if game.dealt_as == "card":
        return say("First card to seat {seat}, then {way_round}", seat=seat, way_round=way_round)
    if game.dealt_as == "stack":
        return say("First stack to seat {seat}, then {way_round}", seat=seat, way_round=way_round)
    return say("First hand to seat {seat}, then {way_round}", seat=seat, way_round=way_round)


def _then(table: BankedTable, reckoning: Reckoning | None) -> Sentences | None:
    if reckoning is None:
        return None
    if reckoning.waiting_for in table.round.hands and reckoning.showdown.banker is None:
        return sentences(say("Then read the next hand."))
    if reckoning.waiting_for and table.round.is_houses_hand(reckoning.waiting_for):
        return sentences(say("Then read the house's hand."))
    if reckoning.waiting_for:
        return sentences(_left(reckoning), say("Then read seat {seat}.", seat=reckoning.waiting_for))
    if chips.taken_at_the_close(table):
        return sentences(_used_up(table, reckoning), say("Then take the bonus bets that lose, and close."))
    return sentences(_used_up(table, reckoning), say("Then close the round."))


def _left(reckoning: Reckoning) -> Message | None:
    if reckoning.left_after_early is None:
        return None
    return say("{amount:dollars} of the bank is left.", amount=reckoning.left_after_early)


def _used_up(table: BankedTable, reckoning: Reckoning) -> Message | None:
    round = table.round
    unread = (
        row.seat
        for row in reckoning.settlements
        if not (row.outcome or row.seat in round.results or round.coup or round.pushes)
    )
    unreached = dict.fromkeys(unread)
    if unreached:
        return say("The bank is used up: NO ACTION for {seats:seats}.", seats=list(unreached))
    return say("The bank is used up.") if reckoning.bank_left == 0 else None
