"""Counting the log's entries by subject, so that one table's can be shown complete with the others withheld.

The log's head keeps a running count for each subject. A few entries state some of those counts, in their
`entry_counts`: each day's opening, and a regulator's request. Between two such entries, the difference says how many
entries of that subject there must be.
"""

from collections import Counter
from collections.abc import Mapping

from dealerassist.audit.hash_checks import Fault, Json
from dealerassist.audit.upcast import is_of_format_1
from dealerassist.room.entry_subjects import FORMAT_1, subject_of


class EntryCounts:
    """Holds the counts that entries state against the entries that lie between them."""

    def __init__(self) -> None:
        self._seen = Counter[str]()
        self._at_the_start: dict[str, int] = {}  # each is learnt from the first entry that states it
        self._starts_from_zero = False

    def start_from_zero(self) -> None:
        """Nothing had been counted before the first entry that is seen."""
        self._starts_from_zero = True

    def add(self, subject: str | None, entries: int = 1) -> None:
        if subject:
            self._seen[subject] += entries

    def check(self, stated: Mapping[str, int]) -> None:
        for subject, count in stated.items():
            seen = self._seen[subject]
            at_the_start = self._at_the_start.setdefault(subject, 0 if self._starts_from_zero else count - seen)
            if count - at_the_start != seen:
                raise Fault(
                    f"By its count of {subject}, {count - at_the_start:,} entries come before it, not {seen:,}."
                )


class EveryEntryCounted:
    """For a run of the log with nothing left out."""

    def __init__(self) -> None:
        self._counts = EntryCounts()
        self._has_started = False

    def follow(self, entry: Json) -> None:
        if not self._has_started and (entry["seq"] == 0 or is_of_format_1(entry)):
            self._counts.start_from_zero()
            self._counts.add(FORMAT_1, entry["seq"])
        self._has_started = True
        if stated := entry["data"].get("entry_counts"):
            self._counts.check(stated)
        self._counts.add(FORMAT_1 if is_of_format_1(entry) else subject_of(entry["type"], entry["table"]))
