"""Writing a small CSV or XLSX file, and what all spreadsheets share."""

import csv
import io
from collections.abc import Iterable, Sequence

MAX_BYTES = 20 * 2**20
TYPES = {"csv": "text/csv", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}


def write_sheet(form: str, heading: Sequence[str], rows: Iterable[Sequence[str]]) -> bytes:
    if form == "csv":
        text = io.StringIO()
        csv.writer(text).writerows([heading, *rows])
        return text.getvalue().encode("utf-8-sig")
    import xlsxwriter  # only for a workbook, as it is slow to import

    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}) as book:
        sheet = book.add_worksheet()
        sheet.set_column(0, len(heading) - 1, 20, book.add_format({"num_format": "@"}))
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, heading, book.add_format({"bold": True}))
        for number, row in enumerate(rows, 1):
            sheet.write_row(number, 0, row)
    return out.getvalue()
