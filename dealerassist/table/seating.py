"""Seating a player, as far as that is the same at every table."""

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.table import commands as c
from dealerassist.table import events as e
from dealerassist.table.base import BaseTable
from dealerassist.table.event import Event
from dealerassist.table.guards import require_empty, require_not_barred


def sit_anywhere(table: BaseTable, command: c.Sit, context: c.Context) -> list[Event]:
    require_empty(table, command.seat)
    require_not_barred(context, [command.patron])
    if seat := table.seat_of(command.patron):
        raise Refusal("seat-taken", say("That patron is already in seat {seat}. Move them instead.", seat=seat))
    return [e.PlayerSat(command.seat, command.patron)]
