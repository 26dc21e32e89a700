"""Objects that each live in a process of their own, so that a long log is worked through on every core.

A worker is told which of its methods to call, and calls them in that order. Only a few batches of calls wait for it at
a time, so memory does not grow with the log.
"""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

from dealerassist.audit.hash_checks import Unproved

MIN_ENTRIES = 100_000  # a shorter log is done before workers would have paid for their start
MAX_WORKERS = 8  # one process reads the log for them all, and cannot keep more busy
_BYTES_A_BATCH = 2**18
_BATCHES_WAITING = 8
_Call = tuple[str, tuple[Any, ...]]  # a method's name, and its arguments
_resident: Any = None  # in a worker's process, the object that lives there


class WorkerLost(Unproved):
    """Its part of the work is not done."""


def every_core() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def worth_starting(cores: int, entries: int) -> int:
    """How many workers. None, if this process had better do the work itself."""
    return min(cores, MAX_WORKERS) if cores > 1 and entries >= MIN_ENTRIES else 0


class Worker:
    """What a method raises comes out of some later call to the worker, and at the latest out of `ask`."""

    def __init__(self, make: Callable[[], object]) -> None:
        # Not a fork, which would share this process's database connections and its threads' locks.
        with _loss_as_a_fault():
            self._process = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), initializer=_follow_the_parent)
            self._sent: deque[Future[Any]] = deque([self._process.submit(_move_in, make)])
        self._batch: list[_Call] = []
        self._batch_bytes = 0

    def tell(self, method: str, *arguments: Any, size: int = 0) -> None:
        """`size` is about how many bytes the arguments take."""
        self._batch.append((method, arguments))
        self._batch_bytes += size
        if self._batch_bytes > _BYTES_A_BATCH:
            self._send()
            self._wait(leave=_BATCHES_WAITING)

    def _send(self) -> None:
        with _loss_as_a_fault():
            self._sent.append(self._process.submit(_call, self._batch))
        self._batch, self._batch_bytes = [], 0

    def _wait(self, leave: int) -> Any:
        result = None
        while len(self._sent) > leave:
            try:
                result = self._sent.popleft().result()
            except BrokenExecutor:
                raise WorkerLost(_KILLED) from None
        return result

    def stop(self) -> None:
        self._process.shutdown(cancel_futures=True)


_KILLED = "A process that had part of the work ended before it was done, so nothing is shown. Run this again."


@contextmanager
def _loss_as_a_fault() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor:
        raise WorkerLost(_KILLED) from None
    except (OSError, NotImplementedError) as error:
        raise WorkerLost(f"A process could not be started ({error}). Run this again with --cores 1.") from None


def ask(workers: Sequence[Worker], method: str) -> list[Any]:
    """What each one's method returns, once it has done all that it was told before."""
    for worker in workers:
        worker.tell(method)
        worker._send()
    return [worker._wait(leave=0) for worker in workers]


@contextmanager
def started(makers: Sequence[Callable[[], object]]) -> Iterator[list[Worker]]:
    """A worker for each of these, which must pickle. None outlives the block."""
    workers: list[Worker] = []
    try:
        workers.extend(Worker(make) for make in makers)
        yield workers
    finally:
        for worker in workers:
            worker.stop()


def _follow_the_parent() -> None:
    """Ctrl-C is for the parent, which stops its workers. If it is killed, they end by themselves."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end_with_it() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    threading.Thread(target=end_with_it, daemon=True).start()


def _move_in(make: Callable[[], object]) -> None:
    global _resident
    _resident = make()
    gc.freeze()  # or every full collection would go through all that has been imported
    gc.set_threshold(20_000)  # entries make many objects, and next to no cycles


def _call(batch: list[_Call]) -> Any:
    result = None
    for method, arguments in batch:
        result = getattr(_resident, method)(*arguments)
    return result
