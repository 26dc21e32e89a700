"""From typing `restore` to the first tap, in the large room against the small one, for each kind of backup.

The server is started when `restore` says that it may be, and the history goes on behind it.
"""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import timedelta
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import NamedTuple

import orjson

from benchmarks import rooms, servers
from benchmarks.measure import Figure, at_most
from dealerassist.demo import sample, simulation
from dealerassist.service import backup, backup_watch, incremental_backup, staff
from dealerassist.service.transaction import Service
from dealerassist.store import backup_files, entry_times, log, table_state
from dealerassist.store.database import Database

RUNS = 3
TABLE = "1"
ROUNDS_SINCE_THE_BASE = 40  # with a step after each


class _Backups(NamedTuple):
    entries: int
    arguments: dict[str, list[str]]  # of `restore`, for each kind
    folder_to_room: float


class _Run(NamedTuple):
    first_tap: float
    whole: float


def run() -> Iterator[Figure]:
    with _backed_up(rooms.SMALL) as small, _backed_up(rooms.LARGE) as large:
        for kind in small.arguments:
            turns = [(_restore(small.arguments[kind]), _restore(large.arguments[kind])) for _ in range(RUNS)]
            before, after = (_Run(*map(median, zip(*runs, strict=True))) for runs in zip(*turns, strict=True))
            note = (
                f"{after.first_tap:.1f} s at {large.entries:,} entries against {before.first_tap:.1f} at "
                f"{small.entries:,}. Whole after {after.whole:.1f} s and {before.whole:.1f}"
            )
            measure = f"From `restore` of {kind} to the first tap, at ten times the history"
            yield at_most(measure, after.first_tap / before.first_tap, 1.5, note)
        yield at_most("An incremental backup's folder, to its room's database", large.folder_to_room, 1.5)


@contextmanager
def _backed_up(entries: int) -> Iterator[_Backups]:
    with rooms.copy_of(entries) as room, closing(Database(room)) as database, servers.scratch() as out:
        with database.read() as conn:
            now = entry_times.of_head(conn) + timedelta(minutes=1)
        service, folder = Service(database, lambda: now), out / "backups"
        public_key, key_file = backup_files.new_key()
        (out / "key").write_text(key_file)
        backup_watch.set_up(service, public_key)
        folder.mkdir()
        with incremental_backup.into(service, folder) as backing_up:
            backing_up.once()
            for seed in range(ROUNDS_SINCE_THE_BASE):
                now += timedelta(seconds=20)
                simulation.simulate(service, 1, seed, among=[TABLE])
                backing_up.once()
        backup.back_up(service, out / "whole")
        database.checkpoint_wal()
        with database.read() as conn:
            size = log.head(conn).size
        keys = ["--signing-key", str(room / "signing.key"), "--checkpoint", str(room / "last.checkpoint")]
        arguments = {
            "an incremental backup": [str(folder), "--backup-key", str(out / "key"), *keys[:2]],
            "a whole file": [str(out / "whole"), *keys],
        }
        kept = sum(file.stat().st_size for file in folder.glob("*/*"))
        yield _Backups(size, arguments, kept / (room / "room.sqlite3").stat().st_size)


def _restore(arguments: list[str]) -> _Run:
    os.sync()
    with servers.scratch() as scratch:
        folder, start = scratch / "room", time.perf_counter()
        command, env = [*servers.COMMAND, "restore", *arguments], servers.environment(folder)
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as restore:
            if not any("may be started" in line for line in restore.stdout or ()):
                raise RuntimeError("The restore did not open the room.")
            with _server(folder) as port:
                _tap(folder, port)
                first_tap = time.perf_counter() - start
                if restore.wait():
                    raise RuntimeError("The restore did not finish.")
                return _Run(first_tap, time.perf_counter() - start)


@contextmanager
def _server(folder: Path) -> Iterator[int]:
    """It gives its port as soon as it is listening."""
    command = [*servers.COMMAND, "serve", "--port", "0", "--workers", str(servers.WORKERS)]
    env = servers.environment(folder)
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            address = next(line for line in server.stdout or () if " is at " in line).split(" is at ")[1].split()[0]
            yield int(address.rstrip("/.").rpartition(":")[2])
        finally:
            server.terminate()


def _tap(folder: Path, port: int) -> None:
    """A restore ends every login, so the dealer gets a new one, and takes the table."""
    with closing(Database(folder)) as database:
        with database.read() as conn:
            dealer, version = staff.by_badge(conn, sample.STAFF[0].badge).id, table_state.load(conn, TABLE).version
        token = sample.own_token(Service(database), dealer, "benchmark", 1).token
    headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": "first", "Content-Type": "application/json"}
    with closing(HTTPConnection(servers.HOST, port, timeout=60)) as connection:
        connection.request("POST", f"/api/v1/tables/{TABLE}/commands/take", orjson.dumps({"version": version}), headers)
        answer = connection.getresponse()
        if answer.status != 200:
            raise RuntimeError(f"The tap was answered with {answer.status}: {answer.read()!r}")
