"""The one line that says what to do now: what every kind of table has of it."""

from dataclasses import dataclass
from typing import Literal

from dealerassist.table import events as e
from dealerassist.table.base import BaseTable
from dealerassist.table.commands import Context
from dealerassist.table.event import Event, read_event
from dealerassist.table.guards import supervisor_at
from dealerassist.table.payouts import Change

Stage = Literal[
    "closed",
    "held",
    "seating",
    "resume",
    "offer",
    "stake",
    "wagers",
    "dice",
    "settle",
    "game",
    "deal",
    "showdown",
    "close",
]


@dataclass(frozen=True, slots=True)
class Prompt:
    step: Stage
    line: str
    detail: str


def last_events(table: BaseTable) -> list[Event]:
    return [read_event(*written) for written in table.last_events]


def changed_payments(table: BaseTable) -> tuple[Change, ...]:
    return next((event.changes for event in last_events(table) if isinstance(event, e.PaymentsChanged)), ())


def waiting_on_the_floor(table: BaseTable, context: Context) -> Prompt | None:
    if table.box is None:
        return Prompt("closed", "Open the table", "It takes the drop box's number, the tray count and a supervisor.")
    if table.hold and not supervisor_at(table, context):
        return Prompt("held", "On hold: leave everything as it lies", "The floor is deciding a dispute.")
    if table.hold and not table.opened:
        return Prompt("held", "Record the decision on the dispute", "The next round waits for it.")
    return None
