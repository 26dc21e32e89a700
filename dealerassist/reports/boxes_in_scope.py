"""Which boxes a report is about. A box is filed under the day and the shift in which it was put on."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Row, func, select

from dealerassist.reports.report import ReportSource
from dealerassist.store.boxes import BOXES, Fund, same_box
from dealerassist.store.buy_ins import BUY_INS
from dealerassist.store.drops import DROPS
from dealerassist.store.projections import ROUNDS


def boxes_in_scope(source: ReportSource, fund: Fund) -> Iterator[Row[Any]]:
    """A dealer's are those that were on for a round that they closed, or for a buy-in that they entered."""
    scope = source.scope
    boxes = select(BOXES).filter_by(fund=fund).where(BOXES.c.day.between(str(scope.first), str(scope.last)))
    if scope.shift:
        boxes = boxes.filter_by(shift=scope.shift)
    if scope.tables:
        boxes = boxes.where(BOXES.c.table_id.in_(scope.tables))
    if scope.dealer:
        same_round = (ROUNDS.c.table_id == DROPS.c.table_id) & (ROUNDS.c.number == DROPS.c.number)
        dealt = select(DROPS.c.number).where(same_box(DROPS), same_round, ROUNDS.c.dealer_id == scope.dealer)
        sold = select(BUY_INS.c.number).where(same_box(BUY_INS), BUY_INS.c.staff_id == scope.dealer)
        boxes = boxes.where(dealt.exists() | sold.exists())
    # Boxes that went on at the same moment come in the order of their tables, with 9 before 10.
    boxes = boxes.order_by(BOXES.c.day, BOXES.c.at, func.length(BOXES.c.table_id), BOXES.c.table_id, BOXES.c.placed)
    yield from source.conn.execute(boxes.execution_options(yield_per=200))
