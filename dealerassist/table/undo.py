"""Keeping the steps that undo needs, and playing them again."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from dealerassist.table import closing
from dealerassist.table import events as e
from dealerassist.table.base import BaseTable, Step
from dealerassist.table.chips.apply import after_play
from dealerassist.table.chips.events import ChipsPosted
from dealerassist.table.event import Event, read_event

MAX_UNDOS = 100
_Play = TypeVar("_Play")


def replay(play: _Play, steps: Iterable[Step], apply: Callable[[_Play, Event], _Play]) -> _Play:
    for step in steps:
        for written in step.events:
            play = apply(play, read_event(*written))
    return play


def _is_inherited(event: Event) -> bool:
    return isinstance(event, ChipsPosted) and event.how == "inherited"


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
    version = table.version + 1
    closes = any(isinstance(event, closing.RoundClosed) for event in events)
    undoable = tuple(event.write() for event in events if isinstance(event, e.PlayEvent))
    steps = (*table.steps, Step(version, undoable)) if undoable and not closes else table.steps
    if len(steps) > MAX_UNDOS:
        base = replay(base, steps[:1], apply)
        steps = steps[1:]
    last_events, chips = table.last_events, table.chips
    plays_on = closes or any(isinstance(event, e.PlayEvent | e.Undone) for event in events)
    if plays_on:
        chips = after_play(chips, table.number)
    if plays_on or any(isinstance(event, ChipsPosted) and not _is_inherited(event) for event in events):
        shown = (*shown_next, ChipsPosted, e.Undone, closing.RoundVoided)
        last_events = tuple(event.write() for event in events if isinstance(event, shown) and not _is_inherited(event))
    dealt_by = table.dealt_by
    if table.dealer and table.opened and table.dealer.staff not in dealt_by:
        dealt_by = (*dealt_by, table.dealer.staff)
    return {
        "version": version,
        "base": base,
        "steps": steps,
        "last_events": last_events,
        "dealt_by": dealt_by,
        "chips": chips,
    }
