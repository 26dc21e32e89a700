"""One limit on all of a request's waits for the database, which could otherwise add up."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

MIN_WAIT_SECONDS = 0.5  # so that a request which is late for another reason still gets a healthy database's answer
_deadline = ContextVar("deadline", default=float("inf"))


@contextmanager
def within(seconds: float) -> Iterator[None]:
    token = _deadline.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _deadline.reset(token)


def for_a_wait_of(seconds: float) -> float:
    """The monotonic time at which to give up a wait that starts now."""
    now = time.monotonic()
    return min(now + seconds, max(_deadline.get(), now + MIN_WAIT_SECONDS))
