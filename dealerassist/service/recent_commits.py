"""A sample of the entries that this process has committed, to learn later whether the database still has them."""

import threading
import time

from dealerassist.store.log import Appended

MAX_REMEMBERED = 500


class RecentCommits:
    """The latest of each tenth of a second. A failover takes longer, so the last commit before one is always here."""

    def __init__(self) -> None:
        self._by_time: dict[int, Appended] = {}
        self._lock = threading.Lock()

    def add(self, commit: Appended) -> None:
        with self._lock:
            self._by_time[int(time.monotonic() * 10)] = commit
            if len(self._by_time) > MAX_REMEMBERED:
                del self._by_time[next(iter(self._by_time))]

    def everything(self) -> list[Appended]:
        with self._lock:
            return list(self._by_time.values())

    def forget(self, commits: list[Appended]) -> None:
        with self._lock:
            self._by_time = {when: commit for when, commit in self._by_time.items() if commit not in commits}
