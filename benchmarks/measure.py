"""A measured figure, and how two things are timed against each other."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

RUNS = 5


class Figure(NamedTuple):
    measure: str
    value: float
    target: float | None
    met: bool
    note: str = ""


def at_least(measure: str, value: float, target: float, note: str = "") -> Figure:
    return Figure(measure, round(value, 3), target, value >= target, note)


def at_most(measure: str, value: float, target: float, note: str = "") -> Figure:
    return Figure(measure, round(value, 3), target, value <= target, note)


def seconds(
    *jobs: Callable[[], object], runs: int = RUNS, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """The median time of each job. They take turns, so that a noisy machine is unfair to none."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(runs):
        for job, taken in zip(jobs, times, strict=True):
            start = clock()
            job()
            taken.append(clock() - start)
    return [statistics.median(taken) for taken in times]
