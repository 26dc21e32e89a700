"""The cells of a workbook, as its user sees them.

python-calamine would be quicker, but it gives an error cell as an empty one and an uncalculated formula as 0, and it
has no number formats, which hold a card's leading zeros.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat
from typing import Any

from openpyxl.utils.escape import unescape

from dealerassist.reports.formats.sheets import MAX_COLUMNS, Sheet, Unreadable
from dealerassist.reports.formats.workbooks import WorkbookFile

EXACT_DIGITS = 15
_ROUNDED = Unreadable(
    f"is a number of more than {EXACT_DIGITS} digits, which a spreadsheet rounds. "
    "Format the column as text, and enter it again."
)
_UNCALCULATED = Unreadable("is a formula that was never calculated. Open the file in a spreadsheet, and save it.")


def sheets(data: bytes) -> Iterator[Sheet]:
    file = WorkbookFile(data)
    with_values = file.open(formulas=False).worksheets
    with_formulas = file.open(formulas=True).worksheets if file.has_formulas else with_values
    for values, formulas in zip(with_values, with_formulas, strict=True):
        rows = _rows(values, formulas if file.has_formulas else None, file.asks_to_be_calculated)
        yield Sheet(values.title, enumerate(rows, 1), is_hidden=values.sheet_state != "visible")


def _rows(values: Any, formulas: Any | None, zero_is_a_stand_in: bool) -> Iterator[list[str]]:
    for row, as_written in zip(_cells(values), _cells(formulas) if formulas else repeat(()), strict=False):
        texts = [_text(cell) for cell in row]
        for place, (cell, written) in enumerate(zip(row, as_written, strict=False)):
            has_no_result = cell.value is None and cell.data_type != "str"  # the result "" has that type
            if written.data_type == "f" and (has_no_result or (zero_is_a_stand_in and cell.value == 0)):
                texts[place] = _UNCALCULATED
        yield texts


def _cells(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # some programs write them wrongly, and rows past them would be left out
    return (row[:MAX_COLUMNS] for row in sheet.iter_rows())


def _text(cell: Any) -> str:
    value = int(cell.value) if isinstance(cell.value, float) and cell.value.is_integer() else cell.value
    if isinstance(value, str):
        return unescape(value)
    if type(value) is not int:
        return "" if value is None else str(value)
    if abs(value) >= 10**EXACT_DIGITS:
        return _ROUNDED
    return str(value).zfill(_digits_shown(cell.number_format or ""))


@lru_cache(maxsize=256)
def _digits_shown(number_format: str) -> int:
    """A format such as `000000`, `0000-0000` or `[$-409]000000;@` pads a number with leading zeros."""
    for_positives = re.sub(r'\[[^\]]*\]|"[^"]*"|[_*\\].', "", number_format).split(";")[0]
    return for_positives.count("0") if re.fullmatch(r"[0# -]+", for_positives) else 0
