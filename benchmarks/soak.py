"""A 300-table room at four times the pace, for ten minutes or `MINUTES`."""

import threading
from collections.abc import Iterator
from statistics import median

from benchmarks import seating, servers
from benchmarks.latency import described
from benchmarks.load import ROUNDS_AN_HOUR, Load
from benchmarks.measure import Figure, at_least, at_most
from benchmarks.scripts import MINUTES, taps_a_round

PACE = 4


def run() -> Iterator[Figure]:
    sizes, done = list[float](), threading.Event()
    with servers.scratch() as folder:
        room = seating.new_room(folder / "room")
        with servers.ours(folder / "room") as server:

            def watch() -> None:
                while not done.wait(1):
                    sizes.append(server.megabytes())

            threading.Thread(target=watch, daemon=True).start()
            played = Load(server, room).paced(60 * MINUTES, PACE)
            done.set()
    asked, minute = PACE * ROUNDS_AN_HOUR * seating.TABLES * taps_a_round() / 3600, len(sizes) // MINUTES
    minutes = [median(sizes[n * minute : (n + 1) * minute]) for n in range(MINUTES)]
    what = f"{MINUTES} minutes at 4 times the pace"
    yield at_most(f"{what}: errors", played.errors.total(), 0, f"{len(played.taps):,} taps; p99 {described([played])}")
    yield at_least(f"{what}: taps a second, to those asked for", played.rate / asked, 0.98, f"{asked:.0f} asked for")
    note = f"the workers' megabytes, minute by minute: {', '.join(f'{size:.0f}' for size in minutes)}"
    yield at_most(f"{what}: memory in the last minute, to the third", minutes[-1] / minutes[2], 1.05, note)
