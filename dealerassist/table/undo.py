"""Applying the events that are the same at every table, and keeping the steps that undo needs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from dealerassist.table import closing
from dealerassist.table import events as e
from dealerassist.table import floor_events as floor
from dealerassist.table.base import BaseTable, Box, Call, Dealer, Step
from dealerassist.table.event import Event, read_event
from dealerassist.table.payouts import Nets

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
    news: tuple[type, ...],
) -> dict[str, Any]:
    """The fields that change once a command's events have been applied. `news` are the kinds to tell the dealer."""
    version, dealt_by, told = table.version + 1, table.dealt_by, table.news
    closes = any(isinstance(event, closing.RoundClosed) for event in events)
    undoable = tuple(event.write() for event in events if isinstance(event, e.PlayEvent))
    steps = (*table.steps, Step(version, undoable)) if undoable and not closes else table.steps
    if len(steps) > MAX_UNDOS:
        base, steps = replay(base, steps[:1], apply), steps[1:]
    if closes or any(isinstance(event, e.PlayEvent | e.Undone) for event in events):
        kinds = (*news, e.PaymentsChanged, e.Undone, closing.RoundVoided)
        told = tuple(event.write() for event in events if isinstance(event, kinds))
    if table.dealer and table.opened and table.dealer.staff not in dealt_by:
        dealt_by = (*dealt_by, table.dealer.staff)
    return {"version": version, "base": base, "steps": steps, "news": told, "dealt_by": dealt_by}


def apply_to_base(table: _Table, event: Event) -> _Table:
    match event:
        case e.PaymentsChanged(changes):
            return replace(table, told=now_told(table, {(change.seat, change.spot): change.now for change in changes}))
        case e.Undone():
            return replace(table, steps=table.steps[:-1], undos=table.undos + 1)
        case closing.RoundClosed():
            return replace(table, number=table.number + 1, steps=(), dealt_by=(), paid=False, told=(), undos=0)
        case e.DealerArrived(staff, tablet):
            return replace(table, dealer=Dealer(staff, tablet))
        case e.DealerLeft():
            return replace(table, dealer=None)
        case floor.TableOpened(label) | floor.BoxSwapped(label):
            return replace(table, box=Box(label, table.version + 1))
        case floor.TableClosed():
            return replace(table, dealt_by=(), steps=(), news=(), box=None, call=None)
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


def now_told(table: BaseTable, latest: Nets) -> tuple[tuple[int, int, int], ...]:
    return tuple((*at, net) for at, net in ({(seat, spot): net for seat, spot, net in table.told} | latest).items())
