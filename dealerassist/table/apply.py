"""Applying the events that are the same at every table. Each kind's own `apply` passes them on to here."""

from dataclasses import replace
from typing import TypeVar

from dealerassist.table import closing
from dealerassist.table import events as e
from dealerassist.table import floor_events as floor
from dealerassist.table.base import BaseTable, Box, Call, Dealer, TrayCount
from dealerassist.table.buy_ins.events import BuyInCorrected, BuyInEnteredLate, BuyInRecorded, BuyInUndone
from dealerassist.table.buy_ins.records import BuyIn
from dealerassist.table.chips.apply import apply_to_chips
from dealerassist.table.chips.events import ChipsEvent
from dealerassist.table.chips.ledger import Chips
from dealerassist.table.event import Event
from dealerassist.table.retirement import TableReinstated, TableRetired

_Table = TypeVar("_Table", bound=BaseTable)


def apply_to_base(table: _Table, event: Event) -> _Table:
    if isinstance(event, floor.Counted):
        table = replace(table, last_tray_count=TrayCount(event.tray, table.version + 1))
    match event:
        case ChipsEvent():
            return replace(table, chips=apply_to_chips(table.chips, event))
        case e.Undone():
            return replace(table, steps=table.steps[:-1], undos=table.undos + 1)
        case closing.RoundClosed():
            return replace(table, number=table.number + 1, steps=(), dealt_by=(), paid=False, undos=0)
        case e.DealerArrived(staff, tablet):
            return replace(table, dealer=Dealer(staff, tablet))
        case e.DealerLeft():
            return replace(table, dealer=None)
        case floor.TableOpened(label) | floor.BoxSwapped(label):
            return replace(table, box=Box(label, table.version + 1))
        case floor.JackpotBoxChanged(label):
            return replace(table, jackpot_box=Box(label, table.version + 1))
        case floor.TableClosed():
            return replace(
                table, dealt_by=(), steps=(), last_events=(), box=None, jackpot_box=None, call=None, chips=Chips()
            )
        case TableRetired() | TableReinstated():
            return replace(table, retired=isinstance(event, TableRetired))
        case floor.TransferCorrected():
            return replace(table, transfers_corrected=table.transfers_corrected + 1)
        case BuyInRecorded():
            last = BuyIn(event.number, event.seat, event.amount, event.placed, table.version + 1)
            return replace(table, buy_ins=event.number, last_buy_in=last)
        case BuyInEnteredLate():
            return replace(table, buy_ins=event.number)
        case BuyInUndone() | BuyInCorrected():
            return replace(table, buy_ins_changed=table.buy_ins_changed + 1)
        case floor.DeckChanged(deck):
            return replace(table, deck=deck)
        case floor.FloorCalled(approval, note):
            return replace(table, call=Call(approval, note))
        case floor.CallAnswered():
            return replace(table, call=None)
        case floor.RoundHeld(complaint, _, patron):
            return replace(table, hold=complaint, complainant=patron)
        case floor.DisputeDecided():
            return replace(table, hold=None, complainant=None)
    return table
