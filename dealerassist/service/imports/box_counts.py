"""Importing the counts of drop boxes."""

import re
from collections.abc import Iterable
from datetime import date
from typing import Any

from sqlalchemy import Connection, Row, select

from dealerassist.common.money import dollars, read_dollars
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.room import naming
from dealerassist.service.counts import Count, counters_in, editable_box, latest_count
from dealerassist.service.edit_versions import Editable
from dealerassist.service.imports.dates import FileDates
from dealerassist.service.imports.people import Preview, Rows
from dealerassist.store.boxes import BOXES
from dealerassist.store.projections import COUNTS, room_settings


def editable_by_import(conn: Connection, counts: Iterable[Count]) -> Editable:
    """The counts that these would replace."""
    latest = ((count, latest_count(conn, count.table, count.placed)) for count in counts)
    replaced = [f"{dollars(was)} at table {count.table}" for count, was in latest if was is not None]
    return Editable("A box in this file", {"the list of counts that it would replace": ", ".join(replaced) or "empty"})


def preview(conn: Connection, rows: Rows) -> tuple[Preview, list[Count]]:
    found = Preview()
    counts = dict[tuple[str, int], tuple[str, Count]]()
    rows = list(rows)
    dates = FileDates((day for _, (*_, day, _table, _shift, _placed) in rows), room_settings(conn).date_order)
    for number, (label, amount, counters, day, table, shift, placed) in rows:
        try:
            box = _box(conn, " ".join(label.upper().split()), dates.read(day) if day else None, table, shift, placed)
            seen = [editable_box(conn, box.table_id, box.placed).version]
            count = Count(box.table_id, box.placed, _dollars(amount), counters_in(counters), seen)
            first, earlier = counts.setdefault((count.table, count.placed), (number, count))
            if earlier != count:
                raise Refusal("bad-file", f"Row {first} counts the same box otherwise.")
            _require_not_replaced(conn, count)
        except Refusal as refusal:
            found.faults.append(f"Row {number}: {refusal.detail}")
            continue
        was = latest_count(conn, count.table, count.placed)
        if first != number or was == count.amount:
            found.unchanged += 1
        else:
            row = {
                "day": box.day,
                "table": box.table_id,
                "box": box.label,
                "cents": count.amount,
                "recount": was is not None,
                "replaces": was,
            }
            found.new.append(row | {"counters": "; ".join(count.counters)})
    if not counts and not found.faults:
        found.faults.append("The file has a header, and no rows.")
    return found, [
        count for _, count in counts.values() if latest_count(conn, count.table, count.placed) != count.amount
    ]


def in_dollars(row: dict[str, Any]) -> dict[str, Any]:
    """A row of the preview, for a person to read."""
    shown = dict(("count", dollars(value)) if name == "cents" else (name, value) for name, value in row.items())
    was = row["replaces"]
    del shown["replaces"]
    return shown | {"recount": "" if was is None else f"replaces {dollars(was)}"}


def _require_not_replaced(conn: Connection, count: Count) -> None:
    """Importing an old file again must not undo a recount."""
    latest = latest_count(conn, count.table, count.placed)
    same = select(COUNTS).filter_by(
        table_id=count.table, placed=count.placed, amount=count.amount, counters=", ".join(count.counters)
    )
    if latest is not None and latest != count.amount and conn.execute(same).first():
        raise Refusal(
            "bad-file",
            f"A recount of {dollars(latest)} has replaced this count. "
            "Take the row out; if the box was counted yet again, enter that on the drop report's page.",
        )


def _box(conn: Connection, label: str, day: date | None, table: str, shift: str, placed: str) -> Row[Any]:
    query = select(BOXES).where(BOXES.c.label == label, BOXES.c.removed.is_not(None))
    query = query.filter_by(day=str(day)) if day else query
    query = query.filter_by(table_id=naming.table_id(table)) if table else query
    boxes = [box for box in conn.execute(query) if shift.casefold() in ("", box.shift.casefold())]
    boxes = [box for box in boxes if placed in ("", str(box.placed))]
    if not boxes:
        details = {
            "gaming day": day,
            "table": table and quoted(table),
            "shift": shift and quoted(shift),
            "placed": placed and quoted(placed),
        }
        given = ", ".join(f"{name} {value}" for name, value in details.items() if value)
        as_given = f" as this row gives it: {given}" if given else ""
        hint = " Day and Shift are those in which the box went on." if day or shift else ""
        raise Refusal("bad-file", f"No box {quoted(label)} has come off a table{as_given}.{hint}")
    if boxes[1:]:
        raise Refusal(
            "bad-file",
            f"Box {label} was used {len(boxes)} times. Give the Day that it went on, and its Table or Shift. "
            "If those are the same, add a Placed column, with its number from the drop report.",
        )
    return boxes[0]


def _dollars(text: str) -> int:
    """A comma before the last one or two digits can only be a decimal one."""
    plain = re.sub(r"\s|USD", "", text, flags=re.IGNORECASE)
    plain = re.sub(r"^\$?\.", "0.", plain)
    if re.fullmatch(r"\$[-\u2013]|[-\u2013]\$", plain):  # zero, in Excel's Accounting format
        return 0
    if re.fullmatch(r"\d{1,9}\.\d\d(0{5}|9{5})\d+", plain):  # a spreadsheet's sum, in floating point
        plain = f"{float(plain):.2f}"
    decimal_comma = re.fullmatch(r"\$?(\d+|\d{1,3}(\.\d{3})+),\d\d?", plain)
    return read_dollars(plain.replace(".", "").replace(",", ".") if decimal_comma else plain)
