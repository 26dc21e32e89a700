"""From the dice to the close of the round."""

from collections import Counter

from dealerassist.rules import ruling
from dealerassist.rules.games.base import Hand
from dealerassist.rules.refusal import Refusal, quoted
from dealerassist.rules.ruling import Reckoning
from dealerassist.rules.showdown import READINGS, read_hands
from dealerassist.table import commands as c
from dealerassist.table import events as e
from dealerassist.table import standing
from dealerassist.table.apply import apply_to_play
from dealerassist.table.calls import changes
from dealerassist.table.event import Event
from dealerassist.table.guards import need_banker, need_seat, out_of_order
from dealerassist.table.state import Table


def dice(table: Table, command: c.Dice, context: c.Context) -> list[Event]:
    banker = need_banker(table)
    if not table.round.bets_closed:
        raise out_of_order("Call no more bets before the dice cup is opened.")
    if table.round.dice:
        raise out_of_order(f"The dice are already in, at {table.round.dice}. If that was a mis-tap, undo it.")
    if not 3 <= command.total <= 18:
        raise Refusal("bad-request", f"Three dice cannot total {command.total}.")
    return [e.DiceEntered(command.total, table.game.first_seat(banker.seat, command.total))]


def enter_hand(table: Table, command: c.EnterHand, context: c.Context) -> list[Event]:
    _need_unsettled(table, command.seat)
    return [e.HandEntered(command.seat, _as_played(table, command.seat, command.hand))]


def house_way(table: Table, command: c.HouseWay, context: c.Context) -> list[Event]:
    if table.rules.options["house_way_help"] == "off":
        raise Refusal("house-way-off", "This room has switched the house way off at this table.")
    _need_unsettled(table, command.seat)
    hand = _hand(table, command.seat, command.hand.replace("/", " "))
    return [e.HouseWayShown(command.seat, hand.text, table.game.describe(hand))]


def read(table: Table, command: c.Read, context: c.Context) -> list[Event]:
    seat, round, before = command.seat, table.round, _need_dealt_in(table, command.seat)
    if round.is_banker(seat):
        raise Refusal("bad-request", f"Seat {seat} is the banker's, and has no result of its own.")
    if seat != before.waiting_for and seat not in round.results:
        turn = f"Seat {before.waiting_for} is next." if before.waiting_for else "The bank is used up."
        raise out_of_order(f"It is not seat {seat}'s turn. {turn}")
    events: list[Event] = []
    hand = command.hand.strip().lower()
    if hand not in READINGS:
        hand = _as_played(table, seat, command.hand)
        if before.showdown.banker is None:
            raise out_of_order(f"Enter the banker's {table.game.piece}s first, or tap the result.")
        events += [e.HandEntered(seat, hand)] if hand != round.hands.get(seat) else []
    if hand == round.results.get(seat):
        raise Refusal("no-change", f"Seat {seat} is already settled that way.")
    after = standing.settled(table.rules, apply_to_play(table.play, e.SeatRead(seat, hand, ())).round)
    return [*events, e.SeatRead(seat, hand, tuple(row for row in after if row.seat == seat))]


def close(table: Table, command: c.Close, context: c.Context) -> list[Event]:
    if waiting_for := _need_deal(table).waiting_for:
        raise out_of_order(f"Seat {waiting_for} has not been settled.")
    round, request = table.round, standing.request(table.rules, table.round)
    answer, fees = ruling.rule(request), standing.collection(table).total
    version = table.rules.version
    return [
        e.RoundSettled(
            version, round.banker, round.banks, round.wagers, fees, ruling.REVISION, request.to_json(), answer
        )
    ]


def misdeal(table: Table, command: c.Misdeal, context: c.Context) -> list[Event]:
    round = table.round
    if not round.opened:
        raise out_of_order("No round is open.")
    if command.reason not in e.MISDEALS:
        raise Refusal("bad-request", f"{quoted(command.reason)} is not one of {', '.join(e.MISDEALS)}.")
    if command.reason == "other" and not command.note.strip():
        raise Refusal("bad-request", "Say in a note what the other reason is.")
    fees = standing.collection(table).total if round.bets_closed else 0
    voided = e.RoundVoided(
        table.rules.version, round.banker, round.banks, round.wagers, fees, command.reason, command.note.strip()
    )
    paid = changes(standing.settled(table.rules, round), ())
    return [e.PaymentsChanged(paid), voided] if paid else [voided]


def seen(table: Table, seat: int) -> Counter[str]:
    """The pieces already entered for the other seats."""
    others = (text for s, text in table.round.hands.items() if s != seat)
    return Counter(piece for text in others for piece in table.game.read(text, table.rules.options).pieces)


def _need_deal(table: Table) -> Reckoning:
    need_banker(table)
    reckoning = standing.reckon(table.rules, table.round)
    if reckoning is None:
        raise out_of_order("Enter the dice first." if table.round.bets_closed else "Call no more bets first.")
    return reckoning


def _need_dealt_in(table: Table, seat: int) -> Reckoning:
    need_seat(table, seat)
    reckoning = _need_deal(table)
    if not table.round.in_play(seat):
        raise Refusal("bad-request", f"Seat {seat} has no wager on this hand.")
    return reckoning


def _need_unsettled(table: Table, seat: int) -> None:
    _need_dealt_in(table, seat)
    if seat in table.round.results:
        raise out_of_order(f"Seat {seat} is already settled. Read it again to correct it.")


def _hand(table: Table, seat: int, text: str) -> Hand:
    """A seat's hand, checked against every other that has been entered."""
    others = {s: hand for s, hand in table.round.hands.items() if s != seat}
    return read_hands(table.game, table.rules.options, {**others, seat: text}, need_banker(table).seat)[seat]


def _as_played(table: Table, seat: int, text: str) -> str:
    hand = _hand(table, seat, text)
    if hand.house_set:  # the house way is given only on a recorded request
        raise Refusal("bad-request", f"Seat {seat}'s hand is not set. Put / between its halves, or ask the house way.")
    return hand.text
