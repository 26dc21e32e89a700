"""Keeping the gaming day in step with the clock, even one that is wrong for a while.

A clock that is ahead cannot be told from a room that was shut, so a day opens whenever the clock says. If the clock
then comes back to the time that it skipped, the days that it opened were false, and their play is refiled. A clock
that goes back to a time which the log already covers is not believed, and the open day stays open.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from sqlalchemy import Connection, select

from dealerassist.audit.entry import Entry, stamp
from dealerassist.common.refusal import Refusal
from dealerassist.room import alarm_messages as says
from dealerassist.room.days import CLOCK_TOLERANCE, Day, day_at
from dealerassist.room.proof_events import DaysRefiled
from dealerassist.room.refiling import refile, true_times
from dealerassist.service import alarms
from dealerassist.service.auth.actors import LOGINS
from dealerassist.store import entry_times, log, partial_room, search
from dealerassist.store.models import TabletSecret, core
from dealerassist.store.projections import DAY, DAYS, room_settings, today

if TYPE_CHECKING:  # the service keeps the day before each transaction, so this module cannot import it
    from dealerassist.service.transaction import Transaction

LONG_SILENCE = timedelta(days=7)  # after this, someone is asked whether the room really was shut
MAX_FALSE_DAYS = 400  # that are refiled unasked
_SAME_JUMP = timedelta(hours=1)  # how nearly one jump must match another, to be taken as undoing it
_IN_FLIGHT = 500  # entries before a day's opening that may already bear the wrong clock's time


@dataclass(frozen=True, slots=True)
class _Opened:
    day: Day
    first: int
    opened: int
    began: datetime  # the time of its first entry


def are_in_order(conn: Connection, clock: Callable[[], datetime]) -> bool:
    last_entry = entry_times.of_head(conn)
    now = clock()  # read second, or an entry could be made between the two
    return last_entry <= now + CLOCK_TOLERANCE and now < today(conn).ends and not _days_ahead(conn, now, 1)


def put_in_order(tx: Transaction, jump: timedelta) -> Day:
    """Refile, open a day and raise the alarm, as need be. The caller holds the whole room."""
    conn = tx.conn
    now = tx.service.clock()
    day = today(conn)
    last_entry = entry_times.of_head(conn)
    if partial_room.first(conn):  # refiling reads old days, and tables must not wait for a restore to bring them
        ahead, since = _days_ahead(conn, now, 1), None
    else:
        ahead = _days_ahead(conn, now, MAX_FALSE_DAYS)
        since = _first_false_entry(conn, ahead, now) if ahead else _refiled_by_a_wrong_clock(conn, day, now)
    if since is not None:
        false_date = day.date
        day = _refile(tx, since, now)
        why = [says.REFILED(day=str(false_date), now=_in_room(conn, now))]
        alarms.raise_alarm(tx, "clock", why, subject="refiled")
    elif ahead:
        why = [says.clock_jumped(jump)] if jump else []
        why.append(says.BEHIND_THE_DAY(day=str(day.date), now=_in_room(conn, now)))
        alarms.raise_alarm(tx, "clock", why, subject="behind-the-day")
    elif jump or last_entry > now + CLOCK_TOLERANCE:
        why = [says.clock_jumped(jump or now - last_entry), says.CHECK_THE_CLOCKS(now=_in_room(conn, now))]
        alarms.raise_alarm(tx, "clock", why)
    elif now - last_entry > LONG_SILENCE:
        alarms.raise_alarm(tx, "clock", [says.LONG_SILENCE(since=_in_room(conn, last_entry), now=_in_room(conn, now))])
    return tx.open_day(room_settings(conn), day.date) if now >= day.ends else day


def refile_by_the_clock(tx: Transaction, undo: bool = False) -> Day:
    """The operator says that the clock is right, so every day that is ahead of it is false.

    With `undo` they say that the last refiling was by a wrong clock, so that the times which it disowned were true.
    """
    now = tx.service.clock()
    if undo:
        latest = _latest_refiling(tx.conn, 0)
        if latest is None or now < latest[1].clock_was:
            raise Refusal("no-change", "No refiling has disowned times that the clock has reached since.")
        return _refile(tx, latest[1].since, now)
    ahead = _days_ahead(tx.conn, now, None)
    if not ahead:
        raise Refusal("no-change", f"Gaming day {today(tx.conn).date} is open, and is not ahead of the clock.")
    return _refile(tx, ahead[0].first, now)


def _newest_days(conn: Connection, limit: int | None, before: int | None = None) -> list[_Opened]:
    query = select(DAYS).order_by(DAYS.c.date.desc()).limit(limit)
    rows = conn.execute(query if before is None else query.where(DAYS.c.seq < before)).all()
    return [_Opened(DAY.validate_json(r.day), r.seq, r.opened, entry_times.of_entry(conn, r.seq)) for r in rows]


def _days_ahead(conn: Connection, now: datetime, limit: int | None) -> list[_Opened]:
    """The latest days, oldest first, if the clock says that they have not begun."""
    ends = day_at(room_settings(conn), now).ends

    def is_ahead(each: _Opened) -> bool:
        return each.began > now + CLOCK_TOLERANCE and each.day.ends > ends

    if not is_ahead(_newest_days(conn, 1)[0]):
        return []
    return [*filter(is_ahead, reversed(_newest_days(conn, limit)))]


def _time_before(conn: Connection, seq: int, day: _Opened) -> datetime:
    """When this day, which the entry at `seq` ended, was last being played."""
    lately = entry_times.stamped(conn, max(day.first, seq - _IN_FLIGHT), seq)
    return [day.began, *(each.at for each in lately if each.at < day.day.ends + CLOCK_TOLERANCE)][-1]


def _first_false_entry(conn: Connection, ahead: list[_Opened], now: datetime) -> int | None:
    """The earliest place where the clock skipped ahead, if there has been time since for all the play after it."""
    found = None
    played_since = timedelta()
    for false_day in reversed(ahead):
        for day_before in _newest_days(conn, 1, before=false_day.first):
            last_played = _time_before(conn, false_day.first, day_before)
            if last_played + played_since <= now + CLOCK_TOLERANCE:
                found = false_day.first
            played_since += max(last_played - day_before.began, timedelta())
    return found


def _latest_refiling(conn: Connection, start: int) -> tuple[Entry, DaysRefiled] | None:
    for entry in search.find(conn, [[f"k{DaysRefiled.type}"]], start, log.head(conn).size, 1):
        refiled = entry.event
        assert isinstance(refiled, DaysRefiled)
        return entry, refiled
    return None


def _refiled_by_a_wrong_clock(conn: Connection, day: Day, now: datetime) -> int | None:
    """Where a recent refiling began, if it now seems that it was the clock's step back that was wrong.

    That can happen just after the room has been shut. The clock then jumps past the times that it disowned: by as much
    as it went back if the server kept running, and by more if it did not. In that case the room could also have been
    shut again, so the disowned times are believed only if they cover a fair share of the play in question.
    """
    latest = _latest_refiling(conn, _newest_days(conn, 2)[-1].first) if now >= day.ends else None
    if latest is None or now < latest[1].clock_was:
        return None
    entry, refiled = latest
    size = log.head(conn).size
    stamps = (each.at for each in entry_times.stamped(conn, entry.seq, size))
    last_played = max((at for at in stamps if at < day.ends), default=entry.time)
    back = refiled.clock_was - entry.time
    ahead = now - last_played
    jumps_match = abs(ahead - back) <= min(back / 4, _SAME_JUMP)
    skipped_over = last_played + CLOCK_TOLERANCE < refiled.clock_was and ahead > 2 * CLOCK_TOLERANCE
    fair_share = 3 * (entry.seq - refiled.since) >= size - entry.seq
    return refiled.since if jumps_match or (skipped_over and fair_share) else None


def _refile(tx: Transaction, since: int, now: datetime) -> Day:
    """Returns the day that the last entry is now filed under."""
    conn = tx.conn
    size = log.head(tx.conn).size
    settings = room_settings(conn)
    entries = true_times(lambda: entry_times.stamped(conn, since, size), now)
    if earlier := _newest_days(conn, 1, before=since):
        filing = refile(settings, entries, earlier[0].day, earlier[0].opened, _time_before(conn, since, earlier[0]))
    else:  # the room was made by a wrong clock
        filing = refile(settings, entries, day=None, opened=since, start=None)
    tx.record(DaysRefiled(since, filing.latest_stamp, filing.days, filing.stretches))
    _bring_back_expiries(conn, now)
    return filing.last_day


def _bring_back_expiries(conn: Connection, now: datetime) -> None:
    """A login or a code that was issued by a clock a year fast would otherwise last a year too long."""
    for login in conn.execute(select(LOGINS).where(LOGINS.c.started > stamp(now + CLOCK_TOLERANCE))).all():
        lasts = datetime.fromisoformat(login.expires) - datetime.fromisoformat(login.started)
        conn.execute(LOGINS.update().filter_by(id=login.id).values(started=stamp(now), expires=stamp(now + lasts)))
    codes = core(TabletSecret)
    latest = stamp(now + timedelta(days=1))
    conn.execute(codes.update().where(codes.c.code_expires > latest).values(code_expires=latest))


def _in_room(conn: Connection, moment: datetime) -> str:
    return f"{moment.astimezone(room_settings(conn).zone):%Y-%m-%d %H:%M}"


def ended_long_ago(conn: Connection, days: int) -> str:
    """A time after which this many whole gaming days have been played, or "" if there is none.

    A jump of the clock opens one day however far it goes, so it cannot make recent things look old by this measure.
    """
    day = conn.scalar(select(DAYS.c.day).order_by(DAYS.c.date.desc()).offset(days + 1).limit(1))
    return stamp(DAY.validate_json(day).ends) if day else ""
