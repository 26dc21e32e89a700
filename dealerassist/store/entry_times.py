"""The times of entries. They nearly always rise, but a wrong clock may have left any."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from sqlalchemy import Connection, select

from dealerassist.room.days import CLOCK_TOLERANCE
from dealerassist.room.events import DayOpened
from dealerassist.room.refiling import Stamped
from dealerassist.store import log, log_lines
from dealerassist.store.log import HEAD
from dealerassist.store.projections import DAY, DAYS

_AT_AND_TYPE = re.compile(rb'"at":"([^"]+)","type":"([^"]+)"')
_LONGEST_DAY = timedelta(hours=50)  # as when the room's time zone is changed


def _stamped(seq: int, line: bytes) -> Stamped:
    found = _AT_AND_TYPE.search(line)
    assert found
    return Stamped(seq, datetime.fromisoformat(found[1].decode()), found[2].decode() == DayOpened.type)


def of_entry(conn: Connection, seq: int) -> datetime:
    return _stamped(seq, log_lines.one(conn, seq)).at


def of_head(conn: Connection) -> datetime:
    return datetime.fromisoformat(conn.execute(select(HEAD.c.at)).scalar_one())


def stamped(conn: Connection, first: int, stop: int) -> Iterator[Stamped]:
    return (_stamped(seq, line) for seq, line in log_lines.between(conn, first, stop))


def first_at(conn: Connection, moment: datetime) -> int:
    """The first entry at or after a time, by binary search in its gaming day. Times outside that day are ignored."""
    nearby = select(DAYS).where(DAYS.c.date >= str((moment - _LONGEST_DAY - timedelta(days=1)).date()))
    rows = conn.execute(nearby.order_by(DAYS.c.date).limit(8)).all()
    firsts = [*(row.seq for row in rows), log.head(conn).size]
    for row, stop in zip(rows, firsts[1:], strict=True):
        if moment < (ends := DAY.validate_json(row.day).ends):
            return _halve(conn, moment, row.seq, stop, ends - _LONGEST_DAY, ends + CLOCK_TOLERANCE)
    return firsts[-1]


def _halve(conn: Connection, moment: datetime, low: int, high: int, earliest: datetime, latest: datetime) -> int:
    while low < high:
        middle = (low + high) // 2
        seq = middle
        at = of_entry(conn, middle)
        if not earliest <= at <= latest:  # a wrong clock stamped it, so go by the next entry with a believable time
            believable = (each for each in stamped(conn, middle, high) if earliest <= each.at <= latest)
            seq, at = next(((each.seq, each.at) for each in believable), (middle, moment))
        if at < moment:
            low = seq + 1
        else:
            high = middle
    return low
