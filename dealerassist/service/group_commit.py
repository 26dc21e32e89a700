"""Work that arrives while other work is being committed waits, and is then done in one go."""

import logging
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from dealerassist.common.refusal import Refusal
from dealerassist.store.breaker import is_stall

Job = TypeVar("Job")
Result = TypeVar("Result")


class _Waiting:
    def __init__(self, job: Any) -> None:
        self.job = job
        self.result = None
        self.leads = False
        self.stall: Exception | None = None
        self.woken = threading.Lock()
        self.woken.acquire()


class GroupCommit:
    """No thread of its own: the first in line does everyone's job, and then wakes the next to arrive."""

    def __init__(self) -> None:
        self._line: list[_Waiting] = []
        self._lock = threading.Lock()

    def do(self, job: Job, together: Callable[[Callable[[], list[Job]]], Sequence[Result | None]]) -> Result | None:
        """None if the job was left out or another's batch failed, for the caller to do it alone.

        `together` is given a function that gathers the jobs. It calls that once it has its lock, so that the batch
        takes in those that arrived while it waited.
        """
        me = _Waiting(job)
        with self._lock:
            self._line.append(me)
            me.leads = first = len(self._line) == 1
        if not first:
            me.woken.acquire()
        if me.leads:
            self._lead(together)
        if me.stall:
            raise me.stall
        return me.result

    def _lead(self, together: Callable[[Callable[[], list[Any]]], Sequence[Any]]) -> None:
        batch = self._line.copy()

        def gather() -> list[Any]:
            batch[:] = self._line.copy()
            return [each.job for each in batch]

        try:
            results = together(gather)
            for waiting, result in zip(batch, results, strict=True):
                waiting.result = result
        except Exception as error:
            if len(batch) == 1:
                raise
            if is_stall(error):  # trying each alone would only wait as long again
                for waiting in batch:
                    waiting.stall = error
            elif not isinstance(error, Refusal):  # the one at fault will meet its error again, alone
                logging.getLogger(__name__).warning("A batch failed, so each of its taps is tried alone: %r", error)
        finally:
            with self._lock:
                del self._line[: len(batch)]
                for following in self._line[:1]:
                    following.leads = True
                    following.woken.release()
            for waiting in batch[1:]:
                waiting.woken.release()
