"""What each tray should hold."""

from dataclasses import asdict, fields
from datetime import datetime

from sqlalchemy import Connection, bindparam, select

from dealerassist.audit.entry import Entry, stamp
from dealerassist.rules.banked.answer import BankedRuling
from dealerassist.store import models
from dealerassist.store.models import core
from dealerassist.store.prepared import Prepared
from dealerassist.table.buy_ins.events import BuyInEvent, is_counted_already
from dealerassist.table.chips.events import ChipsPosted
from dealerassist.table.closing import RoundClosed, RoundCollected, RoundSettled
from dealerassist.table.floor_events import Counted
from dealerassist.table.tray import Tray, gains_of_the_tray

TRAYS = core(models.TableTray)

_POST = Prepared(
    TRAYS.update()
    .where(TRAYS.c.table_id == bindparam("id"))
    .values(play=TRAYS.c.play + bindparam("by_play"), refunds=TRAYS.c.refunds + bindparam("by_refunds"))
)


def of_table(conn: Connection, table_id: str) -> Tray | None:
    columns = [TRAYS.c[each.name] for each in fields(Tray)]
    row = conn.execute(select(*columns).filter_by(table_id=table_id)).first()
    return Tray(**row._asdict()) if row else None


def is_counted_since(conn: Connection, table_id: str | None, moment: datetime) -> bool:
    counted_at = conn.scalar(select(TRAYS.c.counted_at).filter_by(table_id=table_id))
    return bool(counted_at and stamp(moment) < counted_at)


def count(conn: Connection, entry: Entry, event: Counted) -> None:
    conn.execute(TRAYS.delete().filter_by(table_id=entry.table))
    conn.execute(TRAYS.insert().values(table_id=entry.table, counted_at=entry.at, **asdict(Tray(event.tray))))


def post(conn: Connection, entry: Entry, event: ChipsPosted) -> None:
    play, refunds = gains_of_the_tray(event.postings)
    if play or refunds:
        _POST.run(conn, {"id": entry.table, "by_play": play, "by_refunds": refunds})


def sell_chips(conn: Connection, entry: Entry, event: BuyInEvent) -> None:
    if not is_counted_already(event):
        _add(conn, entry, "buy_ins", -event.cash)


def settle_difference(conn: Connection, entry: Entry, gained: int) -> None:
    _add(conn, entry, "corrections", gained)


def close_round(conn: Connection, entry: Entry, event: RoundClosed) -> None:
    """Only a round with no postings is left to count: one on paper, of format 1, or with no payouts entered."""
    if isinstance(event, RoundCollected) and event.banker and event.banker.patron is None:
        _add(conn, entry, "unrecorded", 1)
    if not (isinstance(event, RoundSettled) and isinstance(event.ruling, BankedRuling)):
        return
    if entry.v > 1 and not event.late:
        return
    is_earlier = event.late and is_counted_since(conn, entry.table, event.late.played_at)
    _add(conn, entry, "earlier_paper" if is_earlier else "play", event.ruling.gain_of_the_tray)


def _add(conn: Connection, entry: Entry, column: str, amount: int) -> None:
    if amount:
        conn.execute(TRAYS.update().filter_by(table_id=entry.table).values({column: TRAYS.c[column] + amount}))
