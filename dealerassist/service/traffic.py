"""Taps go first. A worker's threads share one interpreter, so work that can wait stands aside while a tap is in it."""

import threading
import time
from collections.abc import Callable

PATIENCE = 0.1  # seconds in all for one job, so that a busy room still gets it done


class Traffic:
    """Entered for as long as a tap is being answered."""

    def __init__(self) -> None:
        self._taps, self._lock = 0, threading.Lock()
        self._clear = threading.Condition(self._lock)

    def __enter__(self) -> None:
        with self._lock:
            self._taps += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._taps -= 1
            if not self._taps:
                self._clear.notify_all()

    def courtesy(self) -> Callable[[], None]:
        """For one job to call between its steps, while it holds nothing that a tap needs."""
        left = PATIENCE

        def give_way() -> None:
            nonlocal left
            if self._taps and left > 0:
                started = time.monotonic()
                with self._lock:
                    self._clear.wait_for(lambda: not self._taps, left)
                left -= time.monotonic() - started

        return give_way
