"""What a CSV file and a workbook are both read into."""

from collections.abc import Iterator
from dataclasses import dataclass

MAX_COLUMNS = 100


class Unreadable(str):
    """Stands for a cell whose value cannot be trusted. Its text says why, and follows the column's name."""


class AfterASpace(str):
    """A cell of a CSV file that has a space after its comma, as the second half of `Reyes, Ana` would."""


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: Iterator[tuple[int, list[str]]]  # each with its number
    is_hidden: bool = False
    separator: str | None = None  # of a CSV file
    encoding: str | None = None
