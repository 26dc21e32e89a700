"""From the dice to the close of the round."""

from collections import Counter
from typing import Any

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked import ruling
from dealerassist.rules.banked.games.base import BankedHand, Turn
from dealerassist.rules.banked.ruling import Reckoning
from dealerassist.rules.banked.showdown import NATURAL, check_draws, dealers_reading, read_hands, written_reading
from dealerassist.rules.settings import with_chart
from dealerassist.table import closing
from dealerassist.table import commands as c
from dealerassist.table import events as e
from dealerassist.table.banked import chips, live_ruling, round_request
from dealerassist.table.banked.apply import with_event
from dealerassist.table.banked.guards import require_banker
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.event import Event
from dealerassist.table.guards import out_of_order, require_open_table, require_seat
from dealerassist.table.misdeal import void


def dice(table: BankedTable, command: c.Dice, context: c.Context) -> list[Event]:
    if not table.game.dice:
        raise Refusal("bad-request", say("{game} is dealt with no dice.", game=table.rules.title))
    banker = require_banker(table)
    if not table.round.bets_closed:
        raise out_of_order(say("Call no more bets before the dice cup is opened."))
    if table.round.dice:
        raise out_of_order(
            say("The dice are already in, at {total}. If that was a mis-tap, undo it.", total=table.round.dice)
        )
    if not 3 <= command.total <= 18:
        raise Refusal("bad-request", say("Three dice cannot total {total}.", total=command.total))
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
        raise Refusal("house-way-off", say("This table does not show a house way."))
    hands = _hands(table, context, command.seat, command.hand.replace("/", " "))
    advice, whole = table.game.advise(hands[command.seat])
    if whole:
        _check_draws(table, hands)
    return [e.HouseWayShown(command.seat, hands[command.seat].text, advice, whole)]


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
    if seat != before.waiting_for and seat not in round.results:
        if before.waiting_for:
            raise out_of_order(
                say("It is not seat {seat}'s turn. Seat {next_seat} is next.", seat=seat, next_seat=before.waiting_for)
            )
        raise out_of_order(say("It is not seat {seat}'s turn. The bank is used up.", seat=seat))
    events: list[Event] = []
    if seat in round.ruled:
        text = _as_ruled(table, seat, command.hand)
    elif reading := dealers_reading(table.game, command.hand):
        text = written_reading(reading)
    else:
        hand = _as_played(table, context, seat, command.hand)
        if before.showdown.banker is None:
            if table.game.piece == "tile":
                raise out_of_order(say("Enter the banker's tiles first, or tap the result."))
            raise out_of_order(say("Enter the banker's cards first, or tap the result."))
        text = hand.text
        if text != round.hands.get(seat):
            events.append(e.HandEntered(seat, text, hand.makes))
    if text == round.results.get(seat):
        raise Refusal("no-change", say("Seat {seat} is already settled that way.", seat=seat))
    after = live_ruling.settled(with_event(table, e.SeatRead(seat, text, ())))
    return [*events, e.SeatRead(seat, text, tuple(row for row in after if row.seat == seat))]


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
    if waiting_for := _require_deal(table).waiting_for:
        raise out_of_order(say("Seat {seat} has not been settled.", seat=waiting_for))
    request = round_request.request(table)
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
        "box": round.box or require_open_table(table).placed,
        "deck": table.deck,
    }


def misdeal(table: BankedTable, command: c.Misdeal, context: c.Context) -> list[Event]:
    if not table.opened:
        raise out_of_order(say("No round is open."))
    return void(table, command, context, _closing(table))


def seen(table: BankedTable, but_seat: int | None = None) -> Counter[str]:
    """The pieces that have been entered."""
    others = (text for seat, text in table.round.hands.items() if seat != but_seat)
    return Counter(piece for text in others for piece in table.game.read(text, table.rules.options).pieces)


def turn(table: BankedTable, seat: int, house_way: bool = False) -> Turn[Any]:
    """What a hand that is being entered for this seat may depend on."""
    banker = require_banker(table).seat
    options = table.rules.options
    hands = {s: table.game.read(text, options, s == banker) for s, text in table.round.hands.items() if s != seat}
    return Turn(options, seat == banker, house_way, hands.get(banker), _all_naturals(table, hands))


def _all_naturals(table: BankedTable, hands: dict[int, BankedHand]) -> bool:
    seats = (wager.seat for wager in table.round.wagers)
    return all(table.round.results.get(s) == NATURAL or (s in hands and hands[s].natural) for s in seats)


def _require_deal(table: BankedTable) -> Reckoning:
    require_banker(table)
    reckoning = table.reckoning
    if reckoning is None:
        if table.round.bets_closed:
            raise out_of_order(say("Enter the dice first."))
        raise out_of_order(say("Call no more bets first."))
    return reckoning


def _require_dealt_in(table: BankedTable, seat: int) -> Reckoning:
    require_seat(table, seat)
    reckoning = _require_deal(table)
    if not table.round.in_play(seat):
        raise Refusal("bad-request", say("Seat {seat} has no wager on this hand.", seat=seat))
    return reckoning


def _require_unsettled(table: BankedTable, seat: int) -> None:
    _require_dealt_in(table, seat)
    if seat in table.round.results:
        raise out_of_order(say("Seat {seat} is already settled. Read it again to correct it.", seat=seat))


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
        raise Refusal(
            "bad-request",
            say("Seat {seat}'s hand is not set. Put / between its halves, or ask the house way.", seat=seat),
        )
    _check_draws(table, hands)
    return hands[seat]
