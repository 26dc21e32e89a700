"""Every table at a glance, with what needs attention first."""

import threading
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, select

from dealerassist.audit.entry import stamp
from dealerassist.service.core import STAFF
from dealerassist.service.patrons import PATRONS
from dealerassist.service.tablets import SECRETS
from dealerassist.store import tables
from dealerassist.store.projections import ROUNDS, TOTALS, today
from dealerassist.store.tables import TABLES
from dealerassist.table import clock
from dealerassist.table.prompt import stage
from dealerassist.table.state import Table

STALLED, SILENT = timedelta(minutes=5), timedelta(seconds=60)
ATTENTION = ("On hold", "Dealer's call", "Approval waiting", "Rotation overdue", "Stalled", "Tablet silent")


@dataclass(frozen=True, slots=True)
class Glance:
    table: str
    game: str
    limits: str
    dealer: str | None
    round: int
    step: str
    banker_seat: int | None
    banker: str | None
    hands: int
    rounds_an_hour: int
    collection: int
    attention: list[str]
    note: str


class Floor:
    """Keeps the tables that it has read, so that a look costs little more than what has changed since the last."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[Table, str]] = {}
        self._lock = threading.Lock()

    def glances(self, conn: Connection, now: datetime) -> list[Glance]:
        rows = conn.execute(
            select(TABLES.c.id, TABLES.c.version, TABLES.c.touched, STAFF.c.name, SECRETS.c.seen)
            .outerjoin(STAFF, STAFF.c.id == TABLES.c.dealer_id)
            .outerjoin(SECRETS, SECRETS.c.tablet_id == TABLES.c.tablet_id)
        ).all()
        with self._lock:
            changed = [
                row.id for row in rows if row.id not in self._known or self._known[row.id][0].version != row.version
            ]
            self._known |= {
                table.id: (table, stage(table)) for table in tables.load_all(conn, TABLES.c.id.in_(changed))
            }
            known = self._known.copy()
        day = today(conn)
        totals = select(TOTALS.c.table_id, TOTALS.c.collection).filter_by(day=str(day.date), shift=day.shift_at(now))
        paces = Counter(conn.scalars(select(ROUNDS.c.table_id).where(ROUNDS.c.at > stamp(now - timedelta(hours=1)))))
        collections, bankers = (
            dict(conn.execute(totals).all()),
            {id: _banker(t) for id, (t, _) in known.items()},
        )
        named = select(PATRONS.c.id, PATRONS.c.name).where(
            PATRONS.c.id.in_({patron for _, patron, _ in bankers.values()})
        )
        names = {id: name or f"Guest {id}" for id, name in conn.execute(named)}
        found = []
        for row in rows:
            (table, step), (seat, patron, hands) = known[row.id], bankers[row.id]
            found.append(
                Glance(
                    *(table.id, table.rules.title, str(table.rules.limits), row.name, table.number, step),
                    *(seat, "The house" if table.rules.house_bank else names.get(patron), hands),
                    *(paces.get(row.id, 0), collections.get(row.id, 0)),
                    _attention(table, now, row.touched, row.seen),
                    table.hold or (table.call.note if table.call else ""),
                )
            )
        return sorted(found, key=_most_pressing)


def _banker(table: Table) -> tuple[int | None, int | None, int]:
    banker, run = table.round.banker, table.play.past.run
    if banker:
        return banker.seat, banker.patron, banker.hand if banker.patron else 0
    return (run.seat, run.patron, run.hands) if run else (None, None, 0)


def _attention(table: Table, now: datetime, touched: str, seen: str | None) -> list[str]:
    on_a_tablet = table.dealer is not None and table.dealer.tablet is not None
    raised = (
        table.hold,
        table.call and not table.call.approval,
        table.call and table.call.approval,
        table.play.seats and clock.overdue(table, now),
        table.round.opened and touched < stamp(now - STALLED),
        on_a_tablet and max(touched, seen or "") < stamp(now - SILENT),
    )
    return [what for what, applies in zip(ATTENTION, raised, strict=True) if applies]


def _most_pressing(glance: Glance) -> tuple[int, bool, tuple[int, str]]:
    rank = min(map(ATTENTION.index, glance.attention), default=len(ATTENTION))
    return rank, glance.step == "closed", tables.floor_order(glance.table)
