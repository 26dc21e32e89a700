"""Commands a second on each database, against the baseline and an ORM app."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from benchmarks import baselines, seating, servers
from benchmarks.load import Load, Run
from benchmarks.measure import RUNS, Figure, at_least
from dealerassist.service import upkeep

SECONDS = upkeep.EVERY_SECONDS  # so that each of our runs pays for one round of upkeep in each worker
ORM_SECONDS = 1


def run() -> Iterator[Figure]:
    with servers.scratch() as folder:
        yield from race("SQLite", folder, [None] * 3)
    with servers.scratch() as folder, servers.postgresql() as new_database:
        yield from race("PostgreSQL", folder, [new_database(name) for name in ("ours", "baseline", "orm")])


def race(database: str, folder: Path, urls: list[str | None]) -> Iterator[Figure]:
    room = seating.new_room(folder / "ours", urls[0])
    with ExitStack() as stack:
        running = [stack.enter_context(servers.ours(folder / "ours", urls[0]))]
        for app, url in zip(("baseline", "orm"), urls[1:], strict=True):
            baselines.create(folder / app, url, room)
            running.append(stack.enter_context(servers.rival(app, folder / app, url)))
        servers.take_turns(*running)
        loads = [
            (Load(server, room), length)
            for server, length in zip(running, (SECONDS, SECONDS, ORM_SECONDS), strict=True)
        ]
        turns = [[_timed(*each) for each in loads] for _ in range(1 + RUNS)][1:]  # the first warms each up
    ours, baseline, orm = zip(*turns, strict=True)
    for name, theirs, target in (("the baseline's", baseline, 0.6), ("an ORM app's", orm, None)):
        mine, other = (median(run.rate for run, _ in runs) for runs in (ours, theirs))
        note = f"{_described(ours)} against {_described(theirs)}"
        measure, ratio = f"Commands a second on {database}, to {name}", round(mine / other, 3)
        yield at_least(measure, ratio, target, note) if target else Figure(measure, ratio, None, True, note)


def _timed(load: Load, seconds: float) -> tuple[Run, float]:
    before = load.server.processor_seconds()
    run = load.flat_out(seconds)
    if run.errors:
        raise RuntimeError(f"Commands failed: {run.errors}")
    return run, (load.server.processor_seconds() - before) / len(run.taps)


def _described(runs: tuple[tuple[Run, float], ...]) -> str:
    rates, each = sorted(run.rate for run, _ in runs), median(seconds for _, seconds in runs)
    return f"{median(rates):,.0f} ({rates[0]:,.0f} to {rates[-1]:,.0f}; {each * 1000:.2f} ms of processor each)"
