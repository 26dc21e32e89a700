"""Keeping the wrong tries at each secret. `room.lock_outs` says what follows from them.

The clock may jump, so a try's time is never overwritten. While that time is in the future, the moment at which this
was first noticed stands in for it. A lock-out thus outlives a jump either way, and lasts no longer for it.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from math import ceil
from typing import Self

from sqlalchemy import Connection, select

from dealerassist.audit.entry import stamp
from dealerassist.common.messages import Message, say
from dealerassist.common.refusal import Refusal
from dealerassist.room import alarm_messages as says
from dealerassist.room import lock_outs
from dealerassist.room.events import LoginFailed
from dealerassist.room.lock_outs import Source, WrongTry
from dealerassist.room.roles import SECRET_NAMES, SecretKind
from dealerassist.service import alarms
from dealerassist.service.auth.actors import STAFF
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import log
from dealerassist.store.models import Attempt, Tablet, Tally, core

ATTEMPTS = core(Attempt)
_OF_REAL_STAFF = ATTEMPTS.c.staff_id > 0  # see `Target.unknown_badge`
_TABLETS = core(Tablet)
MAX_TRIES_KEPT = 1000  # at one secret
MAX_SOURCES_NAMED = 10  # in an alarm
MAX_ENTRIES_FOR_THE_TIME = 200


@dataclass(frozen=True, slots=True)
class Target:
    """The secret that is being tried."""

    staff_id: int
    secret: SecretKind

    @classmethod
    def unknown_badge(cls, badge_hash: bytes, secret: SecretKind) -> Self:
        """For a badge that nobody has, or that has no such secret. It is locked out as a real one is.

        Its tries are stored under a negative id, which no staff member has. What was typed may be a secret in the
        wrong box, so the id keeps only 12 bits of its hash.
        """
        return cls(-1 - int.from_bytes(badge_hash) % 2**12, secret)

    @property
    def is_unknown_badge(self) -> bool:
        return self.staff_id < 0


@dataclass(frozen=True, slots=True)
class ListedLockOut:
    secret: str
    until: str
    sources: list[str]


def _tries(conn: Connection, target: Target, now: datetime) -> list[WrongTry]:
    rows = conn.execute(select(ATTEMPTS).filter_by(**asdict(target)).order_by(ATTEMPTS.c.number))
    times = ((row, row.at if row.at <= stamp(now) else row.noticed or stamp(now)) for row in rows)
    return [
        WrongTry(
            row.number,
            Source(row.address, row.tablet, row.guesser),
            min(now, datetime.fromisoformat(at)),
            row.excused,
            row.lock_minutes,
        )
        for row, at in times
    ]


def notice_the_future(tx: Transaction) -> None:
    now = stamp(tx.service.clock_watch.cautious_now())
    tx.conn.execute(ATTEMPTS.update().where(ATTEMPTS.c.at > now, ATTEMPTS.c.noticed.is_(None)).values(noticed=now))


def _take_turn(tx: Transaction) -> None:
    """Lock one shared row, so that only one worker at a time changes the wrong tries."""
    tx.conn.execute(select(core(Tally).c.id).with_for_update())


def require_not_locked_out(service: Service, target: Target, source: Source) -> None:
    now = service.clock_watch.cautious_now()
    with service.database.read() as conn:
        lock_out = lock_outs.in_force(_tries(conn, target, now), now)
        if not (lock_out and lock_out.holds_at(source)):
            return
        ahead = select(ATTEMPTS.c.number).filter_by(**asdict(target), noticed=None).where(ATTEMPTS.c.at > stamp(now))
        unnoticed = conn.execute(ahead).first()
    if unnoticed:
        with service.transaction(None, "signed-in") as tx:
            _take_turn(tx)
            notice_the_future(tx)
    service.failures.allows(str(source))
    left = lock_outs.length_in_words(ceil((lock_out.until - now) / timedelta(minutes=1)))
    raise Refusal(
        "locked-out",
        say("After too many wrong tries, that badge is locked here for {time}. An admin can lift it.", time=left),
    )


def note_wrong(service: Service, target: Target, source: Source, how: str) -> bool:
    """Returns whether the try got a log entry of its own."""
    with service.database.read() as conn:  # if the clock has just fallen back, the log still has the true time
        logged = max(entry.at for entry in log.latest(conn, MAX_ENTRIES_FOR_THE_TIME))
    with service.transaction(None, "signed-in") as tx:
        _take_turn(tx)
        now = service.clock_watch.cautious_now()
        earlier = _tries(tx.conn, target, now)
        number = earlier[-1].number + 1 if earlier else 1
        minutes = lock_outs.minutes_for_next(earlier)
        row = {"number": number, "at": max(stamp(now), logged), "excused": False, "lock_minutes": minutes}
        tx.conn.execute(ATTEMPTS.insert(), asdict(target) | asdict(source) | row | {"noticed": None})
        tx.conn.execute(
            ATTEMPTS.delete().filter_by(**asdict(target)).where(ATTEMPTS.c.number <= number - MAX_TRIES_KEPT)
        )
        notice_the_future(tx)
        if target.is_unknown_badge:
            return False
        tx.device = source.tablet
        has_an_entry = bool(source.tablet or service.logged_failures.allows(None))
        if has_an_entry:
            locked = bool(minutes or lock_outs.in_force(earlier, now))
            tx.record(LoginFailed(target.staff_id, how, source, locked))
        if minutes and (before := lock_outs.lock_outs_so_far(earlier)):
            sources = [*(each.source for each in earlier if not each.excused), source]
            _raise_alarm(tx, target, sources, before + 1, minutes)
    return has_an_entry


def _raise_alarm(tx: Transaction, target: Target, sources: Iterable[Source], times: int, minutes: int) -> None:
    why = (
        says.GUESSING[target.secret](name=_name_of(tx.conn, target.staff_id)),
        says.LOCKED_OUT(times=times, minutes=minutes, sources=_described(tx.conn, sources)[:MAX_SOURCES_NAMED]),
    )
    alarms.raise_alarm(tx, "lock-out", why, f"{target.secret}/{target.staff_id}")


def _name_of(conn: Connection, staff: int) -> str:
    return str(conn.scalar(select(STAFF.c.name).filter_by(id=staff)))


def _described(conn: Connection, sources: Iterable[Source]) -> list[Message | str]:
    """Those with the most tries come first."""

    def described(source: Source) -> Message | str:
        tablet = source.tablet and conn.scalar(select(_TABLETS.c.name).filter_by(id=source.tablet))
        device = says.A_TABLET(name=tablet) if tablet else source.address
        login = says.A_LOGIN(name=_name_of(conn, source.guesser)) if source.guesser else None
        return says.UNDER_A_LOGIN(device=device, login=login) if device and login else device or login or ""

    return [described(source) for source, _ in Counter(sources).most_common()]


def note_right(service: Service, target: Target, source: Source) -> None:
    now = service.clock_watch.cautious_now()
    with service.database.read() as conn:
        slips = [each.number for each in lock_outs.slips(_tries(conn, target, now), source, now)]
    if slips:
        with service.transaction(None, "signed-in") as tx:
            _take_turn(tx)
            excused = ATTEMPTS.update().filter_by(**asdict(target)).where(ATTEMPTS.c.number.in_(slips))
            tx.conn.execute(excused.values(excused=True))


def lock_outs_of(service: Service, conn: Connection, staff: int) -> list[ListedLockOut]:
    now = service.clock_watch.cautious_now()
    found = {secret: lock_outs.in_force(_tries(conn, Target(staff, secret), now), now) for secret in SECRET_NAMES}
    return [
        ListedLockOut(secret, stamp(each.until), [*map(str, _described(conn, each.sources))])
        for secret, each in found.items()
        if each
    ]


def locked_out(service: Service, conn: Connection) -> dict[int, list[ListedLockOut]]:
    """The lock-outs of each staff member who has one."""
    lately = select(ATTEMPTS.c.staff_id).where(_OF_REAL_STAFF, ATTEMPTS.c.lock_minutes > 0).distinct()
    return {staff: found for staff in conn.scalars(lately).all() if (found := lock_outs_of(service, conn, staff))}


def forget(tx: Transaction, staff: int) -> bool:
    """Whether there was anything to forget."""
    _take_turn(tx)
    return bool(tx.conn.execute(ATTEMPTS.delete().filter_by(staff_id=staff)).rowcount)
