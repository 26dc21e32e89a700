"""Each buy-in as it now stands, and every amount that it has had."""

from typing import Any

from sqlalchemy import Connection, Row, bindparam, func, select

from dealerassist.audit.entry import Entry, stamp
from dealerassist.store import models
from dealerassist.store.models import core
from dealerassist.table.buy_ins import events as e

BUY_INS = core(models.StoredBuyIn)
FIGURES = core(models.BuyInFigure)
_IN_BOX = select(func.sum(BUY_INS.c.amount)).filter_by(table_id=bindparam("table"), placed=bindparam("placed"))
# For joining the two.
SAME_BUY_IN = (FIGURES.c.table_id == BUY_INS.c.table_id) & (FIGURES.c.number == BUY_INS.c.number)


def project(conn: Connection, entry: Entry, event: e.BuyInEvent) -> None:
    key = {"table_id": entry.table, "number": event.number}
    amount = event.amount if isinstance(event, e.NewBuyIn | e.BuyInCorrected) else 0
    conn.execute(FIGURES.insert().values(**key, seq=entry.seq, amount=amount))
    if not isinstance(event, e.NewBuyIn):
        conn.execute(BUY_INS.update().filter_by(**key).values(amount=amount))
        return
    row = {
        "placed": event.placed,
        "version": entry.version,
        "bought_at": stamp(event.bought_at) if isinstance(event, e.BuyInEnteredLate) else entry.at,
        "is_late": isinstance(event, e.BuyInEnteredLate),
        "counted": e.is_counted_already(event),
        "seat": event.seat,
        "patron_id": event.patron if isinstance(event, e.BuyInRecorded) else None,
        "staff_id": entry.by,
        "amount": amount,
    }
    conn.execute(BUY_INS.insert(), key | row)


def in_box(conn: Connection, table_id: str, placed: int) -> int:
    return int(conn.scalar(_IN_BOX, {"table": table_id, "placed": placed}) or 0)


def latest(conn: Connection, table_id: str, count: int) -> list[Row[Any]]:
    """The newest first."""
    return [*conn.execute(select(BUY_INS).filter_by(table_id=table_id).order_by(BUY_INS.c.number.desc()).limit(count))]


def entries_of(conn: Connection, table_id: str, number: int) -> list[int]:
    return [*conn.scalars(select(FIGURES.c.seq).filter_by(table_id=table_id, number=number))]
