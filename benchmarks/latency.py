"""The wait for a tap in a 300-table room, against the baseline's at the same rate."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from statistics import median

from benchmarks import baselines, seating, servers
from benchmarks.load import Load, Run
from benchmarks.measure import RUNS, Figure, at_most
from dealerassist.service import upkeep

SECONDS = 2 * upkeep.EVERY_SECONDS
TABLETS_TARGET = 2.5


def run() -> Iterator[Figure]:
    with rivals() as (ours, baseline):
        turns = [
            (baseline.paced(SECONDS, screens=False), ours.paced(SECONDS), ours.paced(SECONDS, tablets=True))
            for _ in range(RUNS)
        ]
    bare_runs, commands, tablets = zip(*turns, strict=True)
    yield compared("p99 of a tap in a 300-table room, to the baseline's", commands, bare_runs, 3)
    measure = "p99 of a tablet's tap with its screen, 300 tablets connected, to the baseline's"
    yield compared(measure, tablets, bare_runs, TABLETS_TARGET)


@contextmanager
def rivals(proxied: bool = False) -> Iterator[tuple[Load, Load]]:
    """The loads for our server and for the baseline, each warmed up."""
    with servers.scratch() as folder, ExitStack() as stack:
        room = seating.new_room(folder / "ours")
        baselines.create(folder / "baseline", None, room)
        running = [
            stack.enter_context(servers.ours(folder / "ours", proxied=proxied)),
            stack.enter_context(servers.rival("baseline", folder / "baseline")),
        ]
        if proxied:
            running = [stack.enter_context(servers.behind_nginx(server)) for server in running]
        servers.take_turns(*running)
        ours, baseline = (Load(server, room) for server in running)
        ours.paced(2, pace=3, tablets=True)
        baseline.paced(2, pace=3, screens=False)
        yield ours, baseline


def compared(measure: str, runs: Sequence[Run], others: Sequence[Run], target: float) -> Figure:
    """Missed, whatever its ratio, if any request failed.

    The others' p99 is that of their median run, so that one stall of the machine in their turn cannot flatter us.
    """
    mine, other = _as_one(runs).milliseconds(99), median(run.milliseconds(99) for run in others)
    note = f"{described(runs)} against {other:.1f} ms in the median run, and in all runs {described(others)}"
    figure = at_most(measure, mine / other, target, note)
    return figure._replace(met=figure.met and not any(run.errors for run in (*runs, *others)))


def _as_one(runs: Sequence[Run]) -> Run:
    """A median of the runs' own p99s would hide any pause that falls in only one or two of them."""
    return Run([tap for run in runs for tap in run.taps])


def described(runs: Sequence[Run]) -> str:
    whole, tails = _as_one(runs), sorted(run.milliseconds(99) for run in runs)
    errors = [f"{count} of {error}" for run in runs for error, count in run.errors.most_common(3)]
    return (
        f"{whole.milliseconds(99):.1f} ms (runs {tails[0]:.1f} to {tails[-1]:.1f}; p50 {whole.milliseconds(50):.1f}; "
        f"{median(run.rate for run in runs):.0f} taps a second; {', '.join(errors) or 'no errors'})"
    )
