"""How fast a bundle and a database are verified, and how long tables wait for a rebuild."""

import tempfile
import time
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any
from uuid import UUID

import orjson
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from sqlalchemy import Connection

from benchmarks import rooms
from benchmarks.measure import Figure, at_least, at_most, seconds
from dealerassist.audit import bundle, workers
from dealerassist.audit.verdict import VerifyOptions
from dealerassist.reports import exports
from dealerassist.service import verifying
from dealerassist.service.transaction import Service
from dealerassist.store.database import Database

RUNS = 3
ON_TWO_CORES = VerifyOptions(cores=2)


class Stream(Aggregate):
    """One table's entries. It only keeps the latest of each type: it checks nothing, and rules on nothing."""

    def __init__(self) -> None:
        self.latest: dict[str, Any] = {}

    @event("Logged")
    def log(self, kind: str, data: dict[str, Any]) -> None:
        self.latest[kind] = data


class TimedDatabase(Database):
    longest_write = 0.0  # seconds

    @contextmanager
    def write(self, whole_room: bool = False, long: bool = False) -> Iterator[Connection]:
        start = time.perf_counter()
        with super().write(whole_room, long) as conn:
            yield conn
        self.longest_write = max(self.longest_write, time.perf_counter() - start)


def run() -> Iterator[Figure]:
    with (
        rooms.copy_of(max(rooms.LARGE, workers.MIN_ENTRIES)) as room,
        closing(TimedDatabase(room)) as database,
        tempfile.TemporaryDirectory() as folder,
    ):
        evidence = Path(folder) / "evidence.zip"
        _export(database, evidence)
        stored = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": f"{folder}/events"}
        with closing(Application[UUID](env=stored)) as library:
            yield from _race(evidence, Service(database), library)
        yield _rebuild(database)


def _export(database: Database, evidence: Path) -> None:
    with database.read() as conn:
        job = exports.Job("evidence", "zip", exports.scope_of(conn), whole=True)
    with evidence.open("wb") as out:
        exports.write(Service(database), job, out)


def _rebuild(database: TimedDatabase) -> Figure:
    with database.write() as conn:
        conn.exec_driver_sql("UPDATE closed_round SET collection = collection + 1 WHERE number % 10 = 0")
    database.longest_write = 0
    [whole] = seconds(lambda: verifying.rebuild(Service(database), ON_TWO_CORES), runs=1)
    note = f"{database.longest_write * 1000:.0f} ms of {whole:.1f} s, with every tenth round's row wrong"
    return Figure(
        "`rebuild`: the longest that tables wait, to all of it",
        round(database.longest_write / whole, 3),
        None,
        True,
        note,
    )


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


def _race(evidence: Path, service: Service, library: Application[UUID]) -> Iterator[Figure]:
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

    looping, hashing = seconds(
        bare, lambda: bundle.verify_file(evidence, VerifyOptions(replay=False)), runs=RUNS, clock=time.process_time
    )
    note = f"{size / hashing:,.0f} entries a second against {size / looping:,.0f}, on {size:,} entries"
    yield at_least("`verify --hashes-only`: entries a second, to a bare loop's", looping / hashing, 0.5, note)

    on_one_core, on_two_cores, other, of_the_database = seconds(
        lambda: bundle.verify_file(evidence, VerifyOptions()),
        lambda: bundle.verify_file(evidence, ON_TWO_CORES),
        theirs,
        lambda: verifying.verify(service, ON_TWO_CORES),
        runs=RUNS,
    )
    note = (
        f"{size / on_two_cores:,.0f} entries a second against {size / other:,.0f}, and {size / on_one_core:,.0f} on "
        f"one core; {our_bytes / size:.0f} bytes an entry against {their_bytes / size:.0f}"
    )
    yield at_least("`verify` of a bundle on two cores: speed, to eventsourcing's replay", other / on_two_cores, 3, note)
    note = f"{size / of_the_database:,.0f} entries a second, on two cores"
    yield at_most("`verify` of the database: time, to its bundle's", of_the_database / on_two_cores, 1.5, note)
