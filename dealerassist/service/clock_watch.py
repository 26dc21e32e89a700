"""Noticing that the clock has jumped, by holding it against one that only counts time as it passes."""

import threading
import time
from collections.abc import Callable
from datetime import datetime, timedelta

from dealerassist.room.days import CLOCK_TOLERANCE

SETTLING_SECONDS = 120  # a clock that has jumped ahead ends no login until it has stayed there this long
_NO_JUMP = timedelta()


def _seconds_since_boot() -> float:
    """Including any time asleep, which Linux's monotonic clock leaves out and macOS's counts."""
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))


class ClockWatch:
    """It sees nothing until it is started, as it is in a server. A command does not run for long enough."""

    def __init__(self, clock: Callable[[], datetime]) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._steady: Callable[[], float] | None = None

    def start(self, steady: Callable[[], float] = _seconds_since_boot) -> None:
        # Each of these is the time of boot as the clock would have it, which moves only if the clock jumps.
        self._reported_boot = self._settled_boot = self._clock() - timedelta(seconds=steady())
        self._unsettled_since: float | None = None
        self._steady = steady

    def unreported_jump(self) -> timedelta:
        """How far the clock has jumped since the last report: ahead if positive, and zero if it has not."""
        if self._steady is None:
            return _NO_JUMP
        with self._lock:
            boot = self._clock() - timedelta(seconds=self._steady())
            if abs(boot - self._reported_boot) <= CLOCK_TOLERANCE:
                self._reported_boot = boot  # small corrections do not add up to a jump
            return boot - self._reported_boot

    def mark_reported(self, jump: timedelta) -> None:
        if self._steady is not None and jump:
            with self._lock:
                self._reported_boot = self._clock() - timedelta(seconds=self._steady())

    def cautious_now(self) -> datetime:
        """The clock's time, except that a jump ahead is not believed until it has lasted."""
        if self._steady is None:
            return self._clock()
        with self._lock:
            now = self._clock()
            seconds = self._steady()
            without_jump = self._settled_boot + timedelta(seconds=seconds)
            if now - without_jump > CLOCK_TOLERANCE:
                if self._unsettled_since is None:
                    self._unsettled_since = seconds
                if seconds - self._unsettled_since < SETTLING_SECONDS:
                    return without_jump
            self._settled_boot = now - timedelta(seconds=seconds)
            self._unsettled_since = None
            return now
