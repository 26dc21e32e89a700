"""Which box was on which table, and when."""

from datetime import datetime
from typing import Literal

from sqlalchemy import ColumnElement, Connection, Table, select

from dealerassist.audit.entry import Entry, stamp
from dealerassist.store import models
from dealerassist.store.models import core

BOXES = core(models.DropBox)
Fund = Literal["collection", "jackpot"]  # what a box takes


def same_box(rows: Table) -> ColumnElement[bool]:
    """For joining rows about a use of a box, such as its counts or its drops, to that use."""
    return (rows.c.table_id == BOXES.c.table_id) & (rows.c.placed == BOXES.c.placed)


def put_on(conn: Connection, entry: Entry, fund: Fund, label: str, day: str, shift: str) -> None:
    """In place of the one that is on."""
    conn.execute(
        BOXES.update()
        .filter_by(table_id=entry.table, fund=fund, removed=None)
        .values(removed=entry.at, removed_by=entry.seq)
    )
    box = {"table_id": entry.table, "placed": entry.version, "fund": fund, "label": label, "at": entry.at}
    conn.execute(BOXES.insert().values(**box, seq=entry.seq, day=day, shift=shift))


def take_off(conn: Connection, entry: Entry) -> None:
    conn.execute(
        BOXES.update().filter_by(table_id=entry.table, removed=None).values(removed=entry.at, removed_by=entry.seq)
    )


def table_with(conn: Connection, label: str) -> str | None:
    table_id: str | None = conn.scalar(select(BOXES.c.table_id).filter_by(label=label, removed=None).limit(1))
    return table_id


def placed_at(conn: Connection, table_id: str, fund: Fund, moment: datetime) -> int | None:
    """The `placed` of the box that was on at that time."""
    at = stamp(moment)
    on = select(BOXES.c.placed).where(BOXES.c.at <= at, BOXES.c.removed.is_(None) | (BOXES.c.removed >= at))
    placed: int | None = conn.scalar(
        on.filter_by(table_id=table_id, fund=fund).order_by(BOXES.c.placed.desc()).limit(1)
    )
    return placed
