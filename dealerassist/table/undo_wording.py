"""What an undo takes back, in a few words."""

from dealerassist.common.messages import STYLES, Message, Wording, logged
from dealerassist.rules.poker.game_texts import game_or_street
from dealerassist.table import events as e
from dealerassist.table import floor_events as floor
from dealerassist.table.banked import events as banked
from dealerassist.table.base import BaseTable
from dealerassist.table.event import Event, read_event
from dealerassist.table.poker import events as poker

STYLES["game_or_street"] = game_or_street
_RESULT = logged("undo-result", "seat {seat}'s result")
_RESULTS = logged("undo-results", "the results of {seats:seats}")
_HAND = logged("undo-hand", "seat {seat}'s hand")
_WAGER = logged("undo-wager", "the wager on {place:place}")
_BONUS = logged("undo-bonus", "{bet:bet} on {place:place}")
_BONUS_READING = logged("undo-bonus-reading", "the result of {bet:bet}")
_FOLLOW = logged("undo-follow", "whether {place:place} follows")
_STAKE = logged("undo-stake", "the stake of bank {bank}")
_BANKING = logged("undo-banking", "seat {seat} banking")
_DICE = logged("undo-dice", "dice {total}")
_LEAVING = logged("undo-leaving", "seat {seat} leaving")
_SEATING = logged("undo-seating", "the change at seat {seat}")
_CARD = logged("undo-card", "seat {seat}'s {card}")
_AMOUNT = logged("undo-amount", "seat {seat}'s amount")
_FOLD = logged("undo-fold", "seat {seat} dropping out")
_NAMED = logged("undo-named", "{name:game_or_street}")  # as its file names it
_FLOORS_RULING = logged("undo-floor", "the floor's ruling")
_OFFER = logged("undo-offer", "the offer of the bank")
_SAME_AGAIN = logged("undo-same-again", "same again")
_ANY_OTHER = logged("undo-other", "the last tap")
_MAY_FOLLOW_ANOTHER = (banked.BonusRead, banked.PushRead, banked.HouseWagerSet)
_WITH_NO_VALUES: dict[type[Event], Wording] = {
    e.BankDeclined: _OFFER,
    e.BankPassed: _OFFER,
    e.BankUnclaimed: _OFFER,
    e.BankWithdrawn: _OFFER,
    e.GameRestarted: _OFFER,
    e.WagersRepeated: logged("undo-repeat", "same as last round"),
    e.UpCardEntered: logged("undo-up-card", "the banker's up card"),
    e.BetsClosed: logged("undo-no-more-bets", "no more bets"),
    banked.CoupEntered: logged("undo-coup", "the coup"),
    banked.PushRead: logged("undo-push", "the banker's hand"),
    banked.HouseWagerSet: logged("undo-house-wager", "the house's part"),
    floor.FeeWaived: logged("undo-waiver", "the waiver"),
    floor.WagerForfeited: _FLOORS_RULING,
    floor.HandRuled: _FLOORS_RULING,
    poker.LegSet: _FLOORS_RULING,
    poker.ButtonSet: logged("undo-button", "moving the button"),
    poker.HandOpened: logged("undo-opening", "opening the hand"),
    poker.BoardSet: logged("undo-board", "the board"),
    poker.DeadSet: logged("undo-other-chips", "the other chips"),
    poker.PotKilled: logged("undo-kill", "the kill"),
    poker.CheckedSet: logged("undo-check", "the check"),
    poker.Redealt: logged("undo-redeal", "the redeal"),
    poker.NothingFollows: logged("undo-nothing-follows", "that nothing follows"),
    poker.NoFlopSet: logged("undo-no-flop", "the early end"),
    poker.Awarded: logged("undo-award", "the result"),
}


def last_tap(table: BaseTable) -> Message:
    events = [read_event(*written) for written in table.steps[-1].events]
    if len(seats := [event.seat for event in events if isinstance(event, e.SeatRead)]) > 1:
        return _RESULTS(seats=seats)
    if len(events) > 1 and isinstance(events[-1], e.BetsClosed):
        return _SAME_AGAIN()
    # An up card may strike its seat out, but it is the card that was tapped.
    cards = (event for event in events if isinstance(event, poker.CardShown))
    tapped = [event for event in events if not isinstance(event, _MAY_FOLLOW_ANOTHER)] or events[:1]
    return _described(next(cards, tapped[-1]))


def _described(event: Event) -> Message:
    match event:
        case e.SeatRead(seat):
            return _RESULT(seat=seat)
        case e.HandEntered(seat) | e.HouseWayShown(seat) | poker.HandShown(seat):
            return _HAND(seat=seat)
        case e.WagerSet(seat, spot):
            return _WAGER(place=[seat, spot])
        case banked.BonusSet(seat, spot, bet):
            return _BONUS(bet=bet, place=[seat, spot])
        case banked.BonusRead(bet=bet):
            return _BONUS_READING(bet=bet)
        case e.FollowSet(seat, spot):
            return _FOLLOW(place=[seat, spot])
        case e.StakeSet(bank):
            return _STAKE(bank=bank)
        case e.BankAccepted(banker):
            return _BANKING(seat=banker.seat)
        case e.DiceEntered(total):
            return _DICE(total=total)
        case e.PlayerLeft(seat):
            return _LEAVING(seat=seat)
        case (
            e.PlayerSat(seat)
            | e.PlayerMoved(seat)
            | e.BacklineSet(seat)
            | poker.AwaySet(seat)
            | poker.BlindPosted(seat)
        ):
            return _SEATING(seat=seat)
        case poker.CardShown(seat, card):
            return _CARD(seat=seat, card=card)
        case poker.PutInSet(seat) | poker.PenaltyPaid(seat):
            return _AMOUNT(seat=seat)
        case poker.Folded(seat):
            return _FOLD(seat=seat)
        case poker.StreetDealt(_, name):
            return _NAMED(name=name.lower())
        case poker.GameChosen(_, name):
            return _NAMED(name=name)
    return _WITH_NO_VALUES.get(type(event), _ANY_OTHER)()
