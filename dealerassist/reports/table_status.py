"""Every table at a glance, with what needs attention first."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Annotated, NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from dealerassist.audit.entry import stamp
from dealerassist.reports.seated_patrons import alerts_by_table, note_on
from dealerassist.room.days import CLOCK_TOLERANCE
from dealerassist.service import loose_ends, queries
from dealerassist.service.auth.actors import STAFF
from dealerassist.service.tablets import SECRETS
from dealerassist.store import table_state
from dealerassist.store.dealer_turns import TURNS
from dealerassist.store.projections import ROUNDS, TOTALS, today
from dealerassist.store.section_rows import MEMBERS
from dealerassist.store.table_state import TABLES
from dealerassist.table.any_table import AnyTable, stage
from dealerassist.table.banked import rotation_clock
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.seat_alerts import SeatAlerts

STALLED = timedelta(minutes=5)
SILENT = timedelta(seconds=60)
ATTENTION = (
    "On hold",
    "Barred patron",
    "Seated twice",
    "Defective deck",
    "Dealer's call",
    "Approval waiting",
    "No jackpot box",
    "Rotation overdue",
    "Stalled",
    "Tablet silent",
)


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
    section: Annotated[int | None, "The id of the one that it is in."]
    seats: int
    open_seats: Annotated[int, "0 at a closed table."]
    dealer_since: Annotated[str | None, "When the dealer took the table, or when it opened if that was later."]
    next_limits: Annotated[str | None, "The limits after this round, if new rules are waiting."]


_ROWS = (
    select(TABLES.c.id, TABLES.c.version, TABLES.c.touched, STAFF.c.name, SECRETS.c.seen)
    .add_columns(TURNS.c.since, MEMBERS.c.section_id)
    .outerjoin(STAFF, STAFF.c.id == TABLES.c.dealer_id)
    .outerjoin(SECRETS, SECRETS.c.tablet_id == TABLES.c.tablet_id)
    .outerjoin(TURNS, TURNS.c.table_id == TABLES.c.id)
    .outerjoin(MEMBERS, MEMBERS.c.table_id == TABLES.c.id)
)
# Grouped by an expression, or SQLite would read every round ever closed, to have them in the order of their tables.
_LATELY = ROUNDS.c.at.between(bindparam("since"), bindparam("until"))  # a wrong clock may have left times in the future
_RECENT = select(func.trim(ROUNDS.c.table_id).label("id")).where(_LATELY).subquery()
_PACES = select(_RECENT.c.id, func.count().label("rounds")).group_by(_RECENT.c.id)
_TOTALS = select(TOTALS.c.table_id, TOTALS.c.collection).filter_by(day=bindparam("day"), shift=bindparam("shift"))


class _Circumstances(NamedTuple):
    """What a table's status depends on, besides the table's own state."""

    dealer: str | None
    banker: str | None
    rounds_an_hour: int
    collection: int
    overdue: bool
    stalled: bool
    silent: bool
    dealer_since: str | None
    section: int | None
    alerts: SeatAlerts
    has_defective_deck: bool


class _Known:
    """One version of a table, and the last status that was made of it."""

    def __init__(self, table: AnyTable) -> None:
        self.table = table
        self.step = stage(table)
        self.seat, self.patron, self.hands = _banker(table)
        self.due = rotation_clock.deadline(table) if isinstance(table, BankedTable) and table.seats else None
        self._last: tuple[_Circumstances, TableStatus] | None = None

    def status(self, now: _Circumstances) -> TableStatus:
        if self._last is None or self._last[0] != now:
            self._last = now, self._make_status(now)
        return self._last[1]

    def _make_status(self, now: _Circumstances) -> TableStatus:
        table = self.table
        raised = {
            "On hold": table.hold,
            "Barred patron": now.alerts.barred,
            "Seated twice": now.alerts.doubled,
            "Defective deck": table.box and now.has_defective_deck,
            "Dealer's call": table.call and not table.call.approval,
            "Approval waiting": table.call and table.call.approval,
            "No jackpot box": self.step == "jackpot-box",
            "Rotation overdue": now.overdue,
            "Stalled": table.opened and now.stalled,
            "Tablet silent": table.dealer and table.dealer.tablet is not None and now.silent,
        }
        return TableStatus(
            table=table.id,
            game=table.rules.title,
            limits=table.rules.stakes,
            dealer=now.dealer,
            round=table.number,
            step=self.step,
            banker_seat=self.seat,
            banker=_named(table, now.banker),
            hands=self.hands,
            rounds_an_hour=now.rounds_an_hour,
            collection=now.collection,
            attention=tuple(reason for reason in ATTENTION if raised[reason]),
            note=table.hold or note_on(now.alerts) or (table.call.note if table.call else ""),
            section=now.section,
            seats=table.seat_count,
            open_seats=table.seat_count - len(table.seats) if table.box else 0,
            dealer_since=now.dealer_since if table.box else None,
            next_limits=table.next_rules.stakes if table.next_rules else None,
        )


class Floor:
    """Keeps the tables that it has read, so that a look costs little more than what has changed since the last."""

    def __init__(self) -> None:
        self._known: dict[str, _Known] = {}
        self._lock = threading.Lock()

    def statuses(self, conn: Connection, now: datetime, give_way: Callable[[], None]) -> list[TableStatus]:
        """A table whose status has not changed gives the same object as last time, which is quick to compare.

        `give_way` is called between tables, to let taps go first.
        """
        rows = conn.execute(_ROWS).all()
        day = today(conn)
        # It moves on by whole minutes, or the clock alone would change some table's pace every second.
        an_hour_ago = now.replace(second=0, microsecond=0) - timedelta(hours=1)
        last_hour = {"since": stamp(an_hour_ago), "until": stamp(now + CLOCK_TOLERANCE)}
        paces = {row.id: row.rounds for row in conn.execute(_PACES, last_hour)}
        this_shift = {"day": str(day.date), "shift": day.shift_at(now)}
        collections = {row.table_id: row.collection for row in conn.execute(_TOTALS, this_shift)}
        stalled_before = stamp(now - STALLED)
        silent_before = stamp(now - SILENT)
        statuses = []
        with self._lock:
            for id, version, *_ in rows:
                give_way()
                if id not in self._known or self._known[id].table.version != version:
                    self._known[id] = _Known(table_state.load(conn, id))
            names = queries.names(conn, {each.patron for each in self._known.values() if each.patron})
            alerts = alerts_by_table(conn, (each.table for each in self._known.values()), now)
            decks = {each.table.deck for each in self._known.values() if each.table.deck}
            defective = loose_ends.defective_among(conn, decks)
            for id, _, touched, dealer, seen, dealer_since, section in rows:
                give_way()
                known = self._known[id]
                if known.table.retired:
                    continue
                circumstances = _Circumstances(
                    dealer=dealer,
                    banker=names.patron(known.patron) if known.patron else None,
                    rounds_an_hour=paces.get(id, 0),
                    collection=collections.get(id, 0),
                    overdue=bool(known.due and now > known.due),
                    stalled=touched < stalled_before,
                    silent=max(touched, seen or "") < silent_before,
                    dealer_since=dealer_since,
                    section=section,
                    alerts=alerts[id],
                    has_defective_deck=known.table.deck in defective,
                )
                statuses.append(known.status(circumstances))
        return sorted(statuses, key=_most_pressing)


def _banker(table: AnyTable) -> tuple[int | None, int | None, int]:
    """The seat and patron who hold the bank, and how many hands they have banked."""
    if not isinstance(table, BankedTable):
        return None, None, 0
    banker = table.round.banker
    run = table.play.past.run
    if banker:
        return banker.seat or None, banker.patron, banker.hand if banker.patron else 0
    return (run.seat, run.patron, run.hands) if run else (None, None, 0)


def _named(table: AnyTable, player: str | None) -> str | None:
    """Whoever banks. A house table is the house's, even while a player has a turn."""
    if not (isinstance(table, BankedTable) and table.rules.house_bank):
        return player
    return f"{player}, at the house's table" if player else "The house"


def _most_pressing(status: TableStatus) -> tuple[int, bool, tuple[int, str]]:
    rank = min(map(ATTENTION.index, status.attention), default=len(ATTENTION))
    return rank, status.step == "closed", table_state.floor_order(status.table)
