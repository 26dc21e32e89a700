"""Deciding the floor's commands that only a banked table takes."""

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.request import FloorCall
from dealerassist.table import floor_commands as c
from dealerassist.table import floor_events as e
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.commands import Context
from dealerassist.table.event import Event
from dealerassist.table.floor import require_published
from dealerassist.table.guards import out_of_order, require_open_table, require_player, require_supervisor
from dealerassist.table.parties import bank_number, wager_at


def waive(table: BankedTable, command: c.Waive, context: Context) -> list[Event]:
    round = table.round
    if command.seat:
        payer = wager_at(command.seat, command.spot)
        money = round.wager(command.seat, command.spot)
        named = say("{place:place}", place=[command.seat, command.spot])
    else:
        payer = bank_number(command.spot)
        money = round.stake(command.spot)
        named = say("bank {bank}", bank=command.spot)
    if not money:
        raise Refusal("bad-request", say("No money is on {payer}.", payer=named))
    require_published(command.reason, context)
    if payer in dict(round.waived):
        raise Refusal("no-change", say("The collection of {payer} is already waived.", payer=named))
    return [e.FeeWaived(payer, command.reason, require_supervisor(table, context))]


def forfeit(table: BankedTable, command: c.Forfeit, context: Context) -> list[Event]:
    _require_in_play(table, command.seat, command.spot)
    if (command.seat, command.spot) in table.round.forfeited:
        raise Refusal("no-change", say("That wager is already forfeited."))
    return [e.WagerForfeited(command.seat, command.spot, command.note, require_supervisor(table, context))]


def rule_hand(table: BankedTable, command: c.RuleHand, context: Context) -> list[Event]:
    _require_in_play(table, command.seat, None)
    ruling = FloorCall.checked(command.call, command.outcome)
    if table.round.ruled.get(command.seat) == ruling:
        raise Refusal("no-change", say("That is already the ruling on seat {seat}.", seat=command.seat))
    return [e.HandRuled(command.seat, ruling, command.note, require_supervisor(table, context))]


def _require_in_play(table: BankedTable, seat: int, spot: int | None) -> None:
    if not table.round.bets_closed:
        raise out_of_order(say("No more bets has not been called, so the wager can simply be changed."))
    if not (table.round.wager(seat, spot) if spot else table.round.wagers_at(seat)):
        raise Refusal("bad-request", say("No wager is on {place:place}.", place=[seat, spot or 1]))


def resume(table: BankedTable, command: c.Resume, context: Context) -> list[Event]:
    require_open_table(table)
    if table.rules.house_bank or table.round.opened:
        raise out_of_order(say("Say who banks between rounds, at a table where the bank rotates."))
    patron = require_player(table, command.seat) if command.seat else None
    return [e.PlayResumed(command.seat, patron, command.hands if patron else 0)]
