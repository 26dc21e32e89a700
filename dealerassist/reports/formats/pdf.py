"""A report to print: a table on landscape pages, with its headings repeated on each."""

import textwrap
from collections.abc import Sequence
from itertools import groupby
from typing import IO, Any

from reportlab.lib.pagesizes import landscape, letter
from reportlab.pdfgen.canvas import Canvas

from dealerassist.reports.formats.pdf_fonts import printed
from dealerassist.reports.formats.writers import ReportRun, plain
from dealerassist.reports.report import Column

WIDTH, HEIGHT = landscape(letter)
MARGIN = 30  # points, as are all lengths here
FONT_SIZE = 6.5
LINE_HEIGHT = 8.5


def _width(text: str) -> float:
    return FONT_SIZE * sum(printed(character).width for character in text)


def _wrapped(text: str, room: float) -> list[str]:
    width = _width(text)
    if width <= room:
        return [text]
    return textwrap.wrap(text, max(1, int(0.9 * len(text) * room / width))) or [""]


class _Pages:
    def __init__(self, out: IO[bytes], title: str, footer: str) -> None:
        self.canvas = Canvas(out, (WIDTH, HEIGHT), pageCompression=1)
        self.canvas.setTitle(title)
        self.y = HEIGHT - MARGIN
        self._footer = footer

    def draw(self, x: float, text: str, size: float = FONT_SIZE) -> None:
        line = self.canvas.beginText(x, self.y)
        for font, characters in groupby(map(printed, text), key=lambda character: character.font):
            line.setFont(font, size)
            line.textOut("".join(character.text for character in characters))
        self.canvas.drawText(line)

    def make_room(self, lines: int) -> bool:
        if self.y - lines * LINE_HEIGHT > MARGIN:
            return False
        self.finish_page()
        return True

    def finish_page(self) -> None:
        self.y = MARGIN - 12
        self.draw(MARGIN, f"{self._footer} Page {self.canvas.getPageNumber()}.")
        self.canvas.showPage()
        self.y = HEIGHT - MARGIN

    def paragraphs(self, texts: Sequence[str]) -> None:
        for line in (line for text in texts for line in _wrapped(text, WIDTH - 2 * MARGIN)):
            self.make_room(1)
            self.draw(MARGIN, line)
            self.y -= LINE_HEIGHT


def write_pdf(run: ReportRun, out: IO[bytes]) -> None:
    columns = run.report.columns
    title, *about = run.about()
    scale = (WIDTH - 2 * MARGIN) / sum(column.width for column in columns)
    footer = f"{run.report.title}, from the log at {run.source.size:,} entries."
    pages = _Pages(out, title, footer if run.source.checkpoint else f"{footer} NOT SIGNED.")

    def row(cells: Sequence[str], heading: bool = False) -> None:
        wrapped = [
            _wrapped(cell, c.width * scale - 4) if heading or c.kind == "text" else [cell]
            for cell, c in zip(cells, columns, strict=True)
        ]
        if pages.make_room(max(map(len, wrapped))) and not heading:
            row([column.name for column in columns], heading=True)
        top = pages.y
        x = float(MARGIN)
        for lines, column in zip(wrapped, columns, strict=True):
            for n, line in enumerate(filter(None, lines)):
                pages.y = top - n * LINE_HEIGHT
                right = column.kind in ("money", "number", "percent")
                pages.draw(x + (column.width * scale - 6 - _width(line) if right else 0), line)
            x += column.width * scale
        pages.y = top - max(map(len, wrapped)) * LINE_HEIGHT - 1.5
        pages.canvas.setLineWidth(0.6 if heading else 0.1)
        pages.canvas.line(MARGIN, pages.y + LINE_HEIGHT - 1, WIDTH - MARGIN, pages.y + LINE_HEIGHT - 1)

    pages.draw(MARGIN, title, 11)
    pages.y -= 14
    pages.paragraphs([*about, ""])
    row([column.name for column in columns], heading=True)
    for cells in run.rows("pdf"):
        row([*map(_cell, cells, columns)])
    if any(column.totalled for column in columns):
        row(["Total" if i == 0 else _cell(total, columns[i]) for i, total in enumerate(run.totals)], heading=True)
    pages.paragraphs(["", f"{run.count:,} rows. Columns:", *(f"{column.name}: {column.means}" for column in columns)])
    pages.finish_page()
    pages.canvas.save()


def _cell(value: Any, column: Column) -> str:
    return f"{value:%Y-%m-%d %H:%M:%S %Z}" if value and column.kind == "time" else plain(value, column)
