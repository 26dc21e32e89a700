"""The files in a zip of evidence, and reading them within limits of size."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import orjson

from dealerassist.audit.hash_checks import Fault, Unproved
from dealerassist.audit.replay.earlier_entries import PUT_RIGHT, Round
from dealerassist.audit.verdict import VerifyOptions

ENTRIES, CHECKPOINT, KEY, README = "entries.jsonl", "checkpoint", "key.pub", "README.txt"
PROOF, EARLIER = "proof.json", "earlier.jsonl"  # in a bundle of some days
REQUEST, WITHHELD, NOTES = "request.json", "withheld.txt", "notes.jsonl"  # in a regulator's packet's evidence
EVIDENCE = "evidence.zip"  # in a regulator's packet
MAX_LINE = 16 * 2**20
MAX_SMALL_FILE = 8 * 2**20
MAX_ENTRIES_BYTES = 2**40
MAX_PACKED = 200  # real logs shrink to about a tenth
_CHUNK = 2**20
_PUT_RIGHT = re.compile(b'"type":"(?:%s)"' % b"|".join(re.escape(kind.encode()) for kind in PUT_RIGHT))
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError)
_DAMAGE = (*_BAD_ZIP, ValueError, TypeError, LookupError, AttributeError, ArithmeticError)


@contextmanager
def damage_as_a_fault() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise Unproved(f"The file is damaged, or is neither an evidence bundle nor a receipt: {error}") from None


def require_file(bundle: zipfile.ZipFile, name: str, limit: int) -> None:
    if bundle.namelist().count(name) != 1:
        raise Fault(f"It has {bundle.namelist().count(name)} files called {name}, and needs one.")
    if bundle.getinfo(name).file_size > limit:
        raise Fault(f"It is oversized: its {name} is over {limit // 2**20} MiB.")


def small_file(bundle: zipfile.ZipFile, name: str, limit: int = MAX_SMALL_FILE) -> bytes:
    require_file(bundle, name, limit)
    with bundle.open(name) as file:
        return file.read(limit)  # a file may unpack to more than the zip says


def is_a_packet(path: Path) -> bool:
    with suppress(*_DAMAGE), zipfile.ZipFile(path) as found:
        return EVIDENCE in found.namelist()
    return False


def require_large_file(bundle: zipfile.ZipFile, name: str, max_packed: int = MAX_PACKED) -> None:
    if bundle.namelist().count(name) != 1:
        raise Fault(f"The bundle needs exactly one {name}.")
    size = bundle.getinfo(name).file_size
    if size > min(MAX_ENTRIES_BYTES, max(_CHUNK, max_packed * bundle.getinfo(name).compress_size)):
        raise Fault(f"The bundle is oversized: its {name} unpacks to {size:,} bytes, which no log of its size does.")


def _chunks(bundle: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """A file's lines, many at a time. Each chunk is of whole lines, without the last one's newline."""
    require_large_file(bundle, name)
    with bundle.open(name) as file:
        while chunk := file.read(_CHUNK):
            rest = b"" if chunk.endswith(b"\n") else file.readline(MAX_LINE + 1)
            if len(rest) > MAX_LINE:
                raise Fault(f"The bundle is oversized: one of its lines is over {MAX_LINE // 2**20} MiB.")
            yield (chunk + rest).removesuffix(b"\n")


def lines_of(bundle: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    for chunk in _chunks(bundle, name):
        yield from chunk.split(b"\n")


def entry_lines(bundle: zipfile.ZipFile, options: VerifyOptions) -> Iterator[bytes]:
    done = 0
    for chunk in _chunks(bundle, ENTRIES):
        yield from chunk.split(b"\n")
        done += len(chunk)
        options.progress(done, bundle.getinfo(ENTRIES).file_size)


def corrected_rounds(bundle: zipfile.ZipFile) -> set[Round]:
    """A quick first look, so that the replay need put aside no other round."""
    found = set()
    for chunk in _chunks(bundle, ENTRIES):
        for match in _PUT_RIGHT.finditer(chunk):
            start, stop = chunk.rfind(b"\n", 0, match.start()) + 1, chunk.find(b"\n", match.end())
            with suppress(ValueError, TypeError, KeyError):  # the replay will name a line that is not an entry
                entry = orjson.loads(chunk[start : stop if stop >= 0 else None])
                found.add((entry["table"], entry["round"]))
    return found
