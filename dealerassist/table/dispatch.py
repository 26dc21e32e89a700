"""Who may give a command, and the commands that are the same at every table."""

from collections.abc import Callable, Mapping
from typing import Any

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.table import boxes_and_trays, floor, floor_events
from dealerassist.table import commands as c
from dealerassist.table import events as e
from dealerassist.table import floor_commands as f
from dealerassist.table.base import BaseTable, Dealer
from dealerassist.table.buy_ins import commands as buy_in_commands
from dealerassist.table.buy_ins import decide as buy_ins
from dealerassist.table.chips import commands as chips_commands
from dealerassist.table.chips import decide as chips
from dealerassist.table.event import Event
from dealerassist.table.guards import require_open_table, supervisor_at
from dealerassist.table.linked_ids import as_the_table_knows_them
from dealerassist.table.retirement import require_in_service

Handlers = Mapping[type[c.Command], Callable[[Any, Any, c.Context], list[Event]]]


def _take(table: BaseTable, command: c.Take, context: c.Context) -> list[Event]:
    dealer = context.dealer
    assert dealer
    if table.dealer == dealer:
        raise Refusal("no-change", say("You already hold table {table}.", table=table.id))
    if not context.may_take():
        why = say(
            "To take table {table}, pass its game's test in Practice, or ask a supervisor to approve you.",
            table=table.id,
        )
        raise Refusal("not-qualified", why)
    relieves = table.dealer.staff if table.dealer and table.dealer.staff != dealer.staff else None
    return [e.DealerArrived(dealer.staff, dealer.tablet, relieves)]


def _release(table: BaseTable, command: c.Release, context: c.Context) -> list[Event]:
    require_to_hold(table, context.dealer)  # a hold lets the floor act for the dealer, but not send them away
    assert table.dealer
    return [e.DealerLeft(table.dealer.staff)]


_SHARED: Handlers = {
    c.Take: _take,
    c.Release: _release,
    chips_commands.ChipsMoved: chips.confirm,
    chips_commands.ChipsMovedEarlier: chips.confirm_late,
    chips_commands.ChipsNotMoved: chips.deny,
    chips_commands.WithdrawAnswer: chips.withdraw,
    f.OpenTable: boxes_and_trays.open_table,
    f.SwapBox: boxes_and_trays.swap_box,
    f.ChangeJackpotBox: boxes_and_trays.change_jackpot_box,
    f.CloseTable: boxes_and_trays.close_table,
    f.CountTray: boxes_and_trays.count_tray,
    f.MoveChips: boxes_and_trays.move_chips,
    f.CorrectTransfer: boxes_and_trays.correct_transfer,
    buy_in_commands.RecordBuyIn: buy_ins.record,
    buy_in_commands.UndoBuyIn: buy_ins.undo,
    buy_in_commands.CorrectBuyIn: buy_ins.correct,
    buy_in_commands.EnterLateBuyIn: buy_ins.enter_late,
    f.ChangeDeck: floor.change_deck,
    f.CallFloor: floor.call_floor,
    f.AnswerCall: floor.answer_call,
    f.HoldRound: floor.hold,
    f.DecideDispute: floor.decide_dispute,
}
_ABOUT_THE_PAST = (f.CorrectTransfer, buy_in_commands.CorrectBuyIn, buy_in_commands.EnterLateBuyIn)


def require_to_hold(table: BaseTable, dealer: Dealer | None) -> None:
    if dealer is None or table.dealer != dealer:
        raise Refusal("not-your-table", say("You do not hold table {table}. Take it first.", table=table.id))


def require_authority(table: BaseTable, context: c.Context, command: c.Command | None = None) -> None:
    """The dealer acts at their own table. A supervisor gives the floor's commands at any, and all during a hold."""
    from_the_floor = context.supervises and (table.hold or isinstance(command, f.FloorCommand))
    if not (context.dealer and (from_the_floor or isinstance(command, c.Take))):
        require_to_hold(table, context.dealer)


def handle(table: BaseTable, command: c.Command, context: c.Context, own: Handlers) -> list[Event]:
    """`own` are the handlers of this kind of table."""
    require_authority(table, context, command)
    if table.retired and not isinstance(command, _ABOUT_THE_PAST):
        require_in_service(table)
    handler = own.get(type(command)) or _SHARED.get(type(command))
    if handler is None:
        raise Refusal(
            "bad-request",
            say("The game at table {table} has no use for {command}.", table=table.id, command=command.name),
        )
    if not isinstance(command, c.Take | c.Release | f.FloorCommand):
        require_open_table(table)
        if table.hold and not supervisor_at(table, context):
            raise Refusal("on-hold", say("The round is on hold, until the floor has decided the dispute."))
        if table.hold and not table.opened:  # otherwise a supervisor could deal new rounds, and sign for them too
            raise Refusal("on-hold", say("Record the decision on the dispute before the next round."))
    return handler(table, as_the_table_knows_them(table, command, context), context)


def call_answered(table: BaseTable, command: c.Command, context: c.Context) -> list[Event]:
    """Any command from a supervisor answers the dealer's call, since it shows that they came."""
    came = table.call and supervisor_at(table, context) and not isinstance(command, f.AnswerCall | f.CallFloor | c.Take)
    return [floor_events.CallAnswered()] if came else []
