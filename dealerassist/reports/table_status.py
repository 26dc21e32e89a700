"""Every table at a glance, with what needs attention first."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import compress
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, bindparam, func, select

from dealerassist.audit.entry import stamp
from dealerassist.room.days import CLOCK_TOLERANCE
from dealerassist.service import queries
from dealerassist.service.auth.actors import STAFF
from dealerassist.service.tablets import SECRETS
from dealerassist.store import table_state
from dealerassist.store.prepared import Prepared
from dealerassist.store.projections import ROUNDS, TOTALS, today
from dealerassist.store.table_state import TABLES
from dealerassist.table.any_table import AnyTable, stage
from dealerassist.table.banked import rotation_clock
from dealerassist.table.banked.state import BankedTable

STALLED, SILENT = timedelta(minutes=5), timedelta(seconds=60)
ATTENTION = ("On hold", "Dealer's call", "Approval waiting", "Rotation overdue", "Stalled", "Tablet silent")


@dataclass(frozen=True, slots=True)
class TableStatus:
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


_Ranked = tuple[tuple[int, bool, tuple[int, str]], TableStatus]
_ROWS = Prepared(
    select(TABLES.c.id, TABLES.c.version, TABLES.c.touched, STAFF.c.name, SECRETS.c.seen)
    .outerjoin(STAFF, STAFF.c.id == TABLES.c.dealer_id)
    .outerjoin(SECRETS, SECRETS.c.tablet_id == TABLES.c.tablet_id)
)
# Grouped by an expression, or SQLite would read every round ever closed, to have them in the order of their tables.
_LATELY = ROUNDS.c.at.between(bindparam("since"), bindparam("until"))  # a wrong clock may have left times in the future
_RECENT = select(func.trim(ROUNDS.c.table_id).label("id")).where(_LATELY).subquery()
_PACES = Prepared(select(_RECENT.c.id, func.count()).group_by(_RECENT.c.id))
_TOTALS = Prepared(
    select(TOTALS.c.table_id, TOTALS.c.collection).filter_by(day=bindparam("day"), shift=bindparam("shift"))
)


class _Known:
    """One version of a table, and the last glance at it."""

    def __init__(self, table: AnyTable) -> None:
        self.table, self.step = table, stage(table)
        self.seat, self.patron, self.hands = _banker(table)
        self.due = rotation_clock.deadline(table) if isinstance(table, BankedTable) and table.seats else None
        self._last: tuple[object, _Ranked] | None = None

    def ranked(self, *seen: Any) -> _Ranked:
        if self._last is None or self._last[0] != seen:
            glance = self._glance(*seen)
            self._last = seen, (_most_pressing(glance), glance)
        return self._last[1]

    def _glance(
        self, dealer: str | None, banker: str | None, pace: int, cents: int, overdue: bool, stalled: bool, silent: bool
    ) -> TableStatus:
        table = self.table
        raised = (
            table.hold,
            table.call and not table.call.approval,
            table.call and table.call.approval,
            overdue,
            table.opened and stalled,
            table.dealer and table.dealer.tablet is not None and silent,
        )
        return TableStatus(
            *(table.id, table.rules.title, table.rules.stakes, dealer, table.number, self.step, self.seat),
            "The house" if isinstance(table, BankedTable) and table.rules.house_bank else banker,
            *(self.hands, pace, cents, tuple(compress(ATTENTION, raised))),
            table.hold or (table.call.note if table.call else ""),
        )


class Floor:
    """Keeps the tables that it has read, so that a look costs little more than what has changed since the last."""

    def __init__(self) -> None:
        self._known: dict[str, _Known] = {}
        self._lock = threading.Lock()

    def glances(self, conn: Connection, now: datetime, give_way: Callable[[], None]) -> list[TableStatus]:
        """A table that looks as it did gives the very same object."""
        rows, day = _ROWS.all(conn), today(conn)
        paces = dict(
            _PACES.all(conn, {"since": stamp(now - timedelta(hours=1)), "until": stamp(now + CLOCK_TOLERANCE)})
        )
        collections = dict(_TOTALS.all(conn, {"day": str(day.date), "shift": day.shift_at(now)}))
        stalled, silent, ranked = stamp(now - STALLED), stamp(now - SILENT), []
        with self._lock:
            for id, version, *_ in rows:
                if id not in self._known or self._known[id].table.version != version:
                    give_way()
                    self._known[id] = _Known(table_state.load(conn, id))
            names = queries.names(conn, {each.patron for each in self._known.values() if each.patron})
            for id, _, touched, dealer, seen in rows:
                give_way()
                known = self._known[id]
                flags = bool(known.due and now > known.due), touched < stalled, max(touched, seen or "") < silent
                figures = paces.get(id, 0), collections.get(id, 0)
                banker = names.patron(known.patron) if known.patron else None
                ranked.append(known.ranked(dealer, banker, *figures, *flags))
        return [glance for _, glance in sorted(ranked, key=itemgetter(0))]


def _banker(table: AnyTable) -> tuple[int | None, int | None, int]:
    if not isinstance(table, BankedTable):
        return None, None, 0
    banker, run = table.round.banker, table.play.past.run
    if banker:
        return banker.seat, banker.patron, banker.hand if banker.patron else 0
    return (run.seat, run.patron, run.hands) if run else (None, None, 0)


def _most_pressing(glance: TableStatus) -> tuple[int, bool, tuple[int, str]]:
    rank = min(map(ATTENTION.index, glance.attention), default=len(ATTENTION))
    return rank, glance.step == "closed", table_state.floor_order(glance.table)
