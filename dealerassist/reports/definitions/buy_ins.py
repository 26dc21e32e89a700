"""The buy-ins report: the cash in each drop box, one buy-in at a time."""

from collections.abc import Iterator
from datetime import date
from itertools import groupby

from sqlalchemy import select

from dealerassist.common.money import dollars
from dealerassist.reports.boxes_in_scope import boxes_in_scope
from dealerassist.reports.report import DAY_COLUMN, ENTRY, SHIFT, TABLE, TIME, Column, Report, ReportSource, Row
from dealerassist.store.buy_ins import BUY_INS, FIGURES, SAME_BUY_IN


def _buy_ins(source: ReportSource) -> Iterator[Row]:
    query = select(BUY_INS, FIGURES.c.seq, FIGURES.c.amount.label("figure")).join_from(BUY_INS, FIGURES, SAME_BUY_IN)
    query = query.order_by(BUY_INS.c.number, FIGURES.c.seq)
    if source.scope.dealer:
        query = query.where(BUY_INS.c.staff_id == source.scope.dealer)
    for box in boxes_in_scope(source, "collection"):
        in_the_box = query.where(BUY_INS.c.table_id == box.table_id, BUY_INS.c.placed == box.placed)
        for _, same in groupby(source.conn.execute(in_the_box).all(), lambda each: each.number):
            figures = list(same)
            buy_in = figures[0]
            yield (
                date.fromisoformat(box.day),
                box.table_id,
                box.shift,
                box.label,
                buy_in.number,
                buy_in.seq,
                source.local(buy_in.bought_at),
                buy_in.seat,
                source.patron(buy_in.patron_id),
                buy_in.amount,
                "; ".join(dollars(each.figure) for each in figures[:-1]),
                source.staff(buy_in.staff_id),
                "late" if buy_in.is_late else "live",
            )


BUY_INS_REPORT = Report(
    "Buy-ins",
    "Cash that went into a drop box for chips, under the day and shift that the box went on.",
    (
        DAY_COLUMN,
        TABLE,
        SHIFT,
        Column("Box", "text", "The drop box that has the cash.", width=8),
        Column("Number", "number", "With the table, this names the buy-in.", width=8),
        ENTRY,
        TIME,
        Column("Seat", "number", "Empty for someone standing.", width=5),
        Column("Patron", "text", "Who had that seat. Empty for a buy-in that was entered late.", width=20),
        Column("Amount", "money", "As last corrected. 0 if it was taken back.", totalled=True),
        Column("Earlier figures", "text", "The amounts that an undo or a correction replaced, oldest first.", width=16),
        Column("By", "text", "Who entered it.", width=17),
        Column("Entered", "text", "live, or late: from paper, or after it was missed.", width=8),
    ),
    _buy_ins,
)
