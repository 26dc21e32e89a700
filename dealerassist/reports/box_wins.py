"""What a table won while one drop box was on: by the counts of its box and tray, and by the log."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import Connection, Row, bindparam, select

from dealerassist.reports.boxes_in_scope import boxes_in_scope
from dealerassist.reports.report import ReportSource
from dealerassist.service.counts import latest_count
from dealerassist.store import buy_ins, drops, trays
from dealerassist.store.box_books import BOOKS
from dealerassist.table.tray import Tray

_BOOKS_OF_A_BOX = select(BOOKS).filter_by(table_id=bindparam("table"), placed=bindparam("placed"))

# Why a figure is not known. Each reads after "1 box" or "2 boxes".
STILL_ON = "still on"
NOT_COUNTED = "not counted"
NO_PAYOUTS = "with payouts not entered"
FIRST_RELEASE = "logged by the first release"


@dataclass(frozen=True, slots=True)
class BoxWin:
    """None is a figure that is not known."""

    day: date
    table: str
    shift: str
    label: str
    placed: int
    opening: int
    fills: int
    credits: int
    closing: int | None
    drop: int | None  # as counted
    buy_ins: int
    fees: int
    bank: int | None
    commission: int | None
    corrections: int | None
    not_known: tuple[str, ...]

    @property
    def by_count(self) -> int | None:
        if self.drop is None or self.closing is None:
            return None
        return self.drop + self.closing + self.credits - self.fills - self.opening

    @property
    def by_log(self) -> int | None:
        if self.bank is None or self.commission is None or self.corrections is None:
            return None
        return self.bank + self.commission + self.fees + self.corrections

    @property
    def difference(self) -> int | None:
        return None if self.by_count is None or self.by_log is None else self.by_count - self.by_log

    @property
    def logged_drop(self) -> int:
        return self.buy_ins + self.fees


def box_wins(source: ReportSource) -> Iterator[BoxWin]:
    return (_win_of(source.conn, box) for box in boxes_in_scope(source, "collection"))


def _win_of(conn: Connection, box: Row[Any]) -> BoxWin:
    books = conn.execute(_BOOKS_OF_A_BOX, {"table": box.table_id, "placed": box.placed}).one()
    is_on = box.removed is None
    since_last_count = (trays.of_table(conn, box.table_id) if is_on else None) or Tray(last_count=0)
    play = books.play + since_last_count.play
    corrections = books.corrections + books.refunds + since_last_count.corrections + since_last_count.refunds
    drop = latest_count(conn, box.table_id, box.placed)
    lacks_payouts = bool(books.unrecorded or since_last_count.unrecorded)
    gaps = {
        STILL_ON: is_on,
        NOT_COUNTED: drop is None and not is_on,
        NO_PAYOUTS: lacks_payouts,
        FIRST_RELEASE: books.is_of_format_1,
    }
    return BoxWin(
        day=date.fromisoformat(box.day),
        table=box.table_id,
        shift=box.shift,
        label=box.label,
        placed=box.placed,
        opening=books.opening,
        fills=books.fills,
        credits=books.credits,
        closing=books.closing,
        drop=drop,
        buy_ins=buy_ins.in_box(conn, box.table_id, box.placed),
        fees=drops.in_box(conn, box.table_id, box.placed),
        bank=None if lacks_payouts or books.is_of_format_1 else play - books.commission,
        commission=None if lacks_payouts else books.commission,
        corrections=None if books.is_of_format_1 else corrections,
        not_known=tuple(why for why, applies in gaps.items() if applies),
    )
