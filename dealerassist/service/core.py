"""What every use case shares: the database, the clock, and the transaction."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from datetime import UTC, date, datetime, timedelta

from argon2 import PasswordHasher
from sqlalchemy import Connection

from dealerassist.audit.entry import stamp
from dealerassist.room.days import Day, day_at
from dealerassist.room.events import CommandRefused, DayOpened
from dealerassist.room.roles import Right
from dealerassist.room.settings import RoomSettings
from dealerassist.rules.refusal import Refusal
from dealerassist.service.actors import Actor, find_actor
from dealerassist.service.batches import Batches
from dealerassist.service.rates import Noise, Rate
from dealerassist.service.traffic import Traffic
from dealerassist.store import log, tables
from dealerassist.store.database import Database
from dealerassist.store.projections import room_settings, today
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
        self.pins_waiting, self.passwords_waiting = threading.BoundedSemaphore(6), threading.BoundedSemaphore(3)
        self.noise, self.taps, self.traffic = Noise(), Batches(), Traffic()
        self.actors: dict[bytes, Actor] = {}  # see `logins.recall`
        self.tablets_seen: dict[int, str] = {}
        self.day_ends: datetime | None = None  # fixed when a day opens, so it is never out of date
        self._outer: Transaction | None = None
        self.requests = Rate(REQUESTS_A_LOGIN, clock)
        self.failures = Rate(FAILURES_A_DEVICE, clock)
        self.logged_refusals = Rate(LOGGED_REFUSALS_A_PERSON, clock)
        self.logged_failures = Rate(LOGGED_FAILURES_OF_STRANGERS, clock)

    def now(self, plus: timedelta = timedelta()) -> str:
        return stamp(self.clock() + plus)

    def login_time(self) -> str:
        """The time against which a login's expiry is checked."""
        return self.now()

    def joined(self, outer: "Transaction") -> "Service":
        """The same service, with every transaction a part of this one."""
        joined = copy(self)
        joined._outer = outer
        return joined

    def _open_the_day(self) -> None:
        """In a transaction of its own, with every table at rest."""
        with self.database.read() as conn:
            day = today(conn)
        if self.clock() >= day.ends:
            with self.database.write(whole_room=True) as conn:
                day, tx = today(conn), Transaction(self, conn)
                if self.clock() >= day.ends:
                    day = tx.open_day(room_settings(conn), day.date)
                    tx.finish()
        self.day_ends = day.ends

    @contextmanager
    def transaction(self, actor: Actor | None, right: Right, whole_room: bool = False) -> Iterator["Transaction"]:
        """A change and its entries, committed together or not at all. No actor means the machine's operator."""
        if self._outer:
            if actor:
                actor.need(right)
            yield self._outer
            return
        if self.day_ends is None or self.clock() >= self.day_ends:
            self._open_the_day()
        with self.database.write(whole_room) as conn:
            if actor:  # again under the room's lock, so that nothing slips past a revocation
                find_actor(conn, actor.digest, self.login_time()).need(right)
            transaction = Transaction(self, conn, actor.id if actor else None, actor.tablet if actor else None)
            yield transaction
            transaction.finish()


class Transaction:
    def __init__(self, service: Service, conn: Connection, by: int | None = None, device: int | None = None) -> None:
        self.service, self.conn, self.by, self.device = service, conn, by, device
        self._pending: list[log.Pending] = []

    def record(self, event: Event, at: AnyTable | None = None, round: int | None = None) -> None:
        """An entry that changes no table, though it may be filed under a round of one: by default, the open one."""
        self._pending.append(
            log.Pending(event, self.by, self.device, at.id if at else None, round or (at.number if at else None))
        )

    def advance(self, table: AnyTable, events: Sequence[Event]) -> AnyTable:
        """Apply one command's events to a table that this transaction has locked."""
        after = self.file(table, events)
        tables.save(self.conn, [after], self.service.now())
        return after

    def file(self, table: AnyTable, events: Sequence[Event]) -> AnyTable:
        """As `advance`, but it is for the caller to save the table."""
        after = advance(table, events)
        filing = self.by, self.device, table.id, table.number, after.version, after
        self._pending += [log.Pending(event, *filing) for event in events]
        return after

    def open_day(self, settings: RoomSettings, after: date | None) -> Day:
        day = day_at(settings, self.service.clock(), after)
        self.record(DayOpened(day, settings, tuple(tables.load_all(self.conn))))
        return day

    def refused(self, command: str, arguments: dict[str, object], refusal: Refusal, at: AnyTable | None = None) -> None:
        if self.service.logged_refusals.allows(self.by):
            self.record(CommandRefused(command, arguments, refusal.code, refusal.detail), at)
        else:
            self.service.noise.add(refusal.code)

    def finish(self) -> None:
        if self._pending:
            log.append(self.conn, self._pending, self.service.clock)
