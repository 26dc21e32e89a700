"""What happened at a table's tray while each drop box was on, from which its win is worked out.

A regulator's packet makes these rows again from an excerpt of the log. So they are summed from what each count says of
itself, and not from every posting.
"""

from sqlalchemy import Connection, select

from dealerassist.audit.entry import Entry
from dealerassist.rules.banked.answer import BankedRuling
from dealerassist.store import models, trays
from dealerassist.store.boxes import BOXES
from dealerassist.store.models import core
from dealerassist.table import floor_events as e
from dealerassist.table.any_table import AnyTable
from dealerassist.table.closing import RoundClosed, RoundSettled

BOOKS = core(models.BoxBooks)
_SUMS = ("fills", "credits", "play", "refunds", "corrections", "unrecorded", "commission")


def count(conn: Connection, entry: Entry, event: e.Counted) -> None:
    """Before the count takes any box off, or puts one on."""
    if not isinstance(event, e.TableOpened):
        _add_to_the_box_that_is_on(conn, entry, event)
    if isinstance(event, e.TableOpened | e.BoxSwapped):
        # No box is on while a table is closed, so a difference that is settled then goes into the next box's books.
        settled = event.before.corrections if isinstance(event, e.TableOpened) and event.before else 0
        row = {"table_id": entry.table, "placed": entry.version, "is_of_format_1": False, **dict.fromkeys(_SUMS, 0)}
        conn.execute(BOOKS.insert(), row | {"opening": event.tray - settled, "corrections": settled})


def _add_to_the_box_that_is_on(conn: Connection, entry: Entry, event: e.Counted) -> None:
    placed = _box_at(conn, entry.table, entry.seq)
    books = BOOKS.update().filter_by(table_id=entry.table, placed=placed)
    if moved := event.before:
        gains = {"play": moved.play, "refunds": moved.refunds, "corrections": moved.corrections}
        _add(conn, entry, placed, **gains, unrecorded=moved.unrecorded)
    else:
        conn.execute(books.values(is_of_format_1=True))
    if isinstance(event, e.ChipsMoved):
        _add(conn, entry, placed, fills=event.transfer.fill, credits=event.transfer.credit)
    elif isinstance(event, e.BoxSwapped | e.TableClosed):
        conn.execute(books.values(closing=event.tray))


def correct_transfer(conn: Connection, entry: Entry, event: e.TransferCorrected) -> None:
    fills, credits = event.transfer.fill - event.was.fill, event.transfer.credit - event.was.credit
    _add(conn, entry, _box_at(conn, entry.table, event.corrects), fills=fills, credits=credits)


def close_round(conn: Connection, entry: Entry, event: RoundClosed, table: AnyTable | None) -> None:
    if not (isinstance(event, RoundSettled) and isinstance(event.ruling, BankedRuling)):
        return
    if not event.late:
        if table and table.box:
            _add(conn, entry, table.box.placed, commission=event.ruling.commission)
        return
    _add(conn, entry, event.box, commission=event.ruling.commission)
    if trays.is_counted_since(conn, entry.table, event.late.played_at):  # or else the next count has it
        _add(conn, entry, event.box, play=event.ruling.gain_of_the_tray)


def _box_at(conn: Connection, table_id: str | None, seq: int) -> int | None:
    """The `placed` of the drop box that was on just before this entry."""
    on = (BOXES.c.seq < seq) & (BOXES.c.removed_by.is_(None) | (BOXES.c.removed_by >= seq))
    placed: int | None = conn.scalar(select(BOXES.c.placed).filter_by(table_id=table_id, fund="collection").where(on))
    return placed


def _add(conn: Connection, entry: Entry, placed: int | None, **amounts: int) -> None:
    if sums := {name: BOOKS.c[name] + amount for name, amount in amounts.items() if amount}:
        conn.execute(BOOKS.update().filter_by(table_id=entry.table, placed=placed).values(sums))
