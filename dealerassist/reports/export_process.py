"""Running an export in a process of its own, at the lowest priority, so that it takes no time from a dealer's tap."""

import io
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import IO

import orjson
from pydantic import TypeAdapter

from dealerassist.audit.checkpoint import Checkpoint, read_checkpoint
from dealerassist.common.refusal import Refusal
from dealerassist.reports import exports
from dealerassist.reports.exports import Job
from dealerassist.reports.report import ReportSource
from dealerassist.service.transaction import Service
from dealerassist.store import log
from dealerassist.store.database import Database
from dealerassist.store.projections import room_settings
from dealerassist.table.event import Names

FEW_ENTRIES = 5000  # fewer than this are done sooner than a process starts
_AT_ONCE = threading.BoundedSemaphore(2)
_ORDER = TypeAdapter(tuple[str, str | None, Job])
_REFUSED = 3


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
        with (
            tempfile.TemporaryFile() as said,
            subprocess.Popen(
                [sys.executable, "-P", "-c", _START, str(_HOME)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=said,
            ) as child,
        ):
            assert child.stdin and child.stdout
            try:
                child.stdin.write(_ORDER.dump_json((str(service.database.folder), service.database.url, job)) + b"\n")
                child.stdin.flush()
                if size := child.stdout.readline():
                    signing = exports.signed(service, int(size))
                    child.stdin.write(
                        orjson.dumps([None, signing] if isinstance(signing, str) else [signing.note, None])
                    )
                child.stdin.close()
                while chunk := child.stdout.read(2**16):
                    yield chunk
                _check(child.wait(), said)
            finally:
                child.kill()
    finally:
        _AT_ONCE.release()


def _check(status: int, said: IO[bytes]) -> None:
    said.seek(0)
    if status == _REFUSED:
        code, detail = orjson.loads(said.read().splitlines()[-1])
        raise Refusal(code, detail)
    if status:
        raise RuntimeError(f"An export failed: {said.read().decode(errors='replace')}")


# It lowers its priority before it imports anything, and imports this very copy of the package.
_HOME = Path(__file__).parents[2]
_START = f"import os, sys; os.nice(19); sys.path.insert(0, sys.argv[1]); import {__name__} as m; m.main()"


def _signed_by_the_parent(service: Service, size: int) -> Checkpoint | str:
    """Signing takes a turn to write, and taps would wait while this process held it at its low priority."""
    os.write(1, b"%d\n" % size)
    note, why_not = orjson.loads(sys.stdin.buffer.read())
    return read_checkpoint(note) if note else str(why_not)


def main() -> None:
    folder, url, job = _ORDER.validate_json(sys.stdin.buffer.readline())
    try:
        exports.write(Service(Database(Path(folder), url)), job, sys.stdout.buffer, _signed_by_the_parent)
    except Refusal as refusal:
        os.write(2, b"\n" + orjson.dumps([refusal.code, refusal.detail]))
        os._exit(_REFUSED)  # without writing out what is still in the buffer
