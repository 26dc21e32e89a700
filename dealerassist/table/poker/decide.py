"""A poker table's validator: it turns a command into events, or refuses. Buttons ask it too."""

from collections.abc import Callable
from typing import Any

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.table import commands as shared
from dealerassist.table import events, floor, floor_commands, floor_events
from dealerassist.table.commands import Command, Context
from dealerassist.table.dispatch import Handlers, call_answered, handle
from dealerassist.table.event import Event, read_event
from dealerassist.table.guards import (
    needs_supervisor,
    out_of_order,
    require_open_table,
    supervisor_at,
)
from dealerassist.table.poker import commands as c
from dealerassist.table.poker import dealing, ending, live_ruling, no_flop, seating
from dealerassist.table.poker import events as e
from dealerassist.table.poker.apply import with_event
from dealerassist.table.poker.chips import with_chips
from dealerassist.table.poker.procedure import Procedure
from dealerassist.table.poker.state import PokerTable
from dealerassist.table.poker.time_collection import new_half_hour
from dealerassist.table.seat_alerts import seat_alerts
from dealerassist.table.seating import sit_anywhere
from dealerassist.table.undo_wording import last_tap

_Handler = Callable[[PokerTable, Any, Context], list[Event]]


def _in_a_hand(act: Callable[[Procedure, Any, Context], list[Event]]) -> _Handler:
    """The first thing entered opens the hand, so that the dealer never has to."""

    def handler(table: PokerTable, command: Command, context: Context) -> list[Event]:
        require_open_table(table)
        if table.lacks_a_jackpot_box:
            raise out_of_order(
                say("This table takes a jackpot drop, so it needs a jackpot box before a hand is dealt.")
            )
        opening = live_ruling.opening(table, context.now)
        for event in opening:
            seat_alerts(table.seats, context.facts).require_none(event.players)
            table = with_event(table, event)
        return [*opening, *act(live_ruling.procedure(table), command, context)]

    return handler


def _redeal(table: PokerTable, command: c.Redeal, context: Context) -> list[Event]:
    """It is a new deal, so someone who was barred since the last one has to be out of it."""
    happened = _entered(dealing.redeal)(table, command, context)
    redealt = next(event for event in happened if isinstance(event, e.Redealt))
    again = {seat: patron for seat, patron in table.hand.players.items() if seat not in redealt.folded}
    seat_alerts(again, context.facts).require_none(again)
    return happened


def _entered(act: Callable[[Any, Any], list[Event]]) -> _Handler:
    def checked(game: Procedure, command: Command, context: Context) -> list[Event]:
        if not isinstance(command, (c.Show, c.Award, *game.takes)):
            raise Refusal(
                "bad-request",
                say(
                    "{game} has no use for {command}.", game=game.rules.shown_name(game.hand.game), command=command.name
                ),
            )
        entered = act(game, command)
        return [*no_flop.taken_back_by(game, entered), *entered]

    return _in_a_hand(checked)


def _deal(table: PokerTable, command: c.Deal, context: Context) -> list[Event]:
    if table.opened:
        raise Refusal("no-change", say("This hand has begun already."))
    return _in_a_hand(lambda game, command, context: [])(table, command, context)


def _leave_hand(game: Procedure, command: c.LeaveHand, context: Context) -> list[Event]:
    return seating.leave(game.table, command, context)


def _kill(table: PokerTable, command: c.Kill, context: Context) -> list[Event]:
    """A player who missed the big blind may kill the pot in place of waiting, so the hand opens with them in it."""
    kill = _entered(dealing.kill)
    if not seating.owes_the_blind(table, command.seat):
        return kill(table, command, context)
    posted = e.BlindPosted(command.seat)
    return [posted, *kill(with_event(table, posted), command, context)]


def _hold(table: PokerTable, command: floor_commands.HoldRound, context: Context) -> list[Event]:
    """Cards may be out before the first tap, so it opens the hand. If none may be dealt, it only holds the table."""
    require_open_table(table)
    if table.hold or table.opened or not table.seats:
        return floor.hold(table, command, context)
    try:
        opening = _deal(table, c.Deal(), context)
    except Refusal:
        opening = []
    return [*opening, *floor.held(table, command)]


def _undo(table: PokerTable, command: shared.Undo, context: Context) -> list[Event]:
    if not table.steps:
        raise out_of_order(say("There is nothing to undo in this hand."))
    undone = (read_event(*written) for written in table.steps[-1].events)
    overrules = any(isinstance(event, floor_events.FeeWaived | e.LegSet) for event in undone)
    supervisor = supervisor_at(table, context)
    if overrules and not supervisor:
        raise needs_supervisor(
            say(
                "The floor ruled that, so undoing it takes the PIN of a supervisor who has dealt no part of this round."
            )
        )
    return [events.Undone(table.steps[-1].version, last_tap(table), supervisor if overrules else None)]


_HANDLERS: Handlers = {
    shared.Sit: sit_anywhere,
    shared.Leave: seating.leave,
    shared.Move: seating.move,
    c.SitOut: seating.sit_out,
    c.SetButton: seating.set_button,
    c.ChooseGame: seating.choose_game,
    c.PostBlind: seating.post_blind,
    c.Deal: _deal,
    c.LeaveHand: _in_a_hand(_leave_hand),
    c.NextStreet: _entered(dealing.street),
    c.CardUp: _entered(dealing.card_up),
    c.Board: _entered(dealing.board),
    c.PutIn: _entered(dealing.put_in),
    c.DeadMoney: _entered(dealing.dead_money),
    c.PayPenalty: _entered(dealing.penalty),
    c.Fold: _entered(dealing.fold),
    c.Show: _entered(dealing.show),
    c.Kill: _kill,
    c.Checked: _entered(dealing.checked),
    c.Redeal: _redeal,
    c.NothingFollows: _entered(dealing.nothing_follows),
    c.NoFlop: _entered(no_flop.declare),
    c.SetLeg: _in_a_hand(dealing.set_leg),
    c.Award: _entered(dealing.award),
    shared.Close: _in_a_hand(ending.close),
    shared.Misdeal: _in_a_hand(ending.misdeal),
    shared.Undo: _undo,
    floor_commands.CloseTable: ending.close_table,
    floor_commands.Waive: _in_a_hand(ending.waive),
    floor_commands.HoldRound: _hold,
}


def main_events(table: PokerTable, command: Command, context: Context) -> list[Event]:
    """A new half hour counts from the first hand that the dealer can still be told about."""
    half_hour = new_half_hour(table, context.now)
    if isinstance(command, shared.Close | shared.Misdeal):
        *earlier, closed = handle(table, command, context, _HANDLERS)
        return [*earlier, *half_hour, closed]
    if table.opened or not half_hour:
        return handle(table, command, context, _HANDLERS)
    return [*half_hour, *handle(with_event(table, half_hour[0]), command, context, _HANDLERS)]


def decide(table: PokerTable, command: Command, context: Context) -> list[Event]:
    happened = main_events(table, command, context)
    return [*call_answered(table, command, context), *with_chips(table, happened)]
