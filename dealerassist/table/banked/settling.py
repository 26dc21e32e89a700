"""From the dice to the close of the round."""

from collections import Counter
from typing import Any

from dealerassist.common.refusal import Refusal, quoted
from dealerassist.rules.banked import ruling
from dealerassist.rules.banked.games.base import BankedHand, Turn
from dealerassist.rules.banked.ruling import Reckoning
from dealerassist.rules.banked.showdown import NATURAL, check_draws, dealers_reading, read_hands, written_reading
from dealerassist.rules.settings import with_chart
from dealerassist.table import closing
from dealerassist.table import commands as c
from dealerassist.table import events as e
from dealerassist.table.banked import live_ruling
from dealerassist.table.banked.apply import with_event
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.base import BaseTable
from dealerassist.table.event import Event
from dealerassist.table.guards import needs_supervisor, out_of_order, require_banker, require_seat, supervisor_at
from dealerassist.table.payouts import changes, place


def dice(table: BankedTable, command: c.Dice, context: c.Context) -> list[Event]:
    if not table.game.dice:
        raise Refusal("bad-request", f"{table.rules.title} is dealt with no dice.")
    banker = require_banker(table)
    if not table.round.bets_closed:
        raise out_of_order("Call no more bets before the dice cup is opened.")
    if table.round.dice:
        raise out_of_order(f"The dice are already in, at {table.round.dice}. If that was a mis-tap, undo it.")
    if not 3 <= command.total <= 18:
        raise Refusal("bad-request", f"Three dice cannot total {command.total}.")
    return [e.DiceEntered(command.total, table.game.first_seat(banker.seat, command.total))]


def enter_hand(table: BankedTable, command: c.EnterHand, context: c.Context) -> list[Event]:
    _require_unsettled(table, command.seat)
    hand = _as_played(table, context, command.seat, command.hand)
    return [e.HandEntered(command.seat, hand.text, hand.makes)]


def offers_house_way(table: BankedTable, seat: int) -> bool:
    helps = table.game.has_house_way and table.rules.options["house_way_help"] == "on"
    return helps and seat not in table.round.results


def house_way(table: BankedTable, command: c.HouseWay, context: c.Context) -> list[Event]:
    _require_unsettled(table, command.seat)
    if not offers_house_way(table, command.seat):
        raise Refusal("house-way-off", "This table does not show a house way.")
    hands = _hands(table, context, command.seat, command.hand.replace("/", " "))
    advice, whole = table.game.advise(hands[command.seat])
    if whole:
        _check_draws(table, hands)
    return [e.HouseWayShown(command.seat, hands[command.seat].text, advice, whole)]


def follow(table: BankedTable, command: c.Follow, context: c.Context) -> list[Event]:
    _require_dealt_in(table, command.seat)
    where = place(command.seat, command.spot)
    if table.game.max_hands == 1:
        raise Refusal("bad-request", f"{table.rules.title} has no splits or doubles to follow.")
    if command.spot == 1 or not table.round.wager(command.seat, command.spot):
        raise Refusal("bad-request", f"No backliner is on {where}.")
    if command.follows != ((command.seat, command.spot) in table.round.not_following):
        raise Refusal("no-change", f"That is already recorded for {where}.")
    return [e.FollowSet(command.seat, command.spot, command.follows)]


def read(table: BankedTable, command: c.Read, context: c.Context) -> list[Event]:
    seat, round, before = command.seat, table.round, _require_dealt_in(table, command.seat)
    if round.is_banker(seat):
        raise Refusal("bad-request", f"Seat {seat} is the banker's, and has no result of its own.")
    if seat != before.waiting_for and seat not in round.results:
        turn = f"Seat {before.waiting_for} is next." if before.waiting_for else "The bank is used up."
        raise out_of_order(f"It is not seat {seat}'s turn. {turn}")
    events: list[Event] = []
    if seat in round.ruled:
        text = _as_ruled(table, seat, command.hand)
    elif reading := dealers_reading(table.game, command.hand):
        text = written_reading(reading)
    else:
        hand = _as_played(table, context, seat, command.hand)
        if before.showdown.banker is None:
            raise out_of_order(f"Enter the banker's {table.game.piece}s first, or tap the result.")
        text = hand.text
        events += [e.HandEntered(seat, text, hand.makes)] if text != round.hands.get(seat) else []
    if text == round.results.get(seat):
        raise Refusal("no-change", f"Seat {seat} is already settled that way.")
    after = live_ruling.settled(with_event(table, e.SeatRead(seat, text, ())))
    return [*events, e.SeatRead(seat, text, tuple(row for row in after if row.seat == seat))]


def _as_ruled(table: BankedTable, seat: int, given: str) -> str:
    """What a seat that the floor has ruled on is settled on. The dealer still says how it was split and doubled."""
    round, outcome = table.round, table.round.ruled[seat].outcome
    if given == live_ruling.RULED:
        if seat in round.results:
            return round.results[seat]
        entered = round.hands.get(seat, "")
        if "|" in entered or "+" in entered:
            return " | ".join(f"{'+' * ('+' in hand)}{outcome or 'push'}" for hand in entered.split("|"))
        return live_ruling.RULED
    reading = dealers_reading(table.game, given)
    if not reading or any(result.natural or result.outcome != outcome for result in reading):
        raised = f", or as `{outcome} | +{outcome}` for a split and a double" if table.game.max_hands > 1 else ""
        raise out_of_order(f"The floor has ruled on seat {seat}. Settle it as `ruled`{raised if outcome else ''}.")
    return written_reading(reading)


def close(table: BankedTable, command: c.Close, context: c.Context) -> list[Event]:
    if waiting_for := _require_deal(table).waiting_for:
        raise out_of_order(f"Seat {waiting_for} has not been settled.")
    request = live_ruling.request(table)
    ruled = ruling.rule(request)
    return [closing.RoundSettled(**_closing(table), revision=ruling.REVISION, request=request.to_json(), ruling=ruled)]


def _closing(table: BankedTable) -> dict[str, Any]:
    """The fields of `RoundClosed`. A round that is called off before no more bets has taken no collection."""
    round = table.round
    closed = {
        "kind": "banked",
        "rules_version": table.rules.version,
        "banker": round.banker,
        "banks": round.banks,
        "wagers": round.wagers,
        "undos": table.undos,
    }
    if not round.bets_closed:
        return closed
    fees = live_ruling.collection(table)
    return closed | {
        "collection": fees.total,
        "rates": fees.rates,
        "forgone": live_ruling.forgone(table),
        "box": round.box,
        "deck": table.deck,
    }


def misdeal(table: BankedTable, command: c.Misdeal, context: c.Context) -> list[Event]:
    if not table.opened:
        raise out_of_order("No round is open.")
    return void(table, command, context, _closing(table))


def void(table: BaseTable, command: c.Misdeal, context: c.Context, closed: dict[str, Any]) -> list[Event]:
    """`closed` has the fields of `RoundClosed`."""
    if command.reason not in closing.MISDEALS:
        raise Refusal("bad-request", f"{quoted(command.reason)} is not one of {', '.join(closing.MISDEALS)}.")
    if command.reason == "other" and not command.note.strip():
        raise Refusal("bad-request", "Say in a note what the other reason is.")
    supervisor = supervisor_at(table, context)
    if table.paid and not supervisor:  # or a dealer alone could void any result
        raise needs_supervisor("A result has been given, so a misdeal")
    voided = closing.RoundVoided(**closed, reason=command.reason, note=command.note.strip(), signed_by=supervisor)
    paid = changes(table.announced_payouts, {})
    return [e.PaymentsChanged(paid), voided] if paid else [voided]


def seen(table: BankedTable, seat: int) -> Counter[str]:
    """The pieces already entered for the other seats."""
    others = (text for s, text in table.round.hands.items() if s != seat)
    return Counter(piece for text in others for piece in table.game.read(text, table.rules.options).pieces)


def turn(table: BankedTable, seat: int, house_way: bool = False) -> Turn[Any]:
    """What a hand that is being entered for this seat may depend on."""
    banker, options = require_banker(table).seat, table.rules.options
    hands = {s: table.game.read(text, options, s == banker) for s, text in table.round.hands.items() if s != seat}
    return Turn(options, seat == banker, house_way, hands.get(banker), _all_naturals(table, hands))


def _all_naturals(table: BankedTable, hands: dict[int, BankedHand]) -> bool:
    seats = (wager.seat for wager in table.round.wagers)
    return all(table.round.results.get(s) == NATURAL or (s in hands and hands[s].natural) for s in seats)


def _require_deal(table: BankedTable) -> Reckoning:
    require_banker(table)
    reckoning = live_ruling.reckon(table)
    if reckoning is None:
        raise out_of_order("Enter the dice first." if table.round.bets_closed else "Call no more bets first.")
    return reckoning


def _require_dealt_in(table: BankedTable, seat: int) -> Reckoning:
    require_seat(table, seat)
    reckoning = _require_deal(table)
    if not table.round.in_play(seat):
        raise Refusal("bad-request", f"Seat {seat} has no wager on this hand.")
    return reckoning


def _require_unsettled(table: BankedTable, seat: int) -> None:
    _require_dealt_in(table, seat)
    if seat in table.round.results:
        raise out_of_order(f"Seat {seat} is already settled. Read it again to correct it.")


def _hands(table: BankedTable, context: c.Context, seat: int, text: str) -> dict[int, BankedHand]:
    """Every hand that has been entered, with this one for this seat."""
    others = {s: hand for s, hand in table.round.hands.items() if s != seat}
    options = with_chart(table.rules.options, context.charts)
    return read_hands(table.game, options, {**others, seat: text}, require_banker(table).seat)


def _check_draws(table: BankedTable, hands: dict[int, BankedHand]) -> None:
    check_draws(table.game, table.rules.options, hands, require_banker(table).seat, _all_naturals(table, hands))


def _as_played(table: BankedTable, context: c.Context, seat: int, text: str) -> BankedHand:
    hands = _hands(table, context, seat, text)
    if hands[seat].house_set:  # the house way is given only on a recorded request
        raise Refusal("bad-request", f"Seat {seat}'s hand is not set. Put / between its halves, or ask the house way.")
    _check_draws(table, hands)
    return hands[seat]
