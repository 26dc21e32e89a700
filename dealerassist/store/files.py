"""Writing a file beside the database, or out of it."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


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


def rename_durably(old: Path, new: Path) -> None:
    """A rename survives a loss of power only once its folder has been written out too."""
    old.replace(new)
    folder = os.open(new.absolute().parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
