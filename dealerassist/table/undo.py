"""Applying the events that are the same at every table, and keeping the steps that undo needs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from dealerassist.rules.banked.answer import Nets
from dealerassist.table import closing
from dealerassist.table import events as e
from dealerassist.table import floor_events as floor
from dealerassist.table.base import BaseTable, Box, Call, Dealer, Step
from dealerassist.table.event import Event, read_event

MAX_UNDOS = 100
_Table = TypeVar("_Table", bound=BaseTable)
_Play = TypeVar("_Play")


def replay(play: _Play, steps: Iterable[Step], apply: Callable[[_Play, Event], _Play]) -> _Play:
    for step in steps:
        for written in step.events:
            play = apply(play, read_event(*written))
    return play


def stepped(
    table: BaseTable,
    events: Sequence[Event],
    base: _Play,
    apply: Callable[[_Play, Event], _Play],
    shown_next: tuple[type, ...],
) -> dict[str, Any]:
    """The fields that change once a command's events have been applied.

    `shown_next` are the events that this kind of table mentions on the next screen.
    """
    version, dealt_by, last_events = table.version + 1, table.dealt_by, table.last_events
    closes = any(isinstance(event, closing.RoundClosed) for event in events)
    undoable = tuple(event.write() for event in events if isinstance(event, e.PlayEvent))
    steps = (*table.steps, Step(version, undoable)) if undoable and not closes else table.steps
    if len(steps) > MAX_UNDOS:
        base, steps = replay(base, steps[:1], apply), steps[1:]
    if closes or any(isinstance(event, e.PlayEvent | e.Undone) for event in events):
        shown = (*shown_next, e.PaymentsChanged, e.Undone, closing.RoundVoided)
        last_events = tuple(event.write() for event in events if isinstance(event, shown))
    if table.dealer and table.opened and table.dealer.staff not in dealt_by:
        dealt_by = (*dealt_by, table.dealer.staff)
    return {"version": version, "base": base, "steps": steps, "last_events": last_events, "dealt_by": dealt_by}


def apply_to_base(table: _Table, event: Event) -> _Table:
    match event:
        case e.PaymentsChanged(changes):
            return replace(
                table, announced_payouts=announce(table, {(change.seat, change.spot): change.now for change in changes})
            )
        case e.Undone():
            return replace(table, steps=table.steps[:-1], undos=table.undos + 1)
        case closing.RoundClosed():
            return replace(
                table, number=table.number + 1, steps=(), dealt_by=(), paid=False, announced_payouts=(), undos=0
            )
        case e.DealerArrived(staff, tablet):
            return replace(table, dealer=Dealer(staff, tablet))
        case e.DealerLeft():
            return replace(table, dealer=None)
        case floor.TableOpened(label) | floor.BoxSwapped(label):
            return replace(table, box=Box(label, table.version + 1))
        case floor.TableClosed():
            return replace(table, dealt_by=(), steps=(), last_events=(), box=None, call=None)
        case floor.DeckChanged(deck):
            return replace(table, deck=deck)
        case floor.FloorCalled(approval, note):
            return replace(table, call=Call(approval, note))
        case floor.CallAnswered():
            return replace(table, call=None)
        case floor.RoundHeld(complaint):
            return replace(table, hold=complaint)
        case floor.DisputeDecided():
            return replace(table, hold=None)
    return table


def announce(table: BaseTable, latest: Nets) -> tuple[tuple[int, int, int], ...]:
    """The table's `announced_payouts`, once the dealer has been told these too."""
    nets = {(seat, spot): net for seat, spot, net in table.announced_payouts} | latest
    return tuple((seat, spot, net) for (seat, spot), net in nets.items())
