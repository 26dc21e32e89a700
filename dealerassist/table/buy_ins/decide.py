"""Deciding the commands about buy-ins, which are the same at every table."""

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.table.base import BaseTable
from dealerassist.table.boxes_and_trays import two_signatures
from dealerassist.table.buy_ins import commands as c
from dealerassist.table.buy_ins import events as e
from dealerassist.table.commands import Context
from dealerassist.table.event import Event
from dealerassist.table.floor import label_of
from dealerassist.table.guards import out_of_order, require_open_table, require_seat


def record(table: BaseTable, command: c.RecordBuyIn, context: Context) -> list[Event]:
    """The cash is in the box already, so neither a bar nor what the log has in the tray is a reason to refuse it."""
    box = require_open_table(table)
    patron = None
    if command.seat:
        require_seat(table, command.seat)
        patron = table.seats.get(command.seat)
    return [e.BuyInRecorded(_next_number(table), box.placed, box.label, command.seat, command.amount, patron)]


def undo(table: BaseTable, command: c.UndoBuyIn, context: Context) -> list[Event]:
    buy_in = table.buy_in_to_undo
    if buy_in is None or buy_in.number != command.number:
        raise out_of_order(
            say(
                "Buy-in {number} is not the last thing that the dealer entered. Correct it with the floor.",
                number=command.number,
            )
        )
    return [e.BuyInUndone(buy_in.number, buy_in.placed, buy_in.amount)]


def correct(table: BaseTable, command: c.CorrectBuyIn, context: Context) -> list[Event]:
    was = context.buy_ins.find(command.number) if context.buy_ins else None
    if was is None:
        why = say("Table {table} has no buy-in {number}.", table=table.id, number=command.number)
        raise Refusal("not-found", why, field="number")
    if command.amount == was.amount:
        raise Refusal("no-change", say("That is how it stands already."), field="amount")
    assert table.last_tray_count
    counted = was.counted or was.version < table.last_tray_count.version
    signatures = two_signatures(context)
    return [e.BuyInCorrected(was.number, was.placed, was.amount, command.amount, counted, command.reason, signatures)]


def enter_late(table: BaseTable, command: c.EnterLateBuyIn, context: Context) -> list[Event]:
    records = context.buy_ins
    assert records
    if command.seat:
        require_seat(table, command.seat)
    moment = records.in_utc(command.bought_at)
    if moment > context.now:
        raise Refusal("bad-request", say("That time has not come yet."), field="bought_at")
    label = label_of(command.box) if command.box.strip() else None
    box = records.box_at(moment, label)
    if box is None:
        raise _no_such_box(table, label)
    if number := records.entered_late(moment, command.seat, command.amount):
        why = say("Buy-in {number} has that time, seat and amount, so this one is entered already.", number=number)
        raise Refusal("already-exists", why, field="bought_at")
    # A box's cash was dropped after the count that put the box on, even if an outage had that count entered later.
    assert table.last_tray_count
    is_on = table.box is not None and table.box.placed == box.placed
    counted = not is_on or (table.last_tray_count.version > box.placed and records.is_counted_since(moment))
    return [
        e.BuyInEnteredLate(
            number=_next_number(table),
            placed=box.placed,
            box=box.label,
            seat=command.seat,
            amount=command.amount,
            bought_at=moment,
            counted=counted,
            signatures=two_signatures(context),
        )
    ]


def _next_number(table: BaseTable) -> int:
    return table.buy_ins + 1


def _no_such_box(table: BaseTable, label: str | None) -> Refusal:
    if label:
        why = say("Box {box} was not on table {table} then, nor put on soon afterwards.", box=label, table=table.id)
    else:
        why = say("The log has no box on table {table} then. Check the time, or give the box's number.", table=table.id)
    return Refusal("bad-request", why, field="box" if label else "bought_at")
