"""A circuit breaker: once the database has stalled, one request tests it and the others are refused at once.

Otherwise every thread would wait out its own time limit, and requests would queue behind them without end.
"""

import threading
import time
from collections.abc import Callable

from sqlalchemy import exc

GRACE_SECONDS = 0.5  # how long a test may take before those who wait for its result are refused
_LOCK_NOT_AVAILABLE = "55P03"


class Busy(Exception):
    """The turn to use the database did not come in time."""

    def __str__(self) -> str:
        return "the database is busy"


def is_stall(error: BaseException) -> bool:
    """Whether a wait for the database timed out, or its connection was lost. Any other error means that it answered."""
    if isinstance(error, exc.DBAPIError):
        return error.connection_invalidated or getattr(error.orig, "sqlstate", None) == _LOCK_NOT_AVAILABLE
    return isinstance(error, Busy | exc.TimeoutError)


class Breaker:
    def __init__(self, test: Callable[[], None]) -> None:
        self._test = test
        self._tripped = False
        self._testing = threading.Lock()
        self._test_started = 0.0

    def trip(self) -> None:
        self._tripped = True

    def check(self) -> None:
        """Returns if the breaker is not tripped, or its test now passes."""
        if not self._tripped:
            return
        if not self._testing.acquire(blocking=False):
            grace_left = self._test_started + GRACE_SECONDS - time.monotonic()
            if not self._testing.acquire(timeout=max(0, grace_left)):
                raise Busy
        try:
            if self._tripped:
                self._test_started = time.monotonic()
                self._test()
                self._tripped = False
        finally:
            self._testing.release()
