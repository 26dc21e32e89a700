"""The answers to what a table asks when it decides on a buy-in. See `table/buy_ins/records.py`."""

from dataclasses import dataclass, fields
from datetime import datetime, timedelta

from sqlalchemy import Connection, select

from dealerassist.audit.entry import stamp
from dealerassist.store import trays
from dealerassist.store.boxes import BOXES
from dealerassist.store.buy_ins import BUY_INS
from dealerassist.store.projections import room_settings
from dealerassist.table.buy_ins.records import BoxThen, BuyIn

MAX_OUTAGE = timedelta(days=7)  # how much later than it really did a box may have gone on in the log


@dataclass(frozen=True, slots=True)
class StoredBuyIns:
    conn: Connection
    table_id: str

    def find(self, number: int) -> BuyIn | None:
        columns = [BUY_INS.c[each.name] for each in fields(BuyIn)]
        row = self.conn.execute(select(*columns).filter_by(table_id=self.table_id, number=number)).first()
        return BuyIn(**row._asdict()) if row else None

    def in_utc(self, moment: datetime) -> datetime:
        """Only as exact as the log's own times."""
        return datetime.fromisoformat(stamp(room_settings(self.conn).at(moment)))

    def box_at(self, moment: datetime, label: str | None) -> BoxThen | None:
        uses = select(BOXES.c.label, BOXES.c.placed).filter_by(table_id=self.table_id, fund="collection")
        uses = uses.where(BOXES.c.removed.is_(None) | (BOXES.c.removed >= stamp(moment)))
        if label:
            uses = uses.filter_by(label=label).where(BOXES.c.at <= stamp(moment + MAX_OUTAGE)).order_by(BOXES.c.placed)
        else:
            uses = uses.where(BOXES.c.at <= stamp(moment)).order_by(BOXES.c.placed.desc())
        row = self.conn.execute(uses.limit(1)).first()
        return BoxThen(row.label, row.placed) if row else None

    def is_counted_since(self, moment: datetime) -> bool:
        return trays.is_counted_since(self.conn, self.table_id, moment)

    def entered_late(self, moment: datetime, seat: int | None, amount: int) -> int | None:
        alike = {"is_late": True, "bought_at": stamp(moment), "seat": seat, "amount": amount}
        number: int | None = self.conn.scalar(select(BUY_INS.c.number).filter_by(table_id=self.table_id, **alike))
        return number
