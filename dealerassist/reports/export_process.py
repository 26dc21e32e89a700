"""Running an export in a process of its own, at the lowest priority, so that it takes no time from a dealer's tap.

Such a child takes a second to start, so one is kept waiting for the next export. Its side is in `export_child.py`.
"""

import atexit
import io
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, Full, Queue

from dealerassist.common.refusal import Refusal
from dealerassist.reports import export_child, exports
from dealerassist.reports.export_child import Finished, Order, SignatureWanted
from dealerassist.reports.exports import Job
from dealerassist.reports.report import ReportSource
from dealerassist.service.transaction import Service
from dealerassist.store import log
from dealerassist.store.projections import room_settings
from dealerassist.table.event import Names

FEW_ENTRIES = 5000  # an export of fewer than this is too brief to hold up a tap
_AT_ONCE = threading.BoundedSemaphore(2)
_WAITING: Queue["_Child"] = Queue(maxsize=1)

# It lowers its priority before it imports anything, and imports this very copy of the package.
_HOME = Path(__file__).parents[2]
_START = f"import os, sys; os.nice(19); sys.path.insert(0, sys.argv[1]); import {export_child.__name__} as m; m.main()"


def stream(service: Service, job: Job) -> Iterator[bytes]:
    """The first chunk is already in hand, so a refusal is raised here and not half-way through an answer."""
    if _is_small(service, job):
        exports.write(service, job, out := io.BytesIO())
        return iter([out.getvalue()])
    chunks = _from_a_child(service, job)
    first = next(chunks)

    def rest() -> Iterator[bytes]:
        try:
            yield first
            yield from chunks
        finally:
            chunks.close()

    return rest()


def _is_small(service: Service, job: Job) -> bool:
    with service.database.read() as conn:
        size = log.head(conn).size
        days = ReportSource(conn, room_settings(conn), job.scope, Names(), size, None).days
    covered = size if job.whole else sum(stop - start for _, start, stop in days)
    return job.what == "receipt" or (
        covered < FEW_ENTRIES and job.form not in ("pdf", "xlsx") and job.what != "request"
    )


def _from_a_child(service: Service, job: Job) -> Generator[bytes, None, None]:
    if not _AT_ONCE.acquire(blocking=False):
        raise Refusal("too-many-requests", "Two exports are running. Try again when one has finished.")
    try:
        child = _waiting_child() or _Child()
        try:
            finished = yield from child.export(service, job)
        except BaseException:  # which includes a reader who has gone away
            child.end()
            raise
        _keep(child)
    finally:
        _AT_ONCE.release()
    if finished.refusal:
        raise Refusal(*finished.refusal)
    yield b""  # so that even an empty export has a first chunk


def get_ready() -> None:
    """Start a child now, so that the first export does not wait for one."""
    _keep(_waiting_child() or _Child())


def _waiting_child() -> "_Child | None":
    try:
        child = _WAITING.get_nowait()
    except Empty:
        return None
    if child.is_alive():
        return child
    child.end()
    return None


def _keep(child: "_Child") -> None:
    try:
        _WAITING.put_nowait(child)
    except Full:
        child.end()


@atexit.register
def _end_the_waiting_child() -> None:
    """If this process is killed instead, the child ends by itself, as its input closes."""
    if child := _waiting_child():
        child.end()


class _Child:
    def __init__(self) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (`end` closes it)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, str(_HOME)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
        )
        assert self._process.stdin and self._process.stdout
        self._to_it, self._from_it = self._process.stdin, self._process.stdout

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def export(self, service: Service, job: Job) -> Generator[bytes, None, Finished]:
        try:
            export_child.send(self._to_it, Order(service.database.folder, service.database.url, job))
            while True:
                match pickle.load(self._from_it):
                    case bytes() as chunk:
                        yield chunk
                    case SignatureWanted(size):
                        export_child.send(self._to_it, exports.signed(service, size))
                    case Finished() as finished:
                        return finished
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            self._errors.seek(0)
            why = self._errors.read().decode(errors="replace") or "Its process was ended."
            raise RuntimeError(f"An export failed: {why}") from None

    def end(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(BrokenPipeError):
            self._to_it.close()
        self._from_it.close()
        self._errors.close()
