"""A report as CSV, XLSX or JSON. Every form has the same rows, the same totals and the same account of itself."""

import csv
import io
import tempfile
import time
import zipfile
from collections.abc import Iterator
from datetime import date, datetime
from itertools import islice
from typing import IO, Any

import orjson

from dealerassist.common.refusal import Refusal
from dealerassist.reports.report import ROUND, Column, Report, ReportSource, Row
from dealerassist.table.closing import PAPER, round_name

MAX_ROWS = {"xlsx": 500_000, "pdf": 20_000, "json": 100_000}
ON_SCREEN = 500
NOT_SIGNED = "NOT SIGNED: signing has stopped, so no checkpoint covers this."


class ReportRun:
    """A report's rows on their way out, adding themselves up."""

    def __init__(self, report: Report, source: ReportSource) -> None:
        self.report = report
        self.source = source
        self.count = 0
        self.totals: list[Any] = [0 if column.totalled else None for column in report.columns]

    def rows(self, form: str = "") -> Iterator[Row]:
        summed = [i for i, total in enumerate(self.totals) if total is not None]
        names_sheets = ROUND in self.report.columns and form in (
            "screen",
            "xlsx",
            "pdf",
        )  # a program gets the log's number
        round_at = self.report.columns.index(ROUND) if names_sheets else 0
        for row in self.report.rows(self.source):
            self.count += 1
            if self.count > MAX_ROWS.get(form, self.count):
                raise too_many(form)
            for i in summed:
                self.totals[i] += row[i] or 0
            if names_sheets and (row[round_at] or 0) > PAPER:
                row = [*row[:round_at], round_name(row[round_at]), *row[round_at + 1 :]]
            yield row

    def about(self) -> list[str]:
        source = self.source
        scope = self.source.scope
        within = [
            f"gaming day {scope.first}" if scope.first == scope.last else f"gaming days {scope.first} to {scope.last}",
            scope.shift and f"{scope.shift} shift",
            scope.tables and f"table {', '.join(scope.tables)}",
            scope.dealer and f"dealer {source.staff(scope.dealer)}",
            scope.patrons and f"patron {source.patron(scope.patrons[0])}",
            scope.kinds and f"only {', '.join(scope.kinds)}",
            scope.company,
        ]
        signed = ["The checkpoint at that point:", *source.checkpoint.note.splitlines()] if source.checkpoint else []
        provenance = (
            f"Taken from the log at {source.size:,} entries. Times are {source.room.time_zone}, and money is dollars."
        )
        return [
            f"{self.report.title}: {source.room.name}, {', '.join(each for each in within if isinstance(each, str))}",
            self.report.about,
            provenance if signed else f"{NOT_SIGNED} {provenance}",
            *signed,
        ]

    def described(self) -> str:
        columns = [f"{column.name}: {column.means}" for column in self.report.columns]
        totals = [
            f"{c.name}: {plain(t, c)}" for c, t in zip(self.report.columns, self.totals, strict=True) if t is not None
        ]
        quoting = "Text that a spreadsheet would take for a formula has a ' before it."
        return "\n".join([*self.about(), "", "Columns", *columns, quoting, "", f"Rows: {self.count}", *totals, ""])


def too_many(form: str) -> Refusal:
    return Refusal(
        "too-large",
        f"As {form.upper()} a report may have {MAX_ROWS[form]:,} rows. Take fewer days, or take it as CSV.",
    )


def plain(value: Any, column: Column) -> str:
    if value is None:
        return ""
    if column.kind == "money":
        sign = "-" if value < 0 else ""
        dollars, cents = divmod(abs(value), 100)
        return f"{sign}{dollars}.{cents:02}"
    return value.isoformat(" ", "seconds") if isinstance(value, datetime) else str(value)


def as_text(text: str) -> str:
    return f"'{text}" if text.lstrip()[:1] in tuple("=+-@") or text[:1] in ("\t", "\r") else text


def member(files: zipfile.ZipFile, name: str) -> IO[bytes]:
    """To stream into. One that is opened by its name alone is dated 1980."""
    info = zipfile.ZipInfo(name, time.localtime()[:6])
    info.compress_type = files.compression
    return files.open(info, "w", force_zip64=True)


def write_csv(run: ReportRun, out: IO[bytes]) -> None:
    columns = run.report.columns
    text = io.TextIOWrapper(out, encoding="utf-8-sig", newline="")
    writer = csv.writer(text)
    warning = [] if run.source.checkpoint else ["NOT SIGNED"]  # a column, since a CSV has no other place for it
    writer.writerow([*(column.name for column in columns), "Log size", *warning])
    for row in run.rows():
        cells = (as_text(v or "") if c.kind == "text" else plain(v, c) for v, c in zip(row, columns, strict=True))
        writer.writerow([*cells, run.source.size, *warning])
    text.detach()


def write_json(run: ReportRun, out: IO[bytes], form: str = "json", page: int = 1) -> None:
    """For the screen, one page of rows and the totals of them all. Money is cents."""
    source = run.source
    rows = run.rows(form)
    shown = islice(rows, (page - 1) * ON_SCREEN, page * ON_SCREEN) if form == "screen" else rows
    with tempfile.TemporaryFile() as aside:  # so that a refusal comes before the first byte
        for number, row in enumerate(shown):
            if number > 0:
                aside.write(b",")
            aside.write(orjson.dumps(row, option=orjson.OPT_OMIT_MICROSECONDS))
        for _ in rows:
            continue
        head = {
            "about": run.about()[:3],
            "size": source.size,
            "checkpoint": source.checkpoint and source.checkpoint.note,
            "columns": [{"name": c.name, "kind": c.kind, "means": c.means} for c in run.report.columns],
            "count": run.count,
            "totals": run.totals,
        }
        out.write(orjson.dumps(head)[:-1] + b',"rows":[')
        aside.seek(0)
        while chunk := aside.read(2**16):
            out.write(chunk)
        out.write(b"]}")


def write_xlsx(run: ReportRun, out: IO[bytes]) -> None:
    import xlsxwriter  # only for a workbook, as it is slow to import

    columns = run.report.columns
    options = {"constant_memory": True, "remove_timezone": True}
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as aside:
        with xlsxwriter.Workbook(aside, options | {"tmpdir": folder}) as book:
            looks = {
                "money": "#,##0.00",
                "time": "yyyy-mm-dd hh:mm:ss",
                "day": "yyyy-mm-dd",
                "number": "0",
                "percent": "0.0",
                "text": "@",
            }
            formats = {kind: book.add_format({"num_format": look}) for kind, look in looks.items()}
            sheet = book.add_worksheet("Report")
            about = book.add_worksheet("About")
            sheet.freeze_panes(1, 0)
            for i, column in enumerate(columns):
                sheet.set_column(i, i, max(column.width, len(column.name)) + 2, formats[column.kind])
                sheet.write_string(0, i, column.name, book.add_format({"bold": True}))
            for number, row in enumerate(run.rows("xlsx"), 1):
                for i, (value, column) in enumerate(zip(row, columns, strict=True)):
                    if isinstance(value, str):
                        sheet.write_string(number, i, value)
                    elif isinstance(value, date):
                        sheet.write_datetime(
                            number,
                            i,
                            value.replace(microsecond=0) if isinstance(value, datetime) else value,
                            formats[column.kind],
                        )
                    elif value is not None:
                        sheet.write_number(
                            number, i, value / 100 if column.kind == "money" else value, formats[column.kind]
                        )
            about.set_column(0, 0, 120)
            if not run.source.checkpoint:
                about.activate()  # so that the warning is the first thing seen
            for number, line in enumerate(run.described().splitlines()):
                about.write_string(number, 0, line)
        aside.seek(0)
        while chunk := aside.read(2**16):
            out.write(chunk)
