"""The large room: against the small one, and while it is being exported and verified."""

import os
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

from benchmarks import rooms, seating, servers
from benchmarks.latency import SECONDS, compared
from benchmarks.load import Load, Run
from benchmarks.measure import RUNS, Figure, at_most

SMALL, LARGE = rooms.SMALL, rooms.LARGE
LOOKS: dict[str, Callable[[Load], Run]] = {
    "A tap": lambda load: load.flat_out(1, senders=1),
    "The floor page": lambda load: load.looks("/floor", 10),
    "A search by card": lambda load: load.looks("/floor/search?card=1007", 10),
    "A search by table, dealer and amount": lambda load: load.looks("/floor/search?table=3&dealer=803&amount=50", 10),
    "The same where nothing matches": lambda load: load.looks("/floor/search?table=3&dealer=801&amount=50", 10),
}


def run() -> Iterator[Figure]:
    with rooms.copy_of(SMALL) as small_folder, rooms.copy_of(LARGE) as folder:
        small_room, room = seating.seat(small_folder), seating.seat(folder)
        os.sync()  # or the copies would still be on their way to the disk
        with servers.ours(folder) as server:
            large = Load(server, room)
            with servers.ours(small_folder) as small:
                yield from _scaling(Load(small, small_room), large)
            quiet, busy = list[Run](), list[Run]()
            large.paced(3)
            for _ in range(RUNS):
                quiet.append(large.paced(SECONDS))
                with _verifying(folder), _exporting(server, room.auditor):
                    time.sleep(3)  # until both are reading the log
                    busy.append(large.paced(SECONDS))
    yield compared("p99 of a tap during an export and a verify of the large room, to without", busy, quiet, 2)


def _scaling(small: Load, large: Load) -> Iterator[Figure]:
    for name, look in LOOKS.items():
        turns = [(look(small), look(large)) for _ in range(1 + RUNS)][1:]
        if errors := [run.errors for turn in turns for run in turn if run.errors]:
            raise RuntimeError(f"{name} failed: {errors}")
        before, after = (median(run.milliseconds(50) for run in runs) for runs in zip(*turns, strict=True))
        note = f"{after:.1f} ms against {before:.1f} ms"
        yield at_most(f"{name}: time at ten times the history", after / before, 1.5, note)


@contextmanager
def _exporting(server: servers.Server, token: str) -> Iterator[None]:
    """The whole log as evidence, over HTTP, and again if it ends."""
    stop = threading.Event()

    def download() -> None:
        while not stop.is_set():
            with closing(HTTPConnection(servers.HOST, server.port, timeout=120)) as connection:
                connection.request("GET", "/api/v1/evidence", headers={"Authorization": f"Bearer {token}"})
                answer = connection.getresponse()
                if answer.status != 200:
                    raise RuntimeError(f"The export was answered with {answer.status}.")
                while not stop.is_set() and answer.read(2**16):
                    pass

    with ThreadPoolExecutor(1) as pool:
        reader = pool.submit(download)
        try:
            yield
        finally:
            stop.set()
        reader.result()


@contextmanager
def _verifying(folder: Path) -> Iterator[None]:
    command = [*servers.COMMAND, "verify"]
    with subprocess.Popen(command, env=servers.environment(folder), stderr=subprocess.DEVNULL) as verify:
        try:
            yield
            if verify.poll() is not None:
                raise RuntimeError("The verify ended before the taps did. Raise BENCH_ENTRIES.")
        finally:
            verify.kill()
