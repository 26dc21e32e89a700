"""What the last tap tells the dealer to pay and to take."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from dealerassist.common.messages import Message, say
from dealerassist.rules.banked.answer import Settlement
from dealerassist.rules.banked.bets import is_bonus, name_of_line
from dealerassist.rules.banked.bets.base import NOTHING
from dealerassist.rules.banked.ruling import Reckoning
from dealerassist.table.banked import chips
from dealerassist.table.banked.events import CoupEntered, PushRead
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.chips.prompt import just_told
from dealerassist.table.event import Event
from dealerassist.table.payouts import call, payment

MAX_CALLS = 3  # of several seats, in the line


class Paid(NamedTuple):
    line: Message
    detail: Message | None


def just_paid(table: BankedTable, reckoning: Reckoning, events: Sequence[Event]) -> Paid | None:
    """Its ordinary instructions. A spot whose chips had moved before is left out, not to be paid twice."""
    told = just_told(events)
    read = chips.just_read(table, events)
    tallies = table.chips.of_round(table.number)
    by_seat: dict[int, list[Settlement]] = {}
    for row in reckoning.certain if told or read else ():
        owner = chips.spot_owner(table, row.seat, row.spot, row.bet)
        tally = tallies.get(owner)
        is_untouched = tally is None or not (tally.moved or tally.to_move)
        if owner.party in told or (row in read and is_untouched and not chips.is_presumed_lost(table, row)):
            by_seat.setdefault(row.seat, []).append(row)
    banker = _to_the_banker(table, reckoning) if chips.bank_owner(table, 1).party in told else None
    if not by_seat:
        return Paid(banker, None) if banker else None
    line, what = _line(table, reckoning, by_seat, events), _what_was_read(events)
    detail = say("{what}.", what=what) if what else None
    if what and chips.just_read_as_wins(chain(*by_seat.values()), events):
        if reckoning.waiting_for:  # a quick dealer may have swept it already
            detail = say("{what}. The bet stays theirs: give it back if you took it.", what=what)
        else:  # the screen had said to take it
            line = say("{line}. If you took the bet, give it back too", line=line)
    return Paid(line, say("Last, {banker}.", banker=banker) if banker else detail)


def _line(
    table: BankedTable, reckoning: Reckoning, by_seat: dict[int, list[Settlement]], events: Sequence[Event]
) -> Message:
    rows = [row for at_a_seat in by_seat.values() for row in at_a_seat]
    coup = next((event.makes for event in events if isinstance(event, CoupEntered)), None)
    if coup and (len(rows) == len(reckoning.certain) or table.chips.has_to_move(table.number)):
        return say("{coup}: settle in the order shown", coup=coup)
    if coup:
        return say("{coup}: settle {seats:seats} as shown", coup=coup, seats=list(by_seat))
    if table.round.pushes and any(isinstance(event, PushRead) for event in events):
        hand = table.game.pushing_hand(table.rules.options)
        if any(row.net for row in rows):
            return say("The banker is {hand}: wagers push. Settle the rest as shown", hand=hand)
        if sum(not row.bet for row in rows) == len(table.round.wagers):
            return say("The banker is {hand}: every wager pushes", hand=hand)
    if len(by_seat) > 1 and len(rows) > MAX_CALLS:
        return say("Settle {seats:seats} as shown", seats=list(by_seat))
    return say("{calls:dots}", calls=[_calls(seat, rows) for seat, rows in by_seat.items()])


def _calls(seat: int, rows: Sequence[Settlement]) -> Message:
    """One for each spot and bet. A split is told as its whole, as the seat shows it."""
    calls = []
    for spot, bet in dict.fromkeys((row.spot, row.bet) for row in rows):
        first, *others = hands = [row for row in rows if (row.spot, row.bet) == (spot, bet)]
        net = sum(row.net for row in hands)
        whole = say("{order} in all", order=payment(net)) if net else say("EVEN")
        order = whole if others else call(first)
        order = say("{bet:bet} {call}", bet=bet, call=order) if is_bonus(bet) else order
        calls.append(say("back {call}", call=order) if spot > 1 else order)
    return say("Seat {seat}: {calls:dots}", seat=seat, calls=calls)


def _what_was_read(events: Sequence[Event]) -> Message | None:
    """The bonus line that the dealer has just read, in case it was a mis-tap."""
    read = chips.line_just_read(events)
    if read is None or read.line == NOTHING:
        return None
    line = name_of_line(read.bet, read.line)
    return line if read.seats[1:] else say("Seat {seat}: {line}", seat=read.seats[0], line=line)


def _to_the_banker(table: BankedTable, reckoning: Reckoning) -> Message | None:
    bank = reckoning.players_bank
    if bank is None or table.round.banker is None:
        return None
    order = say("{order}, at the banker's seat {seat}", order=payment(bank.net), seat=table.round.banker.seat)
    if bank.commission:
        return say("{order} (after {commission:dollars} commission)", order=order, commission=bank.commission)
    return order
