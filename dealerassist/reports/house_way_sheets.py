"""A house-way chart as a spreadsheet."""

from dealerassist.reports.formats.imported_rows import ImportedRows
from dealerassist.reports.formats.spreadsheets import write_sheet
from dealerassist.reports.import_columns import CHART
from dealerassist.rules.banked.games import tiles_chart


def read(data: bytes) -> str:
    return tiles_chart.read_chart(ImportedRows(data, CHART))


def write(form: str, chart: str | None) -> bytes:
    return write_sheet(form, tiles_chart.COLUMNS, tiles_chart.rows(chart))


def summary(chart: str) -> str:
    changed = sum(ours != theirs for ours, theirs in zip(tiles_chart.rows(None), tiles_chart.rows(chart), strict=True))
    chart_id = tiles_chart.chart_id(chart)
    return f"It sets {changed:,} of the {len(chart):,} kinds of hand otherwise than ours. Its id is {chart_id}"
