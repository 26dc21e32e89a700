"""What the dealer is told about a hand's collection, time and jackpot drop."""

from dealerassist.common.messages import Message, Sentences, say
from dealerassist.table.chips.ledger import Tally
from dealerassist.table.closing import RoundVoided
from dealerassist.table.poker.chips import COLLECTION, JACKPOT_DROP
from dealerassist.table.poker.procedure import Procedure
from dealerassist.table.prompt import as_sentence, sentences


def take_time(game: Procedure) -> Message | None:
    """The prompt's line, when the time falls due. Like the blinds, it says what must be on the table."""
    time, seats = game.bill.charges.time, game.bill.time_seats
    if not (time and seats):
        return None
    if len(seats) == 1:
        # Translators: time is the fee that each player pays each half hour.
        return say("Time: {amount:dollars} from {seats:seats}", amount=time.fee, seats=seats)
    if len(seats) == len(game.table.seats):
        return say("Time: {amount:dollars} from every player", amount=time.fee)
    return say("Time: {amount:dollars} each from {seats:seats}", amount=time.fee, seats=seats)


def time_reminder(game: Procedure) -> Message | None:
    """Once the hand has opened. The dealer may have taken the time by now, so this is not an order to take it."""
    time, seats = game.bill.charges.time, game.bill.time_seats
    if not (time and seats):
        return None
    # Translators: TIME is a seat's mark. To drop a fee is to put it in the drop box.
    return say("Each seat marked TIME pays {amount:dollars}: drop it as the hand ends.", amount=time.fee)


def time_waived(game: Procedure) -> Message | None:
    if not game.hand.time_waived:
        return None
    return say("Time is waived for {seats:seats}: give it back if it is up.", seats=sorted(game.hand.time_waived))


def button_after_a_misdeal(game: Procedure) -> Message | None:
    if not game.bill.charges.button:
        return None
    return say("What the button has put up stays for this hand.")


def time_after_a_misdeal(misdeal: RoundVoided) -> Message | None:
    if not misdeal.collection:
        return None
    return say("The time stands: drop its {amount:dollars} now.", amount=misdeal.collection)


def button_pays(game: Procedure) -> Message | None:
    bill = game.bill
    button, amount = bill.charges.button, bill.hand_fee + bill.charges.jackpot
    if not button:
        return None
    if rest := bill.charges.collection + bill.charges.jackpot - amount:
        return say(
            "The button, seat {seat}, pays {amount:dollars}: give back the other {rest:dollars} if it is up.",
            seat=button.seat,
            amount=amount,
            rest=rest,
        )
    if not amount:
        return None
    pays = say("The button, seat {seat}, pays {amount:dollars}", seat=button.seat, amount=amount)
    return say("{pays}: drop it as the hand ends.", pays=pays) if game.hand.ruling else as_sentence(pays)


def _is_still_ordered(tally: Tally | None) -> bool:
    """Not if it has become something to put right, or the dealer has answered for it."""
    return tally is None or (not tally.to_move and bool(tally.assumed))


def after_the_result(game: Procedure) -> Sentences:
    """What comes out of the pot is dropped now. What the seats paid is dropped as the hand closes."""
    bill, tallies = game.bill, game.table.chips.of_round(game.table.number)
    jackpot, collection = tallies.get(JACKPOT_DROP), tallies.get(COLLECTION)
    if not (bill.pot_jackpot and _is_still_ordered(jackpot)):
        first = None
    elif jackpot and jackpot.questioned:
        first = say("Put {amount:dollars} in the jackpot box only if that was not done.", amount=bill.pot_jackpot)
    else:
        first = say("Put {amount:dollars} in the jackpot box.", amount=bill.pot_jackpot)
    fee = bill.pot_collection
    if not (fee and _is_still_ordered(collection)):
        then = say("Then go on to the next hand.")
    elif collection and collection.questioned:
        then = say("Drop {amount:dollars} only if that was not done, and go on to the next hand.", amount=fee)
    else:
        then = say("Drop {amount:dollars}, and go on to the next hand.", amount=fee)
    return sentences(first, then)
