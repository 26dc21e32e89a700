"""Finding a cell of a CSV file that holds the separator, has no quotes, and so has spilled into the next column."""

import re
from collections.abc import Sequence

from dealerassist.common.refusal import Refusal, quoted
from dealerassist.reports.formats.headers import Column, picked
from dealerassist.reports.formats.sheets import AfterASpace

_START_OF_AN_AMOUNT, _REST_OF_AN_AMOUNT = re.compile(r"\$? ?\d+"), re.compile(r"\d{3}(\.\d\d?)?|\d\d")
_HEADS_WORDS = re.compile(r"note|comment|remark|memo", re.IGNORECASE)


class Spills:
    """`1,283.50` may be one amount or two cells.

    It is taken for two only if the next column has a number in every row, and is not headed as notes.
    """

    def __init__(self, headings: list[str], columns: Sequence[Column], places: list[list[int]], separator: str) -> None:
        self._headings = headings
        self._width = max(place for place, heading in enumerate(headings) if heading.strip()) + 1
        used = {place for of_column in places for place in of_column}
        ignored = set(range(self._width)) - used
        amounts = [of_column[0] for column, of_column in zip(columns, places, strict=True) if column.is_money]
        self._watched = [place for place in amounts if place + 1 in ignored] if separator == "," else []
        self._before_words = {place for place in self._watched if _HEADS_WORDS.search(headings[place + 1])}
        self._suspects: dict[int, str] = {}
        required = {
            place
            for column, of_column in zip(columns, places, strict=True)
            for place in of_column
            if not column.optional
        }
        has_spaces = any(isinstance(heading, AfterASpace) for heading in headings)
        could_take_a_spill = set(range(self._width)) - required if separator == "," and not has_spaces else set()
        self._after_names = [place + 1 for place in used - set(amounts) if place + 1 in could_take_a_spill]

    def look_at(self, row: str, cells: list[str]) -> None:
        if any(cell.strip() for cell in cells[self._width :]):
            raise Refusal(
                "bad-file", f"Row {row} has more cells than the header. Put quotes round a cell that holds a comma."
            )
        for place in self._after_names:
            if place < len(cells) and isinstance(cells[place], AfterASpace) and cells[place - 1][:1].isalpha():
                raise Refusal(
                    "bad-file",
                    f"Row {row}: {quoted(f'{cells[place - 1]}, {cells[place]}')} could be one cell or two. "
                    "Put quotes round it, or take out the space after the comma.",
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
