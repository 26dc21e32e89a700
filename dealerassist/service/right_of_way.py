"""Work that can wait a moment lets taps go first.

A worker's threads share one interpreter, and a tap gives it up at every statement. So beside a thread that only
computes, a tap makes almost no headway until that thread has finished.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class RightOfWay:
    def __init__(self) -> None:
        self._taps = 0
        self._changed = threading.Condition()

    @contextmanager
    def for_a_tap(self) -> Iterator[None]:
        with self._changed:
            self._taps += 1
        try:
            yield
        finally:
            with self._changed:
                self._taps -= 1
                if not self._taps:
                    self._changed.notify_all()

    def giving_way(self, seconds: float) -> Callable[[], None]:
        """A function for a job to call between its steps, which waits while this process is answering a tap.

        It waits no more once `seconds` have passed from now, so a stream of taps starves nothing. Never call it while
        holding a lock that a tap needs.
        """
        until = time.monotonic() + seconds

        def give_way() -> None:
            if self._taps and (left := until - time.monotonic()) > 0:
                with self._changed:
                    self._changed.wait_for(lambda: not self._taps, left)

        return give_way
