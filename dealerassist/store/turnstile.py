"""Making the workers' batches of taps take turns at SQLite's write lock.

A busy worker would otherwise take that lock again as soon as it let go, and the others would stand idle. So whoever is
next holds a second lock, the turnstile, while they wait. It only sets the order: the write lock keeps writers apart.
"""

import fcntl
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from dealerassist.store.database import Database

FILE = "turnstile.lock"
MAX_WAIT_SECONDS = 0.05  # so that a worker which is frozen there holds up no other for long
_TRY_EVERY_SECONDS = 0.0005


@contextmanager
def next_in_line(database: Database) -> Iterator[Callable[[], None]]:
    """Begin a write inside this. Then call what it gives, to let the next worker queue."""
    if not database.is_sqlite:
        yield lambda: None
        return
    give_up = time.monotonic() + MAX_WAIT_SECONDS
    with (database.folder / FILE).open("ab", buffering=0) as turnstile:
        while time.monotonic() < give_up:
            with suppress(BlockingIOError):
                fcntl.flock(turnstile, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            time.sleep(_TRY_EVERY_SECONDS)
        yield turnstile.close
