"""How fast a bundle is verified: against a bare loop, and against the eventsourcing library's replay."""

import tempfile
import time
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from typing import Any
from uuid import UUID

import orjson
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from benchmarks import rooms
from benchmarks.measure import Figure, at_least, seconds
from dealerassist.audit import bundle
from dealerassist.audit.verdict import VerifyOptions
from dealerassist.reports import exports
from dealerassist.service.transaction import Service
from dealerassist.store.database import Database

ENTRIES = 200_000


class Stream(Aggregate):
    """One table's entries. It only keeps the latest of each type: it checks nothing, and rules on nothing."""

    def __init__(self) -> None:
        self.latest: dict[str, Any] = {}

    @event("Logged")
    def log(self, kind: str, data: dict[str, Any]) -> None:
        self.latest[kind] = data


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        evidence = Path(folder) / "evidence.zip"
        _export(evidence)
        stored = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": f"{folder}/events"}
        with closing(Application[UUID](env=stored)) as library:
            yield from _race(evidence, library)


def _export(evidence: Path) -> None:
    with rooms.copy_of(ENTRIES) as room, closing(Database(room)) as database, evidence.open("wb") as out:
        with database.read() as conn:
            job = exports.Job("evidence", "zip", exports.scope_of(conn), whole=True)
        exports.write(Service(database), job, out)


def _lines(evidence: Path) -> list[bytes]:
    with zipfile.ZipFile(evidence) as files:
        return files.read(bundle.ENTRIES).split(b"\n")[:-1]


def _store(lines: list[bytes], library: Application[UUID]) -> list[UUID]:
    streams = defaultdict[str | None, Stream](Stream)
    for entry in map(orjson.loads, lines):
        streams[entry["table"]].log(entry["type"], entry["data"])
        if entry["seq"] % 5000 == 0:
            library.save(*streams.values())
    library.save(*streams.values())
    return [stream.id for stream in streams.values()]


def _race(evidence: Path, library: Application[UUID]) -> Iterator[Figure]:
    lines = _lines(evidence)
    streams, size = _store(lines, library), len(lines)
    our_bytes = sum(map(len, lines))
    their_bytes = sum(len(stored.state) for each in streams for stored in library.recorder.select_events(each))
    del lines

    def bare() -> None:
        with zipfile.ZipFile(evidence) as files, files.open(bundle.ENTRIES) as file:
            rest = b""
            while chunk := file.read(2**20):
                *whole, rest = (rest + chunk).split(b"\n")
                for line in whole:
                    sha256(line).digest()
                    orjson.loads(line)

    def theirs() -> None:
        for each in streams:
            library.repository.get(each)

    looping, hashing, replaying, other = seconds(
        bare,
        lambda: bundle.verify_file(evidence, VerifyOptions(replay=False)),
        lambda: bundle.verify_file(evidence, VerifyOptions()),
        theirs,
        clock=time.process_time,
    )
    note = f"{size / hashing:,.0f} entries a second against {size / looping:,.0f}, on {size:,} entries"
    yield at_least("`verify --hashes-only`: entries a second, to a bare loop's", looping / hashing, 0.5, note)
    note = (
        f"{size / replaying:,.0f} entries a second against {size / other:,.0f}; "
        f"{our_bytes / size:.0f} bytes an entry against {their_bytes / size:.0f}"
    )
    yield at_least("`verify`: entries a second, to eventsourcing's replay", other / replaying, 1, note)
