"""Spreadsheets in and out: CSV and XLSX."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import openpyxl
import xlsxwriter

from dealerassist.rules.refusal import Refusal

MOST_BYTES = 20 * 2**20
MOST_UNPACKED = 200 * 2**20
MOST_ROWS = 200_000
MOST_COLUMNS = 100
HEADER_WITHIN = 30
TYPES = {"csv": "text/csv", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}

Rows = Iterator[tuple[int, list[str]]]


def read_sheet(data: bytes, columns: Mapping[str, Sequence[str]], optional: Sequence[str] = ()) -> Rows:
    """Each row's number and its cells in these columns, which are found by their names or other names for them."""
    if len(data) > MOST_BYTES:
        raise Refusal("too-large", f"A file may be at most {MOST_BYTES // 2**20} MiB.")
    names = {_plain(name): column for column, others in columns.items() for name in (column, *others)}
    try:
        for rows in _workbook(data) if zipfile.is_zipfile(io.BytesIO(data)) else _text(data):
            for number, cells in islice(rows, HEADER_WITHIN):
                found = [names.get(_plain(cell)) for cell in cells]
                if all(column in found for column in columns if column not in optional):
                    yield from _body(rows, number, found, list(columns), names)
                    return
    except Refusal:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise Refusal("bad-file", f"The file is damaged, or is neither CSV nor XLSX ({error}).") from None
    needed = ", ".join(column for column in columns if column not in optional)
    raise Refusal("bad-file", f"No header is in the first {HEADER_WITHIN} rows. It must name these columns: {needed}.")


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def _body(rows: Rows, header: int, found: list[str | None], columns: list[str], names: Mapping[str, str]) -> Rows:
    if twice := next((column for column in columns if found.count(column) > 1), None):
        raise Refusal("bad-file", f"Row {header} has two columns for {twice}.")
    places = [found.index(column) if column in found else MOST_COLUMNS for column in columns]
    for number, cells in rows:
        if number > MOST_ROWS:
            raise Refusal("too-large", f"A file may have at most {MOST_ROWS:,} rows.")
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
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        yield enumerate((cells[:MOST_COLUMNS] for cells in reader), 1)


def _workbook(data: bytes) -> Iterator[Rows]:
    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MOST_UNPACKED:
        raise Refusal("too-large", f"A workbook may unpack to at most {MOST_UNPACKED // 2**20} MiB.")
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()  # some programs write them wrongly, and rows past them would be left out
        yield enumerate(([*map(_cell, row[:MOST_COLUMNS])] for row in sheet.iter_rows(values_only=True)), 1)


def _cell(value: Any) -> str:
    return "" if value is None else str(int(value) if isinstance(value, float) and value.is_integer() else value)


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
