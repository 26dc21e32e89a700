"""Spreadsheets in and out: CSV and XLSX."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import xlsxwriter

from dealerassist.common.refusal import Refusal
from dealerassist.reports.formats.workbooks import open_workbook

MAX_BYTES = 20 * 2**20
MAX_UNPACKED = 200 * 2**20
MAX_ROWS = 200_000
MAX_COLUMNS = 100
MAX_A_LINE = 2**20
HEADER_WITHIN = 30
EXACT_DIGITS = 15
TYPES = {"csv": "text/csv", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}

Rows = Iterator[tuple[int, list[str]]]


class _Rounded(str):
    """A number with more digits than a spreadsheet keeps."""


def read_sheet(
    data: bytes, columns: Mapping[str, Sequence[str]], optional: Sequence[str] = (), ignored: list[str] | None = None
) -> Rows:
    """Each row's number and its cells in these columns, which are found by their names or other names for them.

    The header's other names are added to `ignored`.
    """
    if len(data) > MAX_BYTES:
        raise Refusal("too-large", f"A file may be at most {MAX_BYTES // 2**20} MiB.")
    names = {_plain(name): column for column, others in columns.items() for name in (column, *others)}
    is_workbook = zipfile.is_zipfile(io.BytesIO(data))
    try:
        for rows in _workbook(data) if is_workbook else _text(data):
            for number, cells in _first_rows(rows):
                found = [names.get(_plain(cell)) for cell in cells]
                if all(column in found for column in columns if column not in optional):
                    named = [place for place, cell in enumerate(cells) if cell.strip()]
                    if ignored is not None:
                        ignored += [cells[place].strip() for place in named if not found[place]]
                    body = rows if is_workbook else _no_wider(rows, named[-1] + 1)
                    yield from _body(body, number, found, list(columns), names)
                    return
    except csv.Error as error:
        raise Refusal("bad-file", str(error)) from None
    except Refusal:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise Refusal("bad-file", f"The file is damaged, or is neither CSV nor XLSX ({error}).") from None
    needed = ", ".join(column for column in columns if column not in optional)
    raise Refusal("bad-file", f"No header is in the first {HEADER_WITHIN} rows. It must name these columns: {needed}.")


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def _first_rows(rows: Rows) -> Rows:
    with suppress(csv.Error):  # quoted cells are malformed until the right separator is tried
        yield from islice(rows, HEADER_WITHIN)


def _no_wider(rows: Rows, width: int) -> Rows:
    for number, cells in rows:
        if any(cell.strip() for cell in cells[width:]):
            raise Refusal(
                "bad-file", f"Row {number} has more cells than the header. Put quotes round a cell that holds a comma."
            )
        yield number, cells


def _body(rows: Rows, header: int, found: list[str | None], columns: list[str], names: Mapping[str, str]) -> Rows:
    if twice := next((column for column in columns if found.count(column) > 1), None):
        raise Refusal("bad-file", f"Row {header} has two columns for {twice}.")
    places = [found.index(column) if column in found else MAX_COLUMNS for column in columns]
    for number, cells in rows:
        if number > MAX_ROWS:
            raise Refusal("too-large", f"A file may have at most {MAX_ROWS:,} rows.")
        if any(place < len(cells) and isinstance(cells[place], _Rounded) for place in places):
            raise Refusal(
                "bad-file",
                f"Row {number} has a number of more than {EXACT_DIGITS} digits, which a spreadsheet rounds. "
                "Format the column as text, and enter it again.",
            )
        wanted = [cells[place].strip() if place < len(cells) else "" for place in places]
        header_again = all(
            names.get(_plain(cell)) == column for cell, column in zip(wanted, columns, strict=True) if cell
        )
        if not header_again:  # which an empty row also is
            yield number, wanted


def _text(data: bytes) -> Iterator[Rows]:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal(
            "bad-file", "The file is neither XLSX nor UTF-8 text. Save it as XLSX, or as CSV UTF-8."
        ) from None
    if any(not re.search(r"[\r\n]", text[at - MAX_A_LINE : at]) for at in range(MAX_A_LINE, len(text), MAX_A_LINE)):
        raise Refusal("too-large", "The file has a line of more than a million characters.")
    for separator in ",;\t|":
        yield _separated(text, separator)


def _separated(text: str, separator: str) -> Rows:
    number = 0
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for number, cells in enumerate(reader, 1):
            yield number, cells[:MAX_COLUMNS]
    except csv.Error as error:
        raise csv.Error(f"Row {number + 1} cannot be read: look for a quote that is not closed ({error}).") from None


def _workbook(data: bytes) -> Iterator[Rows]:
    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED:
        raise Refusal("too-large", f"A workbook may unpack to at most {MAX_UNPACKED // 2**20} MiB.")
    for sheet in open_workbook(data).worksheets:
        sheet.reset_dimensions()  # some programs write them wrongly, and rows past them would be left out
        yield enumerate(([*map(_cell, row[:MAX_COLUMNS])] for row in sheet.iter_rows()), 1)


def _cell(cell: Any) -> str:
    value = int(cell.value) if isinstance(cell.value, float) and cell.value.is_integer() else cell.value
    if type(value) is not int:
        return "" if value is None else str(value)
    if abs(value) >= 10**EXACT_DIGITS:
        return _Rounded(value)
    padded = re.fullmatch(r'[0 "\\-]+', cell.number_format or "")  # such as 000000 or 0000-0000: it shows leading zeros
    return str(value).zfill(padded[0].count("0") if padded else 0)


def write_sheet(form: str, heading: Sequence[str], rows: Iterable[Sequence[str]]) -> bytes:
    if form == "csv":
        text = io.StringIO()
        csv.writer(text).writerows([heading, *rows])
        return text.getvalue().encode("utf-8-sig")
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}) as book:
        sheet = book.add_worksheet()
        sheet.set_column(0, len(heading) - 1, 20, book.add_format({"num_format": "@"}))
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, heading, book.add_format({"bold": True}))
        for number, row in enumerate(rows, 1):
            sheet.write_row(number, 0, row)
    return out.getvalue()
