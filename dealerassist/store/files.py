"""Writing a file beside the database, or out of it."""

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from dealerassist.common.refusal import Refusal


@contextmanager
def written_whole(out: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `out` once it is whole and on disk. Only its owner can read it."""
    with tempfile.NamedTemporaryFile(dir=out.absolute().parent, prefix=f".{out.name}.", delete=False) as file:
        try:
            yield file
            file.flush()
            os.fsync(file.fileno())
            rename_durably(Path(file.name), out)
        finally:
            Path(file.name).unlink(missing_ok=True)


@contextmanager
def held_alone(folder: Path, if_taken: str) -> Iterator[None]:
    """A lock on a folder, which ends with the process at the latest."""
    handle = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Refusal("in-use", if_taken) from None
        yield
    finally:
        os.close(handle)


def rename_durably(old: Path, new: Path) -> None:
    """A rename survives a loss of power only once its folder has been written out too."""
    old.replace(new)
    folder = os.open(new.absolute().parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
