"""Players sit, leave and move."""

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.table import commands as c
from dealerassist.table import events as e
from dealerassist.table.banked.guards import second_third_party
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.event import Event
from dealerassist.table.guards import out_of_order, require_empty, require_player
from dealerassist.table.seating import sit_anywhere


def sit(table: BankedTable, command: c.Sit, context: c.Context) -> list[Event]:
    _require_not_the_houses(table, command.seat)
    events = sit_anywhere(table, command, context)
    second_third_party(table, context, command.patron)
    return events


def leave(table: BankedTable, command: c.Leave, context: c.Context) -> list[Event]:
    seat = command.seat
    banker = table.round.banker
    patron = _require_free_to_go(table, seat)
    withdrawn = [e.BankWithdrawn(seat, banker.patron)] if banker and banker.seat == seat else []
    return [*withdrawn, e.PlayerLeft(seat, patron, tuple(table.round.wagers_at(seat)))]


def move(table: BankedTable, command: c.Move, context: c.Context) -> list[Event]:
    patron = _require_free_to_go(table, command.seat)
    _require_not_the_houses(table, command.to)
    require_empty(table, command.to)
    if table.round.is_banker(command.seat):
        raise out_of_order(
            say("Seat {seat} has the bank. Move the player when the round has closed.", seat=command.seat)
        )
    return [e.PlayerMoved(command.seat, command.to, patron)]


def backline(table: BankedTable, command: c.Backline, context: c.Context) -> list[Event]:
    require_player(table, command.seat)
    if command.allowed != (command.seat in table.play.no_backline):
        if command.allowed:
            raise Refusal("no-change", say("Seat {seat} already allows them.", seat=command.seat))
        raise Refusal("no-change", say("Seat {seat} already refuses them.", seat=command.seat))
    return [e.BacklineSet(command.seat, command.allowed)]


def _require_not_the_houses(table: BankedTable, seat: int) -> None:
    if table.is_houses_seat(seat):
        raise Refusal("seat-taken", say("Seat {seat} is the house's.", seat=seat))


def _require_free_to_go(table: BankedTable, seat: int) -> int:
    patron = require_player(table, seat)
    if table.round.bets_closed and table.round.in_play(seat):
        raise out_of_order(say("Seat {seat} has money in play. Close the round first.", seat=seat))
    return patron
