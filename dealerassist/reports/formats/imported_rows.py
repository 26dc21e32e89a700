"""The rows of a CSV or XLSX file that someone brings, in the columns that an import wants."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice

from dealerassist.common.refusal import Refusal, quoted
from dealerassist.reports.formats import csv_files
from dealerassist.reports.formats.csv_spills import Spills
from dealerassist.reports.formats.headers import Column, HeaderFinder, picked
from dealerassist.reports.formats.sheets import Sheet, Unreadable
from dealerassist.reports.formats.spreadsheets import MAX_BYTES

MAX_ROWS = 200_000
HEADER_WITHIN = 30
_MOST_NAMED = 12
_ERROR = re.compile(r"#(N/A|(NULL|DIV/0|VALUE|REF|NUM|SPILL|CALC|FIELD|BLOCKED)!|NAME\?|#{2,})|Err:\d{3}")
_TOTAL = re.compile(r"(grand |sub-?)?totals?:?|number of \w+:?", re.IGNORECASE)
_FOOTER = re.compile(r"\b(sub)?totals?\b|^page \d|^printed\b", re.IGNORECASE)
# These are nobody's name, so they are skipped even where one cell is enough for a row, as in a list of names.
_NEVER_A_VALUE = re.compile(
    r"(grand |sub-?)?totals?\b([^:=]*[:=].*|\W+\d.*| (records|rows|names|patrons|people|entries)\b.*)"
    r"|(count|record count|records|rows|number of [\w ]+) ?[:=].*"
    r"|\d[\d,]* (records?|rows?|names?|patrons?|people|persons?|entries|in all|total)\b.*"
    r"|page \d.*|(printed|generated)\b\D*\d.*|\W*end of (list|report|file)\W*",
    re.IGNORECASE | re.DOTALL,
)
_NO_VALUE = ("null", "n/a", "none", "-")

Row = tuple[str, list[str]]  # where it is, as `7` or `7 of sheet 'Monday'`, and a cell for each column


class ImportedRows:
    """Read it once. After that, `remarks` says what was left out."""

    def __init__(self, data: bytes, columns: Sequence[Column], chosen: Mapping[str, str] | None = None) -> None:
        """`chosen` has any headings that the user gave, by the name of each one's column."""
        if len(data) > MAX_BYTES:
            raise Refusal("too-large", f"A file may be at most {MAX_BYTES // 2**20} MiB.")
        self._data = data
        self._columns = columns
        self._finder = HeaderFinder(columns, chosen or {})
        self._rows_read = 0
        self._ignored_columns: list[str] = []
        self._hidden_sheets: list[str] = []
        self._totals: list[str] = []
        self._rows_by_sheet = Counter[str]()
        self._encoding: str | None = None
        self._other_sheets: list[str] = []
        self._sheets_with_cells: set[str] = set()
        self._likeliest_header: list[str] = []

    @property
    def remarks(self) -> list[str]:
        left_out = {
            "These columns are ignored": self._ignored_columns,
            "These are taken for totals or footers, and are left out": self._totals,
            "These sheets lack the columns, and are left out": self._other_sheets,
            "These sheets are hidden, and are left out": self._hidden_sheets,
        }
        remarks = [f"{why}: {_listed(names)}." for why, names in left_out.items() if names]
        if len(self._rows_by_sheet) > 1:
            counts = ", ".join(f"{quoted(name)} {rows:,}" for name, rows in self._rows_by_sheet.items())
            remarks.insert(0, f"Rows are read from several sheets: {counts}.")
        if self._encoding == "cp1252":
            remarks.append("It is read as Windows-1252. If any letters look wrong, save it as XLSX or CSV UTF-8.")
        return remarks

    def __iter__(self) -> Iterator[Row]:
        try:
            yield from self._of_workbook() if zipfile.is_zipfile(io.BytesIO(self._data)) else self._of_text()
        except csv.Error as error:
            raise Refusal("bad-file", str(error)) from None
        except Refusal:
            raise
        except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
            raise Refusal("bad-file", f"The file is damaged, or is neither CSV nor XLSX ({error}).") from None

    def _of_text(self) -> Iterator[Row]:
        for sheet in csv_files.readings(self._data):
            if header := self._find_header(sheet):
                self._encoding = sheet.encoding
                yield from self._below(header, sheet, "")
                return
        raise self._no_header()

    def _of_workbook(self) -> Iterator[Row]:
        from dealerassist.reports.formats import workbook_cells  # with openpyxl, which is slow to import

        sheets = list(workbook_cells.sheets(self._data))
        self._hidden_sheets = [sheet.name for sheet in sheets if sheet.is_hidden]
        visible = [sheet for sheet in sheets if not sheet.is_hidden]
        has_header = False
        for sheet in visible:
            if header := self._find_header(sheet):
                has_header = True
                yield from self._below(header, sheet, f" of sheet {quoted(sheet.name)}" if visible[1:] else "")
            elif sheet.name in self._sheets_with_cells:
                self._other_sheets.append(sheet.name)
        if not has_header:
            self._other_sheets = []
            raise self._no_header()

    def _find_header(self, sheet: Sheet) -> tuple[int, list[str]] | None:
        with suppress(csv.Error):  # quoted cells are malformed until the right separator is tried
            for number, cells in islice(sheet.rows, HEADER_WITHIN):
                self._count_a_row()
                if not self._finder.missing(cells):
                    return number, cells
                if any(cells):
                    self._sheets_with_cells.add(sheet.name)
                self._likeliest_header = max(self._likeliest_header, cells, key=self._likeness)
        return None

    def _likeness(self, cells: list[str]) -> tuple[int, int]:
        return -len(self._finder.missing(cells)), sum(bool(cell.strip()) for cell in cells)

    def _no_header(self) -> Refusal:
        headings = [cell.strip() for cell in self._likeliest_header if cell.strip()]
        nearest = f" The nearest row has {_listed(headings)}." if headings else ""
        advice = (
            f"No header in the first {HEADER_WITHIN} rows has every column.{nearest} "
            f"Add these columns, or say which they are: {', '.join(self._finder.missing(headings))}."
        )
        return Refusal("bad-file", " ".join([advice, *self.remarks]))

    def _count_a_row(self) -> None:
        self._rows_read += 1
        if self._rows_read > MAX_ROWS:
            raise Refusal("too-large", f"A file may have at most {MAX_ROWS:,} rows.")

    def _below(self, header: tuple[int, list[str]], sheet: Sheet, of_sheet: str) -> Iterator[Row]:
        headings = [cell.strip() for cell in header[1]]
        places = self._finder.places(headings, f"{header[0]}{of_sheet}")
        used = {place for of_column in places for place in of_column}
        self._ignored_columns += [heading for place, heading in enumerate(headings) if heading and place not in used]
        spills = Spills(header[1], self._columns, places, sheet.separator) if sheet.separator else None
        header_again = [cell.casefold() for cell in picked(headings, places)]
        headed = {place for place, heading in enumerate(headings) if heading}
        unheaded: set[int] = set()

        for number, cells in sheet.rows:
            self._count_a_row()
            row, wanted = f"{number}{of_sheet}", picked(cells, places)
            is_empty_or_a_header = all(
                cell.casefold() in ("", heading) for cell, heading in zip(wanted, header_again, strict=True)
            )
            if is_empty_or_a_header:
                continue
            if label := self._label_of_a_total(cells, wanted):
                self._totals.append(label)
                continue
            if spills:
                spills.look_at(row, cells)
            self._require_readable(row, cells, places)
            unheaded.update(place for place, cell in enumerate(cells) if cell and place not in headed)
            self._rows_by_sheet[sheet.name] += 1
            yield row, [self._value(cell, column) for cell, column in zip(wanted, self._columns, strict=True)]
        if unheaded:
            from openpyxl.utils import get_column_letter

            self._ignored_columns += [f"column {get_column_letter(place + 1)}" for place in sorted(unheaded)]
        if spills:
            spills.require_none()

    def _label_of_a_total(self, cells: list[str], wanted: list[str]) -> str | None:
        label = next(cell.strip() for cell in cells if cell.strip())
        required = [cell for cell, column in zip(wanted, self._columns, strict=True) if not column.optional]
        if any(cell.startswith(label) and _NEVER_A_VALUE.fullmatch(cell) for cell in required):
            return label
        return label if _TOTAL.fullmatch(label) or (not all(required) and _FOOTER.search(label)) else None

    @staticmethod
    def _value(cell: str, column: Column) -> str:
        """Databases write a word where there is no value."""
        return "" if column.optional and cell.casefold() in _NO_VALUE else cell

    def _require_readable(self, row: str, cells: list[str], places: list[list[int]]) -> None:
        for column, of_column in zip(self._columns, places, strict=True):
            for cell in (cells[place] for place in of_column if place < len(cells)):
                if isinstance(cell, Unreadable):
                    raise Refusal("bad-file", f"Row {row}: {column.name} {cell}")
                if _ERROR.fullmatch(cell.strip()):
                    raise Refusal("bad-file", f"Row {row}: {column.name} is an error cell, {cell.strip()}.")


def _listed(names: list[str]) -> str:
    each_once = list(dict.fromkeys(names))
    more = f" and {len(each_once) - _MOST_NAMED} more" if each_once[_MOST_NAMED:] else ""
    return ", ".join(map(quoted, each_once[:_MOST_NAMED])) + more
