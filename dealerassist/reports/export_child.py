"""The process that writes a server's exports, one after another.

It and its parent, in `export_process.py`, exchange pickles over its standard input and output. It reads an `Order`,
and answers with chunks of bytes and then `Finished`. On the way it may send `SignatureWanted`, and wait for the reply.
"""

import gc
import io
import pickle
import sys
from contextlib import closing
from importlib import import_module
from pathlib import Path
from typing import IO, Any, NamedTuple

from dealerassist.audit.checkpoint import Checkpoint
from dealerassist.common.refusal import Refusal
from dealerassist.reports import exports
from dealerassist.reports.exports import Job
from dealerassist.service.transaction import Service
from dealerassist.store import table_state
from dealerassist.store.database import Database

_CHUNK_BYTES = 2**16
_USED_BY_SOME_EXPORTS = ("xlsxwriter", "dealerassist.reports.formats.pdf")


class Order(NamedTuple):
    folder: Path
    url: str | None
    job: Job


class SignatureWanted(NamedTuple):
    size: int  # of the log


class Finished(NamedTuple):
    refusal: tuple[str, str] | None = None  # its code and its detail


def send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def main() -> None:
    for name in _USED_BY_SOME_EXPORTS:
        import_module(name)
    table_state.warm_up()
    gc.freeze()
    # Buffered whatever the environment says, since an unbuffered write may stop short.
    with open(sys.stdout.fileno(), "wb", closefd=False) as to_parent:
        while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
            send(to_parent, _export(pickle.load(sys.stdin.buffer), to_parent))


def _export(order: Order, to_parent: IO[bytes]) -> Finished:
    def signed_by_the_parent(service: Service, size: int) -> Checkpoint | str:
        """Signing takes a turn to write, and taps would wait while this process held it at its low priority."""
        send(to_parent, SignatureWanted(size))
        signing: Checkpoint | str = pickle.load(sys.stdin.buffer)
        return signing

    chunks = _Chunks(to_parent)
    out = io.BufferedWriter(chunks, _CHUNK_BYTES)
    with closing(chunks), closing(Database(order.folder, order.url)) as database:
        try:
            exports.write(Service(database), order.job, out, signed_by_the_parent)
        except Refusal as refusal:  # what is still in the buffer is never sent
            return Finished((refusal.code, refusal.detail))
        out.flush()
    return Finished()


class _Chunks(io.RawIOBase):
    """Sends what is written to it. Once it is closed, nothing left over from its export can reach the next one."""

    def __init__(self, to_parent: IO[bytes]) -> None:
        self._to_parent = to_parent

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if self.closed:
            raise ValueError("This export has ended.")
        chunk = bytes(data)
        send(self._to_parent, chunk)
        return len(chunk)
