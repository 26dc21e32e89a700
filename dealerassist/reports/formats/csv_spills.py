"""Finding a cell of a CSV file that holds the separator, has no quotes, and so has spilled into the next column."""

import re
from collections.abc import Sequence

from dealerassist.common.refusal import Refusal
from dealerassist.reports.formats.headers import Column, picked

_START_OF_AN_AMOUNT, _REST_OF_AN_AMOUNT = re.compile(r"\$? ?\d+"), re.compile(r"\d{3}(\.\d\d?)?|\d\d")
_HEADS_WORDS = re.compile(r"note|comment|remark|memo", re.IGNORECASE)


class Spills:
    """`1,283.50` may be one amount or two cells.

    It is taken for two only if the next column has a number in every row, and is not headed as notes.
    """

    def __init__(self, headings: list[str], columns: Sequence[Column], places: list[list[int]], separator: str) -> None:
        self._headings = headings
        self._width = max(place for place, heading in enumerate(headings) if heading) + 1
        used = {place for of_column in places for place in of_column}
        ignored = set(range(self._width)) - used
        amounts = [of_column[0] for column, of_column in zip(columns, places, strict=True) if column.is_money]
        self._watched = [place for place in amounts if place + 1 in ignored] if separator == "," else []
        self._before_words = {place for place in self._watched if _HEADS_WORDS.search(headings[place + 1])}
        self._suspects: dict[int, str] = {}

    def look_at(self, row: str, cells: list[str]) -> None:
        if any(cell.strip() for cell in cells[self._width :]):
            raise Refusal(
                "bad-file", f"Row {row} has more cells than the header. Put quotes round a cell that holds a comma."
            )
        for place in self._watched:
            amount, following = picked(cells, [[place], [place + 1]])
            if _START_OF_AN_AMOUNT.fullmatch(amount) and _REST_OF_AN_AMOUNT.fullmatch(following):
                self._suspects.setdefault(
                    place,
                    f"Row {row}: {self._headings[place]} could be {amount}, or {amount},{following} with no quotes "
                    f'round it. Write {amount}.00, or "{amount},{following}".',
                )
            elif amount and not re.search(r"\d", following):
                self._before_words.add(place)

    def require_none(self) -> None:
        for place, message in self._suspects.items():
            if place in self._before_words:
                raise Refusal("bad-file", message)
