"""What every use case shares: the database, the clock, and the transaction."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from datetime import UTC, date, datetime, timedelta

from argon2 import PasswordHasher
from sqlalchemy import Connection

from dealerassist.audit.entry import stamp
from dealerassist.common.refusal import Refusal
from dealerassist.room.day_snapshot import snapshot
from dealerassist.room.days import CLOCK_TOLERANCE, Day, day_at
from dealerassist.room.entry_subjects import OF_THE_ROOM, of_table, to_be_counted
from dealerassist.room.events import CommandRefused, DayOpened, TableDayOpened, split_arguments
from dealerassist.room.roles import Right
from dealerassist.room.settings import RoomSettings
from dealerassist.rules.banked import ruling
from dealerassist.service import gaming_days
from dealerassist.service.auth.actors import Actor, find_actor
from dealerassist.service.clock_watch import ClockWatch
from dealerassist.service.group_commit import GroupCommit
from dealerassist.service.rate_limits import Rate, UnloggedRefusals
from dealerassist.service.recent_commits import RecentCommits
from dealerassist.service.right_of_way import RightOfWay
from dealerassist.store import log, table_state
from dealerassist.store.database import Database
from dealerassist.store.projections import today
from dealerassist.table.any_table import AnyTable, advance
from dealerassist.table.event import Event

# Each is a minute's worth, in one worker.
REQUESTS_A_LOGIN = 12_000
FAILURES_A_DEVICE = 20
LOGGED_REFUSALS_A_PERSON = 60
LOGGED_FAILURES_OF_STRANGERS = 10


class Service:
    def __init__(
        self,
        database: Database,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
        hasher: PasswordHasher | None = None,
    ) -> None:
        self.database = database
        self.clock = clock
        self.hasher = hasher or PasswordHasher()
        self.hashing = threading.Lock()
        self.pins_waiting = threading.BoundedSemaphore(6)
        self.passwords_waiting = threading.BoundedSemaphore(3)
        self.unlogged_refusals = UnloggedRefusals()
        self.taps = GroupCommit()
        self.right_of_way = RightOfWay()
        self.tablets_seen: dict[int, str] = {}
        self.clock_watch = ClockWatch(clock)
        self.recent_commits = RecentCommits()
        self._day_holds: tuple[datetime, datetime] | None = None  # from and until when the gaming day needs no check
        self._outer: Transaction | None = None
        self.requests = Rate(REQUESTS_A_LOGIN, clock)
        self.failures = Rate(FAILURES_A_DEVICE, clock)
        self.logged_refusals = Rate(LOGGED_REFUSALS_A_PERSON, clock)
        self.logged_failures = Rate(LOGGED_FAILURES_OF_STRANGERS, clock)

    def now(self, plus: timedelta = timedelta()) -> str:
        return stamp(self.clock() + plus)

    def login_time(self) -> str:
        """The time against which a login's expiry is checked."""
        return stamp(self.clock_watch.cautious_now())

    def joined(self, outer: "Transaction") -> "Service":
        """The same service, with every transaction a part of this one."""
        joined = copy(self)
        joined._outer = outer
        return joined

    def _keep_the_day(self) -> None:
        """Open the next gaming day if it is due, and repair the days after a jump of the clock.

        That is seldom needed. It takes a transaction of its own, which locks the whole room.
        """
        now = self.clock()
        if self._day_holds and self._day_holds[0] <= now < self._day_holds[1]:
            return
        jump = self.clock_watch.unreported_jump()
        with self.database.read() as conn:
            day = today(conn)
            in_order = gaming_days.are_in_order(conn, self.clock)
        if jump or not in_order:
            with self.database.write(whole_room=True, long=True) as conn:
                tx = Transaction(self, conn)
                day = gaming_days.put_in_order(tx, jump)
                tx.finish()
            self.clock_watch.mark_reported(jump)
        self._day_holds = now - CLOCK_TOLERANCE, min(day.ends, now + CLOCK_TOLERANCE)

    @contextmanager
    def transaction(self, actor: Actor | None, right: Right, whole_room: bool = False) -> Iterator["Transaction"]:
        """A change and its entries, committed together or not at all. No actor means the machine's operator."""
        if self._outer:
            if actor:
                actor.require(right)
            yield self._outer
            return
        self._keep_the_day()
        with self.database.write(whole_room) as conn:
            if actor:  # again under the room's lock, so that nothing slips past a revocation
                find_actor(conn, actor.digest, self.login_time()).require(right)
            transaction = Transaction(self, conn)
            if actor:
                transaction.act_as(actor)
            yield transaction
            appended = transaction.finish()
        if appended:
            self.recent_commits.add(appended)


class Transaction:
    def __init__(self, service: Service, conn: Connection, by: int | None = None, device: int | None = None) -> None:
        self.service = service
        self.conn = conn
        self.by = by
        self.device = device
        self.issuer: int | None = None
        self._pending: list[log.Pending] = []

    def act_as(self, actor: Actor) -> None:
        """The entries that follow are theirs."""
        self.by = actor.id
        self.device = actor.tablet
        self.issuer = actor.issuer

    def record(self, event: Event, at: AnyTable | None = None, round: int | None = None) -> None:
        """An entry that changes no table, though it may be filed under a round of one: by default, the open one."""
        table = at.id if at else None
        number = round or (at.number if at else None)
        self._pending.append(
            log.Pending(event, by=self.by, device=self.device, table=table, round=number, issuer=self.issuer)
        )

    def advance(self, table: AnyTable, events: Sequence[Event]) -> AnyTable:
        """Apply one command's events to a table that this transaction has locked."""
        after = self.stage_events(table, events)
        table_state.save(self.conn, [after], self.service.now())
        return after

    def stage_events(self, table: AnyTable, events: Sequence[Event]) -> AnyTable:
        """As `advance`, but it is for the caller to save the table."""
        after = advance(table, events)
        for event in events:
            self._pending.append(
                log.Pending(
                    event,
                    by=self.by,
                    device=self.device,
                    table=table.id,
                    round=table.number,
                    version=after.version,
                    after=after,
                    issuer=self.issuer,
                )
            )
        return after

    def open_day(self, settings: RoomSettings, after: date | None) -> Day:
        day = day_at(settings, self.service.clock(), after)
        self.record(DayOpened(day, settings, (), ruling.REVISION, after, to_be_counted(OF_THE_ROOM)))
        for table in table_state.load_all(self.conn, with_retired=True):
            self.record(TableDayOpened(day.date, snapshot(table), to_be_counted([of_table(table.id)])), table)
        return day

    def refused(self, command: str, arguments: dict[str, object], refusal: Refusal, at: AnyTable | None = None) -> None:
        refusal.is_counted = True
        if self.service.logged_refusals.allows(self.by):
            numbers, texts = split_arguments(arguments)
            self.record(CommandRefused(command, refusal.code, numbers, texts, refusal.detail), at)
        else:
            self.service.unlogged_refusals.add(refusal.code)

    def finish(self) -> log.Appended | None:
        return log.append(self.conn, self._pending, self.service.clock) if self._pending else None
