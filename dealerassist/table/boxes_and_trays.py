"""Deciding what takes two signatures: opening and closing a table, its boxes, and its tray."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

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
from dealerassist.table.tray import Transfer


def two_signatures(context: Context) -> tuple[int, int]:
    sender, second = signers(context)
    if not (sender and second and supervisor_for("box or tray", sender, second)):
        raise Refusal("needs-supervisor", say("That takes two signatures, and one of them a supervisor's."))
    return sender.staff, second.staff


def _count(table: BaseTable, box: str, tray: int, context: Context) -> dict[str, Any]:
    """The fields of `Counted`."""
    dealer = table.dealer.staff if table.dealer else None
    return {
        "box": box,
        "tray": tray,
        "signatures": two_signatures(context),
        "dealer": dealer,
        "before": context.tray(),
    }


def _box_to_put_on(typed: str, replaced: str | None, context: Context) -> str:
    label = label_of(typed)
    if label == replaced:
        raise Refusal("no-change", say("Box {box} is the one that is on.", box=label), field="box")
    if table_id := context.table_with_box(label):
        raise Refusal(
            "already-exists",
            say(
                "Box {box} is on table {table}. Check its number, or take it off there first.",
                box=label,
                table=table_id,
            ),
            field="box",
        )
    return label


def open_table(table: BaseTable, command: c.OpenTable, context: Context) -> list[Event]:
    if table.box:
        raise Refusal("no-change", say("Table {table} is already open.", table=table.id))
    label = _box_to_put_on(command.box, None, context)
    deck = [e.DeckChanged(label_of(command.deck), table.deck)] if command.deck.strip() else []
    return [e.TableOpened(**_count(table, label, command.tray, context)), *deck]


def swap_box(table: BaseTable, command: c.SwapBox, context: Context) -> list[Event]:
    was = require_open_table(table).label
    label = _box_to_put_on(command.box, was, context)
    return [e.BoxSwapped(**_count(table, label, command.tray, context), was=was)]


def change_jackpot_box(table: BaseTable, command: c.ChangeJackpotBox, context: Context) -> list[Event]:
    require_open_table(table)
    was = table.jackpot_box.label if table.jackpot_box else None
    return [e.JackpotBoxChanged(_box_to_put_on(command.box, was, context), was, two_signatures(context))]


def close_table(table: BaseTable, command: c.CloseTable, context: Context) -> list[Event]:
    box = require_open_table(table)
    if table.opened or table.hold:
        raise out_of_order(say("Round {round} is open. Close it, or call a misdeal, first.", round=table.number))
    return [e.TableClosed(**_count(table, box.label, command.tray, context))]


def count_tray(table: BaseTable, command: c.CountTray, context: Context) -> list[Event]:
    box = require_open_table(table)
    return [e.TrayCounted(**_count(table, box.label, command.tray, context))]


def move_chips(table: BaseTable, command: c.MoveChips, context: Context) -> list[Event]:
    box = require_open_table(table)
    slip = _unused_slip(command.slip, context)
    tray = context.tray()
    if command.kind == "credit" and tray and command.amount > tray.on_record:
        why = say(
            "A credit of {amount:dollars} is more than the {holds:dollars} that the log has in the tray. "
            "If the tray holds more, count it first.",
            amount=command.amount,
            holds=tray.on_record,
        )
        raise Refusal("more-than-the-tray", why, field="amount")
    count = _count(table, box.label, command.tray, context)
    return [e.ChipsMoved(**count, kind=command.kind, amount=command.amount, slip=slip)]


def correct_transfer(table: BaseTable, command: c.CorrectTransfer, context: Context) -> list[Event]:
    was = context.transfer(command.entry)
    if was is None:
        why = say("Entry {entry} is no fill or credit of table {table}.", entry=command.entry, table=table.id)
        raise Refusal("not-found", why)
    slip = _unused_slip(command.slip, context, command.entry) if command.amount else ""
    now = Transfer(command.kind, command.amount, slip)
    if now == was:
        raise Refusal("no-change", say("That is how it stands already."))
    return [e.TransferCorrected(command.entry, was, now, command.reason, two_signatures(context))]


def _unused_slip(typed: str, context: Context, own_entry: int | None = None) -> str:
    slip = typed.strip()
    used = context.use_of_slip(slip)
    if used and used.entry != own_entry:
        why = say(
            "Slip {slip} was used at table {table} on {day}. Check its number, or correct that fill or credit.",
            slip=slip,
            table=used.table,
            day=used.day,
        )
        raise Refusal("already-exists", why, field="slip")
    return slip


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
