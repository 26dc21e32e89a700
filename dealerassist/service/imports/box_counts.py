"""Importing the counts of drop boxes."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import Any

from sqlalchemy import Connection, Row, select

from dealerassist.common.money import dollars, read_dollars
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.room import naming
from dealerassist.service.counts import Count, counters_in, editable_box, latest_count
from dealerassist.service.edit_versions import Editable
from dealerassist.service.imports.people import Preview
from dealerassist.store.projections import BOXES, COUNTS

COLUMNS = {
    "Box": ("Box number", "Box no", "Drop box"),
    "Count": ("Counted", "Amount"),
    "Counters": ("Counter", "Counted by"),
    "Day": ("Date", "Gaming day"),
    "Table": (),
    "Shift": (),
}
OPTIONAL = ("Day", "Table", "Shift")
_SPELLINGS = (
    "%Y %m %d",
    "%m %d %Y",
    "%d %m %Y",
    "%m %d %y",
    "%d %m %y",
    "%b %d %Y",
    "%d %b %Y",
    "%B %d %Y",
    "%d %B %Y",
    "%d %b %y",
    "%Y%m%d",
)


def editable_by_import(conn: Connection, counts: Iterable[Count]) -> Editable:
    """The counts that these would replace."""
    latest = ((count, latest_count(conn, count.table, count.placed)) for count in counts)
    replaced = [f"{dollars(was)} at table {count.table}" for count, was in latest if was is not None]
    return Editable("A box in this file", {"the list of counts that it would replace": ", ".join(replaced) or "empty"})


def preview(conn: Connection, rows: Iterable[tuple[int, Sequence[str]]]) -> tuple[Preview, list[Count]]:
    found = Preview()
    counts = dict[tuple[str, int], tuple[int, Count]]()
    for number, (label, amount, counters, day, table, shift) in rows:
        if not counters and any(re.fullmatch(r"(?i)(grand )?totals?:?", cell) for cell in (label, day, table, shift)):
            continue
        try:
            box = _box(conn, " ".join(label.upper().split()), day, table, shift)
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
            }
            found.new.append(row | {"counters": "; ".join(count.counters)})
    if not counts and not found.faults:
        found.faults.append("The file has a header, and no rows.")
    return found, [
        count for _, count in counts.values() if latest_count(conn, count.table, count.placed) != count.amount
    ]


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


def _box(conn: Connection, label: str, day: str, table: str, shift: str) -> Row[Any]:
    query = select(BOXES).where(BOXES.c.label == label, BOXES.c.removed.is_not(None))
    query = query.filter_by(day=str(_date(day))) if day else query
    query = query.filter_by(table_id=naming.table_id(table)) if table else query
    boxes = [box for box in conn.execute(query) if shift.casefold() in ("", box.shift.casefold())]
    if not boxes:
        raise Refusal(
            "bad-file",
            f"No box {quoted(label)} has come off a table{' as this row gives it' if day or table or shift else ''}.",
        )
    if boxes[1:]:
        raise Refusal(
            "bad-file",
            f"Box {label} was used {len(boxes)} times. Give the Day that it went on, and its Table or Shift.",
        )
    return boxes[0]


def _date(text: str) -> date:
    words = " ".join(re.findall(r"[A-Za-z]+|\d+", re.sub(r"[ T]0?0:00(:00)?$", "", text)))
    found = set()
    for spelling in _SPELLINGS:
        try:
            found.add(datetime.strptime(words, spelling).date())  # noqa: DTZ007
        except ValueError:
            continue
    days = sorted(day for day in found if day.year >= 2000)
    if len(days) != 1:
        why = f"could be {' or '.join(map(str, days))}" if days else "is not a date"
        raise Refusal("bad-file", f"The day {quoted(text)} {why}. Write it as 2026-12-31.")
    return days[0]


def _dollars(text: str) -> int:
    """A comma before the last one or two digits can only be a decimal one."""
    plain = re.sub(r"\s|USD", "", text, flags=re.IGNORECASE)
    if re.fullmatch(r"\d{1,9}\.\d\d(0{5}|9{5})\d+", plain):  # a spreadsheet's sum, in floating point
        plain = f"{float(plain):.2f}"
    decimal_comma = re.fullmatch(r"\$?(\d+|\d{1,3}(\.\d{3})+),\d\d?", plain)
    return read_dollars(plain.replace(".", "").replace(",", ".") if decimal_comma else plain)
