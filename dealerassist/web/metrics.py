"""Prometheus metrics, added up over one server's workers."""

import mmap
import threading
from bisect import bisect_left
from collections.abc import Iterator
from datetime import datetime
from itertools import accumulate, product

from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import func, select

from dealerassist.service import alarms, backup_watch, checkpoints
from dealerassist.service.transaction import Service
from dealerassist.store import log, partial_room, terms
from dealerassist.store.table_state import TABLES

_BOUNDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)
_SERIES = {labels: number for number, labels in enumerate(product(("tap", "other"), range(1, 6)))}
_WIDTH = len(_BOUNDS) + 2  # one count for what is slower still, and the sum
_SLOTS = 256
_SLOT = len(_SERIES) * _WIDTH


class Meter:
    """Made before the workers fork. Each counts in a slot of its own, so a killed one leaves no lock held.

    The client library's own way of sharing maps files, and a full disk would then kill a worker.
    """

    def __init__(self) -> None:
        self._counts = memoryview(mmap.mmap(-1, _SLOTS * _SLOT * 8)).cast("d")
        self._start = 0
        self._lock = threading.Lock()

    def use_slot(self, worker: int) -> None:
        self._start = worker % _SLOTS * _SLOT

    def observe(self, is_tap: bool, status: int, seconds: float) -> None:
        at = self._start + _SERIES["tap" if is_tap else "other", status // 100] * _WIDTH
        with self._lock:
            self._counts[at + bisect_left(_BOUNDS, seconds)] += 1
            self._counts[at + _WIDTH - 1] += seconds

    def requests(self) -> Metric:
        family = HistogramMetricFamily("dealerassist_request_seconds", "Time to answer.", labels=["kind", "status"])
        for (kind, status), number in _SERIES.items():
            *counts, total = (sum(self._counts[number * _WIDTH + i :: _SLOT]) for i in range(_WIDTH))
            buckets = zip([*map(str, _BOUNDS), "+Inf"], accumulate(counts), strict=True)
            if status > 1:
                family.add_metric([kind, f"{status}xx"], [*buckets], total)
        return family


class _Room(Collector):
    def __init__(self, service: Service, meter: Meter) -> None:
        self._service = service
        self._meter = meter

    def collect(self) -> Iterator[Metric]:
        yield self._meter.requests()
        with self._service.database.read() as conn:
            size = log.head(conn).size
            signed = checkpoints.CHECKPOINTS
            last = conn.scalar(select(signed.c.at).order_by(signed.c.size.desc()).limit(1))
            backed_up = backup_watch.mark(conn)
            gauges = {
                "log_entries": ("Entries in the log.", size),
                "checkpoint_timestamp_seconds": (
                    "When the latest checkpoint was signed.",
                    datetime.fromisoformat(last).timestamp() if last else 0,
                ),
                "backup_timestamp_seconds": (
                    "When the incremental backup was last up to date.",
                    datetime.fromisoformat(backed_up.at).timestamp() if backed_up and backed_up.size else 0,
                ),
                "unrestored_entries": ("Old entries that a restore has yet to bring.", partial_room.first(conn)),
                "alarms": ("Alarms not acknowledged.", len(alarms.waiting(conn))),
                "tables_held": ("Tables with a dealer.", conn.scalar(select(func.count(TABLES.c.dealer_id))) or 0),
                "unindexed_entries": ("Entries that the search index has yet to reach.", size - terms.indexed(conn)),
            }
        for name, (means, value) in gauges.items():
            yield GaugeMetricFamily(f"dealerassist_{name}", means, value)


def written(service: Service, meter: Meter) -> bytes:
    registry = CollectorRegistry()
    registry.register(_Room(service, meter))
    return generate_latest(registry)
