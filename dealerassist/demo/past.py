"""What both sample rooms' histories are made with: a clock that starts in the past, staff, and a true count."""

from datetime import UTC, datetime, timedelta

from argon2 import PasswordHasher
from sqlalchemy import select

from dealerassist.demo import sample
from dealerassist.service import checkpoints, counts, staff
from dealerassist.service.auth import logins
from dealerassist.service.auth.actors import Actor
from dealerassist.service.transaction import Service
from dealerassist.store import buy_ins, drops, search
from dealerassist.store.boxes import BOXES
from dealerassist.store.database import Database

SECOND_SIGNATURE = {"supervisor": {"badge": sample.STAFF[3].badge, "pin": sample.STAFF[3].secrets.pin}}
_COUNTERS = ("Sample Counter A", "Sample Counter B")


class Clock:
    """Runs from a moment in the past, a little at each reading, and never past now."""

    def __init__(self, hours: float) -> None:
        self._end = datetime.now(UTC)
        self.go_back(hours=hours)

    def go_back(self, **by: float) -> None:
        """From now, and not from where the clock stands."""
        self._moment = self._end - timedelta(**by)

    def __call__(self) -> datetime:
        self._moment = min(self._end, self._moment + timedelta(seconds=0.4))
        return self._moment


def service_on(database: Database, clock: Clock) -> Service:
    return Service(database, clock, PasswordHasher(time_cost=1, memory_cost=1024))  # its secrets are public


def floor_and_dealer(service: Service) -> tuple[Actor, Actor]:
    with service.database.read() as conn:
        people = [staff.by_badge(conn, person.badge) for person in (sample.STAFF[2], sample.ROBOTS[0])]
    floor, dealer = (sample.own_token(service, person.id, "sample history", 3).actor for person in people)
    return floor, dealer


def true_counts(service: Service) -> list[counts.Count]:
    """Of every box that has come off, by table, with just what the log says is in it."""
    box = BOXES.c.table_id, BOXES.c.placed
    with service.database.read() as conn:
        off = conn.execute(select(*box).where(BOXES.c.removed.is_not(None)).order_by(*box)).all()
        return [counts.Count(*use, drops.in_box(conn, *use) + buy_ins.in_box(conn, *use), _COUNTERS) for use in off]


def finish(service: Service, *signed_in: Actor) -> None:
    for actor in signed_in:
        logins.sign_out(service, actor)
    search.catch_up(service.database)
    checkpoints.sign(service)
