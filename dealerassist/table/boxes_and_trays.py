"""Deciding what takes two signatures: opening and closing a table, its boxes, and its tray."""

from collections.abc import Sequence
from dataclasses import replace

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.table import floor_commands as c
from dealerassist.table import floor_events as e
from dealerassist.table.base import BaseTable
from dealerassist.table.chips.events import ChipsPosted
from dealerassist.table.chips.ledger import Posting
from dealerassist.table.commands import Context
from dealerassist.table.event import Event
from dealerassist.table.floor import label_of
from dealerassist.table.guards import out_of_order, require_open_table, signers
from dealerassist.table.signing import supervisor_for


def _two_signatures(context: Context) -> tuple[int, int]:
    sender, second = signers(context)
    if not (sender and second and supervisor_for("box or tray", sender, second)):
        raise Refusal("needs-supervisor", say("That takes two signatures, and one of them a supervisor's."))
    return sender.staff, second.staff


def _box_to_put_on(typed: str, replaced: str | None, context: Context) -> str:
    label = label_of(typed)
    if label == replaced:
        raise Refusal("no-change", say("Box {box} is the one that is on.", box=label))
    if table_id := context.table_with_box(label):
        raise Refusal(
            "already-exists",
            say(
                "Box {box} is on table {table}. Check its number, or take it off there first.",
                box=label,
                table=table_id,
            ),
        )
    return label


def open_table(table: BaseTable, command: c.OpenTable, context: Context) -> list[Event]:
    if table.box:
        raise Refusal("no-change", say("Table {table} is already open.", table=table.id))
    label = _box_to_put_on(command.box, None, context)
    deck = [e.DeckChanged(label_of(command.deck), table.deck)] if command.deck.strip() else []
    return [e.TableOpened(label, command.tray, _two_signatures(context), before=context.tray()), *deck]


def swap_box(table: BaseTable, command: c.SwapBox, context: Context) -> list[Event]:
    was = require_open_table(table).label
    label = _box_to_put_on(command.box, was, context)
    return [e.BoxSwapped(label, command.tray, _two_signatures(context), was, before=context.tray())]


def change_jackpot_box(table: BaseTable, command: c.ChangeJackpotBox, context: Context) -> list[Event]:
    require_open_table(table)
    was = table.jackpot_box.label if table.jackpot_box else None
    return [e.JackpotBoxChanged(_box_to_put_on(command.box, was, context), was, _two_signatures(context))]


def close_table(table: BaseTable, command: c.CloseTable, context: Context) -> list[Event]:
    box = require_open_table(table)
    if table.opened or table.hold:
        raise out_of_order(say("Round {round} is open. Close it, or call a misdeal, first.", round=table.number))
    return [e.TableClosed(box.label, command.tray, _two_signatures(context), before=context.tray())]


def count_tray(table: BaseTable, command: c.CountTray, context: Context) -> list[Event]:
    box = require_open_table(table)
    return [e.TrayCounted(box.label, command.tray, _two_signatures(context), before=context.tray())]


def move_chips(table: BaseTable, command: c.MoveChips, context: Context) -> list[Event]:
    box = require_open_table(table)
    tray = context.tray()
    slip = command.slip.strip()
    if used := context.use_of_slip(slip):
        why = say(
            "Slip {slip} was used at table {table} on {day}. Check its number.",
            slip=slip,
            table=used.table,
            day=used.day,
        )
        raise Refusal("already-exists", why)
    holds = tray.should_hold if tray else None
    if command.kind == "credit" and holds is not None and command.amount > holds:
        why = say(
            "A credit of {amount:dollars} is more than the {holds:dollars} that the tray should hold. "
            "If the tray holds more, count it first.",
            amount=command.amount,
            holds=holds,
        )
        raise Refusal("more-than-the-tray", why)
    signatures = _two_signatures(context)
    return [e.ChipsMoved(box.label, command.tray, signatures, command.kind, command.amount, slip, before=tray)]


def with_earlier_postings(events: Sequence[Event]) -> list[Event]:
    """A command may post chips before it counts the tray, as the first one of a round does after an upgrade."""
    postings: list[Posting] = []
    found = []
    for event in events:
        if isinstance(event, ChipsPosted):
            postings += event.postings
        elif isinstance(event, e.Counted) and event.before:
            event = replace(event, before=event.before.after(postings))
        found.append(event)
    return found
