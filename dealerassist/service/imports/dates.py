"""Dates as people type them in a file."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime

from dealerassist.common.refusal import Refusal, quoted
from dealerassist.room.settings import DateOrder

_IN_EITHER_ORDER = ("%Y %m %d", "%b %d %Y", "%d %b %Y", "%B %d %Y", "%d %B %Y", "%d %b %y", "%Y%m%d")
_WEEKDAY = r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*"
_BY_ORDER = {"month-first": ("%m %d %Y", "%m %d %y"), "day-first": ("%d %m %Y", "%d %m %y")}


class FileDates:
    """Reads `1/2/2027` in the room's order, unless another date shows that the file is not in that order."""

    def __init__(self, texts: Iterable[str], order: DateOrder) -> None:
        self._order = order
        self._readings = {text: _readings(text) for text in dict.fromkeys(texts)}
        self._contrary = next((text for text, found in self._readings.items() if found and order not in found), None)

    def read(self, text: str) -> date:
        found = self._readings[text]
        days = sorted(set(found.values()))
        if not days:
            raise Refusal("bad-file", f"The day {quoted(text)} is not a date. Write it year first, like 2026-12-31.")
        if days[1:] and self._contrary:
            raise Refusal(
                "bad-file",
                f"The day {quoted(text)} could be {days[0]} or {days[1]}, since {quoted(self._contrary)} is not in "
                "the room's order. Write it year first.",
            )
        return found.get(self._order, days[0])


def _readings(text: str) -> dict[str, date]:
    """The date in each order that makes one."""
    words = " ".join(re.findall(r"[A-Za-z]+|\d+", re.sub(rf"{_WEEKDAY}|[ T]0?0:00(:00)?$", "", text)))
    found = {}
    for order, spellings in _BY_ORDER.items():
        for spelling in (*spellings, *_IN_EITHER_ORDER):
            with suppress(ValueError):
                day = datetime.strptime(words, spelling).date()  # noqa: DTZ007
                if day.year >= 2000:
                    found[order] = day
    return found
