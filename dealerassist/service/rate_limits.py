"""Counting by the minute, in one worker's memory, so that a flood costs the database nothing."""

import threading
from collections import Counter
from collections.abc import Callable, Hashable
from datetime import datetime


class Rate:
    def __init__(self, most: int, clock: Callable[[], datetime]) -> None:
        self._most = most
        self._clock = clock
        self._minute = 0
        self._counts: Counter[Hashable] = Counter()
        self._lock = threading.Lock()

    def allows(self, who: Hashable, spend: int = 1) -> bool:
        minute = int(self._clock().timestamp() // 60)
        with self._lock:
            if minute != self._minute:
                self._minute = minute
                self._counts = Counter()
            allowed = self._counts[who] < self._most
            if spend:
                self._counts[who] += spend
            return allowed


class UnloggedRefusals:
    """Refusals that get no entry of their own, by code."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._lock = threading.Lock()

    def add(self, code: str, count: int = 1) -> None:
        with self._lock:
            self._counts[code] += count

    def drain(self) -> Counter[str]:
        with self._lock:
            counts = self._counts
            self._counts = Counter()
        return counts
