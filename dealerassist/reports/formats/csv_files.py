"""The cells of a CSV file."""

import csv
import io
import re
from collections.abc import Iterator

from charset_normalizer import from_bytes

from dealerassist.common.refusal import Refusal
from dealerassist.reports.formats.sheets import MAX_COLUMNS, AfterASpace, Sheet

MAX_A_LINE = 2**20
_SEPARATORS = ",;\t|"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # Excel's CSV UTF-8, Unicode text, and plain CSV
_KEPT_AS_TEXT = re.compile(r"""="([^"]*)"|'(\d+)""")  # how people stop Excel from dropping leading zeros


def readings(data: bytes) -> list[Sheet]:
    """The file once for each separator. The right one is that which finds a header."""
    # Not `best()`, nor the usual threshold: they judge by how much the text looks like prose, which names do not.
    possible = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100)
    decoded = min(possible, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if decoded is None or "\0" in (text := str(decoded)):
        raise Refusal("bad-file", "The file is neither XLSX nor text that we can read. Save it as XLSX or CSV UTF-8.")
    if any(not re.search(r"[\r\n]", text[at - MAX_A_LINE : at]) for at in range(MAX_A_LINE, len(text), MAX_A_LINE)):
        raise Refusal("too-large", "The file has a line of more than a million characters.")
    return [Sheet("", _rows(text, each), separator=each, encoding=decoded.encoding) for each in _SEPARATORS]


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    number = 0
    file = io.StringIO(text, newline="")
    reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True)
    start = 0
    try:
        for number, cells in enumerate(reader, 1):
            as_typed, start = text[start : file.tell()], file.tell()
            yield number, [_cell(cell, as_typed) for cell in cells[:MAX_COLUMNS]]
    except csv.Error as error:
        raise csv.Error(
            f"Row {number + 1} cannot be read: look for a quote that is not closed, or not doubled ({error})."
        ) from None


def _cell(text: str, row_as_typed: str) -> str:
    if text[:1].isalpha() and f", {text}" in row_as_typed and f",{text}" not in row_as_typed:
        return AfterASpace(text)
    kept = _KEPT_AS_TEXT.fullmatch(text.strip())
    return (kept[1] or kept[2] or "") if kept else text
