"""Players sit, leave and move."""

from dealerassist.rules.refusal import Refusal
from dealerassist.table import commands as c
from dealerassist.table import events as e
from dealerassist.table.event import Event
from dealerassist.table.guards import need_empty, need_not_barred, need_player, out_of_order, second_third_party
from dealerassist.table.state import Table
from dealerassist.table.station import Station


def sit(table: Table, command: c.Sit, context: c.Context) -> list[Event]:
    _need_not_the_houses(table, command.seat)
    events = sit_anywhere(table, command, context)
    second_third_party(table, context, command.patron)
    return events


def sit_anywhere(table: Station, command: c.Sit, context: c.Context) -> list[Event]:
    need_empty(table, command.seat)
    if seat := table.seat_of(command.patron):
        raise Refusal("seat-taken", f"That patron is already in seat {seat}. Move them instead.")
    need_not_barred(context, [command.patron])
    return [e.PlayerSat(command.seat, command.patron)]


def leave(table: Table, command: c.Leave, context: c.Context) -> list[Event]:
    seat, banker = command.seat, table.round.banker
    patron = _need_free_to_go(table, seat)
    withdrawn = [e.BankWithdrawn(seat, banker.patron)] if banker and banker.seat == seat else []
    return [*withdrawn, e.PlayerLeft(seat, patron, tuple(table.round.wagers_at(seat)))]


def move(table: Table, command: c.Move, context: c.Context) -> list[Event]:
    patron = _need_free_to_go(table, command.seat)
    _need_not_the_houses(table, command.to)
    need_empty(table, command.to)
    if table.round.is_banker(command.seat):
        raise out_of_order(f"Seat {command.seat} has the bank. Move the player when the round has closed.")
    return [e.PlayerMoved(command.seat, command.to, patron)]


def backline(table: Table, command: c.Backline, context: c.Context) -> list[Event]:
    need_player(table, command.seat)
    if command.allowed != (command.seat in table.play.no_backline):
        raise Refusal("no-change", f"Seat {command.seat} already {'allows' if command.allowed else 'refuses'} them.")
    return [e.BacklineSet(command.seat, command.allowed)]


def _need_not_the_houses(table: Table, seat: int) -> None:
    if table.rules.house_bank and table.round.is_banker(seat):
        raise Refusal("seat-taken", f"Seat {seat} is the house's.")


def _need_free_to_go(table: Table, seat: int) -> int:
    patron = need_player(table, seat)
    if table.round.bets_closed and table.round.in_play(seat):
        raise out_of_order(f"Seat {seat} has money in play. Close the round first.")
    return patron
