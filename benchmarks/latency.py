"""The wait for a tap in a 300-table room, against the baseline's at the same rate."""

from collections.abc import Iterator, Sequence
from statistics import median

from benchmarks import baselines, seating, servers
from benchmarks.load import Load, Run
from benchmarks.measure import RUNS, Figure, at_most

SECONDS = 10


def run() -> Iterator[Figure]:
    with servers.scratch() as folder:
        room = seating.new_room(folder / "ours")
        baselines.create(folder / "baseline", None, room)
        with servers.ours(folder / "ours") as server, servers.rival("baseline", folder / "baseline") as bare:
            ours, baseline = Load(server, room), Load(bare, room)
            ours.paced(3, tablets=True)
            baseline.paced(3, screens=False)
            turns = [
                (baseline.paced(SECONDS, screens=False), ours.paced(SECONDS), ours.paced(SECONDS, tablets=True))
                for _ in range(RUNS)
            ]
    bare_runs, commands, tablets = zip(*turns, strict=True)
    yield compared("p99 of a tap in a 300-table room, to the baseline's", commands, bare_runs, 3)
    yield compared("The same with its screen drawn and 300 tablets polling, to the baseline's", tablets, bare_runs, 3)


def compared(measure: str, runs: Sequence[Run], others: Sequence[Run], target: float) -> Figure:
    """Missed, whatever its ratio, if any request failed."""
    mine, other = (median(run.milliseconds(99) for run in side) for side in (runs, others))
    figure = at_most(measure, mine / other, target, f"{described(runs)} against {described(others)}")
    return figure._replace(met=figure.met and not any(run.errors for run in (*runs, *others)))


def described(runs: Sequence[Run]) -> str:
    tails, middle = sorted(run.milliseconds(99) for run in runs), median(run.milliseconds(50) for run in runs)
    errors = [f"{count} of {error}" for run in runs for error, count in run.errors.most_common(3)]
    return (
        f"{median(tails):.1f} ms ({tails[0]:.1f} to {tails[-1]:.1f}; p50 {middle:.1f}; "
        f"{median(run.rate for run in runs):.0f} taps a second; {', '.join(errors) or 'no errors'})"
    )
