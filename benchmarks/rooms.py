"""A room with a long log, made quickly. One gaming day is played through the real service, and then repeated.

`python -m benchmarks.rooms 200000` prints its folder, which serves as a data folder.
"""

import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from itertools import count, groupby
from pathlib import Path
from typing import Any

import orjson
from argon2 import PasswordHasher
from sqlalchemy import event

from dealerassist.audit.entry import Entry
from dealerassist.demo import sample
from dealerassist.demo.simulation import Sender, simulate
from dealerassist.service import checkpoints, staff
from dealerassist.service.auth import logins
from dealerassist.service.transaction import Service
from dealerassist.store import log, schema, search, table_state, trays
from dealerassist.store.database import Database
from dealerassist.table.any_table import advance
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.chips.events import ChipsEvent
from dealerassist.table.closing import RoundClosed
from dealerassist.table.commands import Leave
from dealerassist.table.event import Event, read_event
from dealerassist.table.events import Undone
from dealerassist.table.floor_commands import SwapBox
from dealerassist.table.floor_events import Counted

KEPT = Path("build/rooms")
ROUNDS_A_DAY = 336
START = datetime(2024, 1, 2, 20, tzinfo=UTC)
_DATE = re.compile(rb'(?<=")\d{4}-\d\d-\d\d(?=T\d\d:)')


def room(entries: int) -> Path:
    """The folder of a sample room with at least this many entries. It is kept, so change only a `copy_of` it."""
    folder = KEPT.absolute() / f"{entries}-{schema.our_revision()}"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as aside:
            made = Path(aside) / "room"
            made.mkdir(mode=0o700)
            with closing(Database(made)) as database:
                _build(database, entries)
            made.rename(folder)
    return folder


@contextmanager
def copy_of(entries: int) -> Iterator[Path]:
    source = room(entries)
    with tempfile.TemporaryDirectory(dir=source.parent) as aside:
        yield shutil.copytree(source, Path(aside) / "room")


class _Clock:
    def __init__(self) -> None:
        self.moment = START

    def __call__(self) -> datetime:
        self.moment += timedelta(seconds=0.4)
        return self.moment


class _Tap:
    """The entries of one command on the first day."""

    def __init__(self, entries: list[Entry]) -> None:
        self.first, self.time = entries[0], entries[0].time
        self._events = [(entry.event, orjson.dumps(entry.event.write()[1])) for entry in entries]
        self._varies = any(_DATE.search(data) or isinstance(each, Undone | ChipsEvent) for each, data in self._events)
        self.closes = any(isinstance(each, RoundClosed) for each, _ in self._events)

    def events(self, later: timedelta, versions: int, rounds: int) -> list[Event]:
        """As they would be some days later, at a table that is this many versions and rounds on."""
        if not (self._varies or self.closes):
            return [each for each, _ in self._events]
        moved = []
        for each, written in self._events:
            data = orjson.loads(
                _DATE.sub(lambda day: str(date.fromisoformat(day[0].decode()) + later).encode(), written)
            )
            if isinstance(each, Undone):
                data["version"] += versions
            elif isinstance(each, ChipsEvent):
                data["round"] += rounds
            elif isinstance(each, RoundClosed) and each.box:
                data["box"] += versions
            moved.append(read_event(each.type, data))
        return moved


def _build(database: Database, entries: int) -> None:
    @event.listens_for(database.engine, "connect")
    def hurry(connection: Any, record: Any) -> None:
        connection.execute("PRAGMA synchronous=OFF")
        connection.execute("PRAGMA cache_size=-200000")

    clock = _Clock()
    service = Service(database, clock, PasswordHasher(time_cost=1, memory_cost=1024))  # its secrets are public
    sample.create(service)
    taps = _first_day(service)
    for days in count(1):
        with database.read() as conn:
            if log.head(conn).size >= entries:
                break
        clock.moment = START + timedelta(days)
        clock.moment = _repeat(service, taps, timedelta(days), entries)
        checkpoints.sign(service)
    search.catch_up(database, batch=5000)


def _first_day(service: Service) -> list[_Tap]:
    """It starts with new drop boxes and ends with empty seats, so that it can follow itself."""
    with service.database.read() as conn:
        start = log.head(conn).size
        people = [staff.by_badge(conn, person.badge).id for person in (sample.STAFF[2], sample.ROBOTS[0])]
    floor, dealer = (logins.issue_token(service, None, person, "benchmark", 1).actor for person in people)
    second = {"badge": sample.STAFF[3].badge, "pin": sample.STAFF[3].secrets.pin}
    for table in sample.TABLES:
        Sender(service, floor, table).send(SwapBox(f"{table}-B", 500_000), supervisor=second)
    simulate(service, ROUNDS_A_DAY, seed=1, among=[*sample.TABLES])
    for table in sample.TABLES:
        sender = Sender(service, dealer, table)
        for seat in sender.take().play.seats:
            sender.send(Leave(seat))
    for actor in (floor, dealer):
        logins.sign_out(service, actor)
    with service.database.read() as conn:
        played = [entry for entry in log.entries(conn, start) if entry.version is not None]
    return [_Tap([*tap]) for _, tap in groupby(played, lambda entry: (entry.table, entry.version))]


def _repeat(service: Service, taps: list[_Tap], later: timedelta, enough: int) -> datetime:
    """One day in one transaction. Each round's entries are appended together, at the time that it closed."""
    with service.transaction(None, "signed-in") as tx:
        size = log.head(tx.conn).size
        pending: list[log.Pending] = []
        known: dict[str | None, BankedTable] = {table.id: table for table in table_state.load_all(tx.conn)}
        for tap in taps:
            first = tap.first
            before = known[first.table]
            events = tap.events(later, before.version + 1 - (first.version or 0), before.number - (first.round or 0))
            if isinstance(count := events[0], Counted):  # which comes before any of its day's chips
                events = [replace(count, before=trays.of_table(tx.conn, before.id))]
            after = known[before.id] = advance(before, events)
            pending += [
                log.Pending(
                    event,
                    by=first.by,
                    device=first.device,
                    table=before.id,
                    round=before.number,
                    version=after.version,
                    after=after,
                )
                for event in events
            ]
            if tap.closes or tap is taps[-1]:
                log.append(tx.conn, pending, lambda: tap.time + later)  # noqa: B023
                size += len(pending)
                pending = []
                if size >= enough:
                    break
        table_state.save(tx.conn, known.values(), service.now())
    return tap.time + later


if __name__ == "__main__":
    print(room(int(sys.argv[1])))
