"""Barring patrons, and asking who is barred.

A bar is kept on the id that it was set on, and holds for every id that is linked to that one. So when a link is undone,
each id keeps only its own bars.
"""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from sqlalchemy import Connection, Select, exists, select

from dealerassist.audit.entry import stamp
from dealerassist.common.refusal import Refusal
from dealerassist.room import naming
from dealerassist.room.bar_kinds import KIND_NAMES, BarKind, bar_in_words
from dealerassist.room.events import PatronBarred
from dealerassist.room.settings import RoomSettings
from dealerassist.service import patrons
from dealerassist.service.auth.actors import Actor
from dealerassist.service.patrons import PATRONS
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import bar_rows
from dealerassist.store.bar_rows import BARS
from dealerassist.store.projections import room_settings

MAX_REASON = 200
LAST_YEAR = 2999


@dataclass(frozen=True, slots=True)
class Bar:
    entry: int  # that set it, which has its reason
    patron: int
    kind: BarKind
    since: str
    until: date | None  # its last gaming day

    def __str__(self) -> str:
        return bar_in_words(self.kind, self.until)


def outlasts(until: date | None, other: date | None) -> bool:
    return (until or date.max) > (other or date.max)


def time_now(service: Service) -> datetime:
    """As the tables have it: a clock that has jumped forward ends no bar."""
    return service.clock_watch.cautious_now()


def _found(conn: Connection, query: Select[Any]) -> list[Bar]:
    rows = conn.execute(query.order_by(BARS.c.seq))
    return [
        Bar(row.seq, row.patron_id, row.kind, row.since, row.until and date.fromisoformat(row.until)) for row in rows
    ]


def _in_force(now: datetime) -> Select[Any]:
    return select(BARS).where(bar_rows.in_force(stamp(now)))


def of_person(conn: Connection, patron: int, now: datetime) -> list[Bar]:
    """Those in force, on any of their ids."""
    return _found(conn, _in_force(now).where(BARS.c.patron_id.in_(patrons.ids_of(conn, patron))))


def on_id(tx: Transaction, patron: int, kind: BarKind) -> Bar | None:
    """The one in force that was set on this very id."""
    found = _found(tx.conn, _in_force(time_now(tx.service)).filter_by(patron_id=patron, kind=kind))
    return found[0] if found else None


def page(conn: Connection, now: datetime, after: int = 0, limit: int | None = None, words: str = "") -> list[Bar]:
    """Those in force, oldest first, from after an entry. `words` are a name, a card or a guest's number."""
    query = _in_force(now).where(BARS.c.seq > after).limit(limit)
    return _found(conn, query.where(BARS.c.patron_id.in_(patrons.ids_of_matching(words))) if words else query)


def barred_among(conn: Connection, ids: Collection[int], now: datetime) -> set[int]:
    return set(conn.scalars(select(PATRONS.c.id).where(PATRONS.c.id.in_(ids), bar_rows.is_barred(stamp(now)))))


def was_barred(conn: Connection, patron: int, moment: datetime) -> bool:
    """By the links that stand today."""
    at = stamp(moment)
    not_over = (column.is_(None) | (column > at) for column in (BARS.c.ends, BARS.c.lifted))
    theirs = BARS.c.patron_id.in_(patrons.ids_of(conn, patron))
    return bool(conn.scalar(select(exists().where(theirs, BARS.c.since <= at, *not_over))))


def end_of(room: RoomSettings, until: date) -> datetime:
    """When that gaming day ends."""
    if until.year > LAST_YEAR:
        raise Refusal("bad-request", f"{until} is too far off. For a bar with no end, give no last day.", field="until")
    return room.at(datetime.combine(until + timedelta(days=1), time.fromisoformat(room.day_starts)))


def checked_reason(typed: str) -> str:
    tidy = " ".join(typed.split())
    if not 1 <= len(tidy) <= MAX_REASON or not naming.is_plain(tidy):
        raise Refusal("bad-request", f"A reason is 1 to {MAX_REASON} characters of plain text.", field="reason")
    return tidy


def may_end_early(actor: Actor | None, kind: BarKind) -> bool:
    """A self-exclusion is there for the day that the patron asks the floor to lift it, so the floor cannot."""
    return actor is None or actor.may("bar" if kind == "room" else "exclusions")


def _require_may_end_early(actor: Actor | None, kind: BarKind) -> None:
    if not may_end_early(actor, kind):
        raise Refusal("forbidden", f"Only compliance may lift or shorten {KIND_NAMES[kind]}.")


def set_bar(tx: Transaction, actor: Actor | None, patron: int, kind: BarKind, until: date | None, reason: str) -> None:
    """It takes the place of any of the same kind on the same id."""
    now = time_now(tx.service)
    ends = end_of(room_settings(tx.conn), until) if until else None
    if ends and ends <= now:
        raise Refusal("bad-request", f"The gaming day {until} is over, so that bar would never hold.", field="until")
    if standing := on_id(tx, patron, kind):
        if standing.until == until:
            raise Refusal("no-change", f"That patron is already barred: {standing}.")
        if outlasts(standing.until, until):
            _require_may_end_early(actor, kind)
    tx.record(PatronBarred(patron, True, checked_reason(reason), kind=kind, until=until, ends=ends))


def lift(tx: Transaction, actor: Actor | None, patron: int, kind: BarKind, reason: str) -> None:
    """Every bar of this kind, on any of the person's ids."""
    standing = of_person(tx.conn, patron, time_now(tx.service))
    if not standing:
        raise Refusal("no-change", "That patron is not barred.")
    lifted = [bar for bar in standing if bar.kind == kind]
    if not lifted:
        raise Refusal("no-change", f"That patron is not under {KIND_NAMES[kind]}. What stands is {listed(standing)}.")
    _require_may_end_early(actor, kind)
    for bar in lifted:
        tx.record(PatronBarred(bar.patron, False, checked_reason(reason), kind=kind))


def copies(conn: Connection, guest: int, holder: int, now: datetime) -> list[Bar]:
    """Format 1 copied a guest's bar to the holder as the two were linked."""
    return _found(conn, _in_force(now).filter_by(patron_id=holder, other_id=guest))


def lift_copies(tx: Transaction, guest: int, holder: int) -> None:
    """For a link that is being undone, after which the holder should not keep them."""
    for bar in copies(tx.conn, guest, holder, time_now(tx.service)):
        tx.record(PatronBarred(holder, False, f"It came from Guest {guest}, whose link is undone.", kind=bar.kind))


def kinds_of(bars: Collection[Bar]) -> tuple[BarKind, ...]:
    return tuple(dict.fromkeys(bar.kind for bar in bars))


def exclusions_among(bars: Collection[Bar]) -> list[Bar]:
    """Those that are compliance's to end."""
    return [bar for bar in bars if bar.kind != "room"]


def listed(bars: Collection[Bar]) -> str:
    return "; ".join(dict.fromkeys(map(str, bars)))
