"""Every table at a glance, with what needs attention first."""

import threading
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import compress
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from dealerassist.audit.entry import stamp
from dealerassist.service.core import STAFF
from dealerassist.service.patrons import PATRONS
from dealerassist.service.tablets import SECRETS
from dealerassist.store import tables
from dealerassist.store.projections import ROUNDS, TOTALS, today
from dealerassist.store.tables import TABLES
from dealerassist.table import clock
from dealerassist.table.any_table import AnyTable, stage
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
    attention: tuple[str, ...]
    note: str


_ROWS = (
    select(TABLES.c.id, TABLES.c.version, TABLES.c.touched, STAFF.c.name, SECRETS.c.seen)
    .outerjoin(STAFF, STAFF.c.id == TABLES.c.dealer_id)
    .outerjoin(SECRETS, SECRETS.c.tablet_id == TABLES.c.tablet_id)
)
# Grouped by an expression, or SQLite would read every round ever closed, to have them in the order of their tables.
_RECENT = select(func.trim(ROUNDS.c.table_id).label("id")).where(ROUNDS.c.at > bindparam("since")).subquery()
_PACES = select(_RECENT.c.id, func.count()).group_by(_RECENT.c.id)
_TOTALS = select(TOTALS.c.table_id, TOTALS.c.collection).filter_by(day=bindparam("day"), shift=bindparam("shift"))
_NAMES = select(PATRONS.c.id, PATRONS.c.name).where(PATRONS.c.id.in_(bindparam("ids")))


class _Known(NamedTuple):
    """What changes only when the table does."""

    table: AnyTable
    step: str
    limits: str
    seat: int | None
    patron: int | None
    hands: int


class Floor:
    """Keeps the tables that it has read, so that a look costs little more than what has changed since the last."""

    def __init__(self) -> None:
        self._known: dict[str, _Known] = {}
        self._lock = threading.Lock()

    def glances(self, conn: Connection, now: datetime) -> list[Glance]:
        rows, day = conn.execute(_ROWS).all(), today(conn)
        known = self._up_to_date(conn, {id: version for id, version, *_ in rows})
        paces = dict(conn.execute(_PACES, {"since": stamp(now - timedelta(hours=1))}).all())
        collections = dict(conn.execute(_TOTALS, {"day": str(day.date), "shift": day.shift_at(now)}).all())
        named = conn.execute(_NAMES, {"ids": [*{each.patron for each in known.values()}]}).all()
        names = {id: name or f"Guest {id}" for id, name in named}
        stalled, silent, found = stamp(now - STALLED), stamp(now - SILENT), []
        for id, _, touched, dealer, seen in rows:
            table, step, limits, seat, patron, hands = known[id]
            found.append(
                Glance(
                    *(id, table.rules.title, limits, dealer, table.number, step),
                    *(
                        seat,
                        "The house" if isinstance(table, Table) and table.rules.house_bank else names.get(patron),
                        hands,
                    ),
                    *(paces.get(id, 0), collections.get(id, 0)),
                    _attention(table, now, touched < stalled, max(touched, seen or "") < silent),
                    table.hold or (table.call.note if table.call else ""),
                )
            )
        return sorted(found, key=_most_pressing)

    def _up_to_date(self, conn: Connection, versions: dict[str, int]) -> dict[str, _Known]:
        with self._lock:
            for id, version in versions.items():
                if id not in self._known or self._known[id].table.version != version:
                    table = tables.load(conn, id)  # one at a time, since each read lets a waiting tap go on
                    self._known[id] = _Known(table, stage(table), table.rules.stakes, *_banker(table))
            return self._known.copy()


def _banker(table: AnyTable) -> tuple[int | None, int | None, int]:
    if not isinstance(table, Table):
        return None, None, 0
    banker, run = table.round.banker, table.play.past.run
    if banker:
        return banker.seat, banker.patron, banker.hand if banker.patron else 0
    return (run.seat, run.patron, run.hands) if run else (None, None, 0)


def _attention(table: AnyTable, now: datetime, untouched: bool, unheard: bool) -> tuple[str, ...]:
    on_a_tablet = table.dealer is not None and table.dealer.tablet is not None
    raised = (
        table.hold,
        table.call and not table.call.approval,
        table.call and table.call.approval,
        isinstance(table, Table) and table.seats and clock.overdue(table, now),
        table.opened and untouched,
        on_a_tablet and unheard,
    )
    return tuple(compress(ATTENTION, raised))


def _most_pressing(glance: Glance) -> tuple[int, bool, tuple[int, str]]:
    rank = min(map(ATTENTION.index, glance.attention), default=len(ATTENTION))
    return rank, glance.step == "closed", tables.floor_order(glance.table)
