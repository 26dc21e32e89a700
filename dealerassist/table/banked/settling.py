"""From the dice to the close of the round."""

from collections import Counter
from dataclasses import replace
from typing import Any

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked import ruling
from dealerassist.rules.banked.ruling import Reckoning
from dealerassist.rules.banked.showdown import dealers_reading, read_coup, written_reading
from dealerassist.table import closing
from dealerassist.table import commands as c
from dealerassist.table import events as e
from dealerassist.table.banked import chips, hands, live_ruling, round_request
from dealerassist.table.banked import commands as own
from dealerassist.table.banked.apply import with_event, with_events
from dealerassist.table.banked.events import CoupEntered
from dealerassist.table.banked.guards import require_banker, require_deal, require_own_hands
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.event import Event
from dealerassist.table.guards import out_of_order, require_open_table, require_seat
from dealerassist.table.misdeal import void


def dice(table: BankedTable, command: c.Dice, context: c.Context) -> list[Event]:
    entered = _dice_entered(table, command.total)
    if table.round.dice:
        raise out_of_order(
            say("The dice are already in, at {total}. If that was a mis-tap, change them.", total=table.round.dice)
        )
    return [entered]


def change_dice(table: BankedTable, command: own.ChangeDice, context: c.Context) -> list[Event]:
    entered = _dice_entered(table, command.total)
    require_deal(table)
    if command.total == table.round.dice:
        raise Refusal("no-change", say("The dice are already in, at {total}.", total=command.total))
    return [entered]


def _dice_entered(table: BankedTable, total: int) -> e.DiceEntered:
    if not table.game.dice:
        raise Refusal("bad-request", say("{game} is dealt with no dice.", game=table.rules.title))
    banker = require_banker(table)
    if not table.round.bets_closed:
        raise out_of_order(say("Call no more bets before the dice cup is opened."))
    if not 3 <= total <= 18:
        raise Refusal("bad-request", say("Three dice cannot total {total}.", total=total))
    return e.DiceEntered(total, table.game.first_seat(banker.seat, total))


def show_up_card(table: BankedTable, command: own.ShowUpCard, context: c.Context) -> list[Event]:
    if not table.game.has_up_card:
        raise Refusal("bad-request", say("The banker shows no card in {game}.", game=table.rules.title))
    if require_deal(table).showdown.banker:
        raise out_of_order(say("The banker's whole hand is entered. Enter that again to correct it."))
    card = table.game.read_piece(command.card)
    if card == table.round.up_card:
        raise Refusal("no-change", say("That is entered already."))
    after = with_event(table, e.UpCardEntered(card))
    table.game.check_seen(hands.seen(after), table.rules.options)
    hands.require_lawful_draws(after)
    hands.require_readings_to_agree(after)
    return [e.UpCardEntered(card)]


def enter_hand(table: BankedTable, command: c.EnterHand, context: c.Context) -> list[Event]:
    _require_unsettled(table, command.seat)
    hand = hands.as_played(table, context, command.seat, command.hand)
    return _with_readings(table, e.HandEntered(command.seat, hand.text, hand.makes), command.settle)


def _with_readings(table: BankedTable, entered: e.HandEntered | e.HouseWayShown, settle: bool) -> list[Event]:
    """Once both hands are known, they settle a seat in place of any reading that they rule out."""
    after = with_event(table, entered)
    round = after.round
    events: list[Event] = [entered]
    if round.is_banker(entered.seat):
        for seat in _in_order_of_action(table):
            reading = round.results.get(seat)
            replaces = hands.disagreement(after, seat, reading) if reading else settle and seat not in round.ruled
            if replaces and seat in round.hands:
                events.append(e.SeatRead(seat, round.hands[seat], ()))
    hands.require_readings_to_agree(with_events(table, events))
    return events


def _in_order_of_action(table: BankedTable) -> list[int]:
    round, seats = table.round, table.game.around_from(require_deal(table).first_seat)
    return [*filter(round.is_houses_hand, seats), *filter(round.wagers_at, seats)]


def offers_house_way(table: BankedTable, seat: int) -> bool:
    helps = table.game.has_house_way and table.rules.options["house_way_help"] == "on"
    helps = helps or hands.must_be_set_the_house_way(table, seat)
    return helps and seat not in table.round.results


def house_way(table: BankedTable, command: c.HouseWay, context: c.Context) -> list[Event]:
    _require_unsettled(table, command.seat)
    if not offers_house_way(table, command.seat):
        raise Refusal("house-way-off", say("This table does not show a house way."))
    entered = hands.with_hand(table, context, command.seat, command.hand.replace("/", " "))
    advice, whole = table.game.advise(entered[command.seat])
    shown = e.HouseWayShown(command.seat, entered[command.seat].text, advice, whole)
    if not whole:
        return [shown]
    hands.require_lawful_draws(table, entered)
    return _with_readings(table, shown, settle=False)


def follow(table: BankedTable, command: c.Follow, context: c.Context) -> list[Event]:
    _require_dealt_in(table, command.seat)
    seat, spot = command.seat, command.spot
    if table.game.max_hands == 1:
        raise Refusal("bad-request", say("{game} has no splits or doubles to follow.", game=table.rules.title))
    if spot == 1 or not table.round.wager(seat, spot):
        raise Refusal("bad-request", say("No backliner is on {place:place}.", place=[seat, spot]))
    if command.follows != ((seat, spot) in table.round.not_following):
        raise Refusal("no-change", say("That is already recorded for {place:place}.", place=[seat, spot]))
    return [e.FollowSet(seat, spot, command.follows)]


def read(table: BankedTable, command: c.Read, context: c.Context) -> list[Event]:
    seat = command.seat
    round = table.round
    before = _require_dealt_in(table, seat)
    if round.is_banker(seat):
        raise Refusal("bad-request", say("Seat {seat} is the banker's, and has no result of its own.", seat=seat))
    events: list[Event] = []
    if seat in round.ruled:
        text = _as_ruled(table, seat, command.hand)
    elif reading := dealers_reading(table.game, command.hand):
        if round.pushes:
            raise out_of_order(say("The banker's hand pushes every wager, so no seat is read."))
        text = written_reading(reading)
    else:
        hand = hands.as_played(table, context, seat, command.hand)
        if before.showdown.banker is None:
            if table.game.piece == "tile":
                raise out_of_order(say("Enter the banker's tiles first, or tap the result."))
            raise out_of_order(say("Enter the banker's cards first, or tap the result."))
        text = hand.text
        if text != round.hands.get(seat):
            events.append(e.HandEntered(seat, text, hand.makes))
    if text == round.results.get(seat):
        raise Refusal("no-change", say("Seat {seat} is already settled that way.", seat=seat))
    events.append(e.SeatRead(seat, text, ()))
    if before.showdown.banker and table.game.has_naturals:  # the banker may have stood because every seat had one
        after = with_events(table, events)
        hands.require_lawful_draws(after, (table if after.round.hands == round.hands else after).entered_hands)
    hands.require_to_agree(table, seat, text)
    return events


def enter_coup(table: BankedTable, command: own.EnterCoup, context: c.Context) -> list[Event]:
    if not table.game.has_coup:
        raise Refusal("bad-request", say("{game} has no coup.", game=table.rules.title))
    require_deal(table)
    coup = read_coup(table.game, table.rules.options, command.coup)
    if coup.text == table.round.coup:
        raise Refusal("no-change", say("That is entered already."))
    return [CoupEntered(coup.text, coup.makes)]


def known_result(table: BankedTable, seat: int) -> str | None:
    """What a seat is settled on, where the dealer has nothing to read: the floor's ruling, or both hands."""
    round = table.round
    if seat in round.ruled:
        return round_request.RULED
    return round.hands.get(seat) if require_deal(table).showdown.banker else None


def read_the_rest(table: BankedTable, command: own.ReadTheRest, context: c.Context) -> list[Event]:
    require_own_hands(table)
    round = table.round
    unread = [seat for seat in _in_order_of_action(table) if seat not in round.results and round.wagers_at(seat)]
    if not (unread and require_deal(table).waiting_for):
        raise out_of_order(say("No player's seat is left to read. To correct one, tap its own result."))
    readings = (c.Read(seat, known_result(table, seat) or command.outcome) for seat in unread)
    return [event for reading in readings for event in read(table, reading, context)]


def as_far_as_the_banks_reach(table: BankedTable, rest: list[Event]) -> list[Event]:
    """Of all the rest, a seat that no bank reaches stays unread, since nobody has looked at its hand."""
    reached = set()
    for row in require_deal(with_events(table, rest)).certain:
        reached.add(row.seat)
        if row.bank_left == 0:
            break
    return [event for event in rest if not isinstance(event, e.SeatRead) or event.seat in reached]


def with_calls(after: BankedTable, events: list[Event]) -> list[Event]:
    """Adds what the screen will say to each seat that is read. `after` is the table as the events leave it."""
    return [
        replace(event, calls=tuple(row for row in live_ruling.settled(after) if row.seat == event.seat and not row.bet))
        if isinstance(event, e.SeatRead)
        else event
        for event in events
    ]


def _as_ruled(table: BankedTable, seat: int, given: str) -> str:
    """What a seat that the floor has ruled on is settled on. The dealer still says how it was split and doubled."""
    round = table.round
    outcome = round.ruled[seat].outcome
    if given == round_request.RULED:
        if seat in round.results:
            return round.results[seat]
        entered = round.hands.get(seat, "")
        if "|" in entered or "+" in entered:
            result = outcome or "push"
            return " | ".join(f"+{result}" if "+" in hand else result for hand in entered.split("|"))
        return round_request.RULED
    reading = dealers_reading(table.game, given)
    if not reading or any(result.natural or result.outcome != outcome for result in reading):
        if outcome and table.game.max_hands > 1:
            raise out_of_order(
                say(
                    "The floor has ruled on seat {seat}. "
                    "Settle it as `ruled`, or as `{outcome} | +{outcome}` for a split and a double.",
                    seat=seat,
                    outcome=outcome,
                )
            )
        raise out_of_order(say("The floor has ruled on seat {seat}. Settle it as `ruled`.", seat=seat))
    return written_reading(reading)


def close(table: BankedTable, command: c.Close, context: c.Context) -> list[Event]:
    if waiting_for := require_deal(table).waiting_for:
        if table.game.has_coup:
            raise out_of_order(say("Give the coup first."))
        raise out_of_order(say("Seat {seat} has not been settled.", seat=waiting_for))
    request = table.request
    ruled = ruling.rule(request)
    return [closing.RoundSettled(**_closing(table), revision=ruling.REVISION, request=request.to_json(), ruling=ruled)]


def _closing(table: BankedTable) -> dict[str, Any]:
    """The fields of `RoundClosed`. A misdeal before no more bets keeps only a collection that was dropped."""
    round = table.round
    closed = {
        "kind": "banked",
        "rules_version": table.rules.version,
        "banker": round.banker,
        "banks": round.banks,
        "wagers": round.wagers,
        "undos": table.undos,
    }
    fees = Counter(chips.fees_due(table).values())
    if not (round.bets_closed or fees):
        return closed
    return closed | {
        "collection": sum(fees.elements()),
        "rates": tuple(sorted(fees.items())),
        "forgone": round_request.forgone(table) if round.bets_closed else (),
        "box": require_open_table(table).placed if round.box is None else round.box,
        "deck": table.deck,
    }


def misdeal(table: BankedTable, command: c.Misdeal, context: c.Context) -> list[Event]:
    if not table.opened:
        raise out_of_order(say("No round is open."))
    return void(table, command, context, _closing(table))


def _require_dealt_in(table: BankedTable, seat: int) -> Reckoning:
    require_own_hands(table)
    require_seat(table, seat)
    reckoning = require_deal(table)
    if not table.round.in_play(seat):
        raise Refusal("bad-request", say("Seat {seat} has no wager on this hand.", seat=seat))
    return reckoning


def _require_unsettled(table: BankedTable, seat: int) -> None:
    _require_dealt_in(table, seat)
    if seat in table.round.results:
        raise out_of_order(say("Seat {seat} is already settled. Read it again to correct it.", seat=seat))
