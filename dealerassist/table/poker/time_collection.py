"""Collecting by time: which half hour a table is in, and who owes for it.

A hand needs no tap until its end, and that tap must record just what the screen said. So the screen never goes by the
clock. It goes by the half hour in the table's state, which moves on only with a tap that leaves a hand still to close.
"""

from datetime import datetime

from dealerassist.table.poker.events import HalfHourBegan
from dealerassist.table.poker.state import PokerTable
from dealerassist.table.poker_charges import TimeDue, half_hour_of


def new_half_hour(table: PokerTable, now: datetime) -> list[HalfHourBegan]:
    """Nothing, unless the table collects by time and the clock has gone on to another half hour."""
    if not (table.rules.time_collection and table.box) or half_hour_of(now) == table.play.time.half_hour:
        return []
    return [HalfHourBegan(half_hour_of(now))]


def time_due(table: PokerTable, now: datetime | None) -> TimeDue | None:
    """With the next hand. If that opens `now`, it pays for the half hour of `now`, however long the table was idle."""
    if not table.rules.time_collection:
        return None
    record = table.play.time
    pays_for = half_hour_of(now) if now else record.half_hour
    paid = {*record.paid_for(record.half_hour), *record.paid_for(pays_for)}
    owing = {seat: patron for seat, patron in sorted(table.seats.items()) if patron not in paid}
    return TimeDue(pays_for, table.rules.time_collection, owing) if owing else None
