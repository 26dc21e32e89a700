"""The entries that bear on the books of some days' drop boxes, from some point of the log on.

A box may stay on into later days, and its buy-ins, fills and credits may be corrected at any time.
"""

from sqlalchemy import ColumnElement, Connection, select

from dealerassist.reports.definitions.trays import OCCASIONS
from dealerassist.reports.report import Scope
from dealerassist.store import log, search
from dealerassist.store.boxes import BOXES, same_box
from dealerassist.store.buy_ins import BUY_INS, FIGURES, SAME_BUY_IN
from dealerassist.table.floor_events import TransferCorrected

_EVERY_ONE = 2**31 - 1  # as the limit of a search


def _of_the_days(scope: Scope) -> ColumnElement[bool]:
    wanted = BOXES.c.day.between(str(scope.first), str(scope.last)) & (BOXES.c.fund == "collection")
    return wanted & BOXES.c.table_id.in_(scope.tables) if scope.tables else wanted


def of_buy_ins(conn: Connection, scope: Scope, since: int) -> list[int]:
    query = select(FIGURES.c.seq).join_from(BOXES, BUY_INS, same_box(BUY_INS)).join(FIGURES, SAME_BUY_IN)
    return [*conn.scalars(query.where(_of_the_days(scope), FIGURES.c.seq >= since).order_by(FIGURES.c.seq))]


def of_trays(conn: Connection, scope: Scope, since: int) -> list[int]:
    """The counts that were made while the boxes were on, and the corrections of their fills and credits."""
    size = log.head(conn).size
    corrections = search.find(conn, [[f"k{TransferCorrected.type}"]], since, size, _EVERY_ONE)
    found = []
    for box in conn.execute(select(BOXES).where(_of_the_days(scope))).all():
        while_on = range(box.seq + 1, box.removed_by + 1 if box.removed_by else size)
        found += [each.seq for each in corrections if each.table == box.table_id and each.data["corrects"] in while_on]
        if while_on.stop > since:
            terms = [[f"t{box.table_id}"], [f"k{each}" for each in OCCASIONS]]
            counts = search.find(conn, terms, max(since, while_on.start), while_on.stop, _EVERY_ONE)
            found += [each.seq for each in counts]
    return sorted(found)
