"""A sample room with a long log, of gaming days that are each dealt afresh, and sealed as a server would.

`python -m benchmarks.rooms 200000` prints its folder, which serves as a data folder.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from typing import Any

from argon2 import PasswordHasher
from sqlalchemy import event

from benchmarks import gaming_day
from dealerassist.demo import sample
from dealerassist.service import checkpoints, old_days
from dealerassist.service.transaction import Service
from dealerassist.store import log, schema, sealing, search
from dealerassist.store.database import Database

KEPT = Path(os.environ.get("BENCH_ROOMS", "build/rooms"))
LARGE = int(os.environ.get("BENCH_ENTRIES", "200000"))
SMALL = LARGE // 10
ROUNDS_A_DAY = 336
START = datetime(2024, 1, 2, 20, tzinfo=UTC)


def room(entries: int) -> Path:
    """The folder of a room of whole days, with at least this many entries. It is kept, so change only a `copy_of` it.

    The days are seeded, so a larger room starts with the same play as a smaller one.
    """
    folder = KEPT.absolute() / f"{entries}-entries-{schema.our_revision()}"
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


def _build(database: Database, entries: int) -> None:
    @event.listens_for(database.engine, "connect")
    def hurry(connection: Any, record: Any) -> None:
        connection.execute("PRAGMA synchronous=OFF")
        connection.execute("PRAGMA cache_size=-200000")

    clock = gaming_day.Clock(START)
    service = Service(database, clock, PasswordHasher(time_cost=1, memory_cost=1024))  # its secrets are public
    sample.create(service)
    gaming_day.hire_dealers(service)
    luck = Random(1)
    day = 0
    while _size(database) < entries:
        clock.moment = max(clock.moment, START + timedelta(days=day))
        day += 1
        gaming_day.play(service, clock, day, ROUNDS_A_DAY, luck)
        checkpoints.sign(service)
    search.catch_up(database)
    while sealing.seal_a_block(database, old_days.DAYS_LEFT_BY_THE_SERVER):
        pass
    database.give_back_free_space()


def _size(database: Database) -> int:
    with database.read() as conn:
        return log.head(conn).size


if __name__ == "__main__":
    print(room(int(sys.argv[1])))
