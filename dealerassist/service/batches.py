"""Work that arrives while other work is being committed waits, and is then done in one go."""

import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


class _Waiting:
    def __init__(self, job: Any) -> None:
        self.job, self.result, self.leads = job, None, False
        self.woken = threading.Lock()
        self.woken.acquire()


class Batches:
    """No thread of its own: the first in line does everyone's job, and then wakes the next to arrive."""

    def __init__(self) -> None:
        self._line: list[_Waiting] = []
        self._lock = threading.Lock()

    def do(self, job: Job, together: Callable[[list[Job]], Sequence[Result | None]]) -> Result | None:
        """None if the job was left out or another's batch failed, for the caller to do it alone."""
        me = _Waiting(job)
        with self._lock:
            self._line.append(me)
            me.leads = first = len(self._line) == 1
        if not first:
            me.woken.acquire()
        if me.leads:
            self._lead(together)
        return me.result

    def _lead(self, together: Callable[[list[Any]], Sequence[Any]]) -> None:
        batch = self._line.copy()
        try:
            for waiting, result in zip(batch, together([each.job for each in batch]), strict=True):
                waiting.result = result
        except Exception:
            if len(batch) == 1:  # of several, the one at fault meets its error again alone
                raise
        finally:
            with self._lock:
                del self._line[: len(batch)]
                for following in self._line[:1]:
                    following.leads = True
                    following.woken.release()
            for waiting in batch[1:]:
                waiting.woken.release()
