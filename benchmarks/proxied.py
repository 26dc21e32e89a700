"""The wait for a tablet's tap in a 300-table room, with nginx and TLS in front of our server and of the baseline."""

from collections.abc import Iterator

from benchmarks.latency import SECONDS, TABLETS_TARGET, compared, rivals
from benchmarks.measure import RUNS, Figure


def run() -> Iterator[Figure]:
    with rivals(proxied=True) as (ours, baseline):
        turns = [(baseline.paced(SECONDS, screens=False), ours.paced(SECONDS, tablets=True)) for _ in range(RUNS)]
    bare_runs, tablets = zip(*turns, strict=True)
    measure = "p99 of a tablet's tap with its screen through nginx, 300 tablets connected, to the baseline's"
    yield compared(measure, tablets, bare_runs, TABLETS_TARGET)
