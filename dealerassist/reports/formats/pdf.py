"""A report to print. ReportLab's own fonts garble most of the world's names, so each letter gets a font that has it."""

import textwrap
from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from itertools import groupby
from typing import IO, Any

from reportlab.lib.pagesizes import landscape, letter
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from dealerassist.reports.formats.writers import ReportRun, plain
from dealerassist.reports.report import Column

WIDTH, HEIGHT = landscape(letter)
MARGIN, SIZE, LINE = 30, 6.5, 8.5
_FONTS = {
    "sans": ("fontpkg-noto-sans", "fontpkg_noto_sans/files/NotoSans[wdth,wght].ttf"),
    **{
        name: ("justmytype-intl-cjk", f"justmytype_intl_cjk/fonts/ofl/notosans{name}/NotoSans{name.upper()}[wght].ttf")
        for name in ("sc", "kr", "tc", "jp")
    },
}


@cache
def _letters(font: str) -> Any:
    """Loads the font, the first time that a letter needs it."""
    package, path = _FONTS[font]
    loaded = TTFont(font, str(distribution(package).locate_file(path)))
    pdfmetrics.registerFont(loaded)
    return loaded.face.charToGlyph


@cache
def _drawn(letter: str) -> tuple[str, str, float]:
    """Its font, its text and its width. One that no font has is spelt out, and never dropped."""
    font = next((font for font in _FONTS if ord(letter) in _letters(font)), None)
    font, text = (font, letter) if font else ("sans", f"[U+{ord(letter):04X}]")
    return font, text, pdfmetrics.stringWidth(text, font, 1)


def _width(text: str) -> float:
    return SIZE * sum(_drawn(letter)[2] for letter in text)


def _wrapped(text: str, room: float) -> list[str]:
    width = _width(text)
    if width <= room:
        return [text]
    return textwrap.wrap(text, max(1, int(0.9 * len(text) * room / width))) or [""]


class _Pages:
    def __init__(self, out: IO[bytes], title: str, footer: str) -> None:
        self.canvas, self.y, self._footer = Canvas(out, (WIDTH, HEIGHT), pageCompression=1), HEIGHT - MARGIN, footer
        self.canvas.setTitle(title)

    def draw(self, x: float, text: str, size: float = SIZE) -> None:
        line = self.canvas.beginText(x, self.y)
        for font, letters in groupby(map(_drawn, text), lambda drawn: drawn[0]):
            line.setFont(font, size)
            line.setTextRenderMode(0 if font == "sans" else 2)  # those fonts' default weight is a hairline
            line.textOut("".join(drawn[1] for drawn in letters))
        line.setTextRenderMode(0)
        self.canvas.setLineWidth(size / 28)
        self.canvas.drawText(line)

    def make_room(self, lines: int) -> bool:
        if self.y - lines * LINE > MARGIN:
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
            self.y -= LINE


def write_pdf(taken: ReportRun, out: IO[bytes]) -> None:
    columns, (title, *about) = taken.report.columns, taken.about()
    scale = (WIDTH - 2 * MARGIN) / sum(column.width for column in columns)
    footer = f"{taken.report.title}, from the log at {taken.source.size:,} entries."
    pages = _Pages(out, title, footer if taken.source.checkpoint else f"{footer} NOT SIGNED.")

    def row(cells: Sequence[str], heading: bool = False) -> None:
        wrapped = [
            _wrapped(cell, c.width * scale - 4) if heading or c.kind == "text" else [cell]
            for cell, c in zip(cells, columns, strict=True)
        ]
        if pages.make_room(max(map(len, wrapped))) and not heading:
            row([column.name for column in columns], heading=True)
        top, x = pages.y, float(MARGIN)
        for lines, column in zip(wrapped, columns, strict=True):
            for n, line in enumerate(filter(None, lines)):
                pages.y = top - n * LINE
                right = column.kind in ("money", "number")
                pages.draw(x + (column.width * scale - 6 - _width(line) if right else 0), line)
            x += column.width * scale
        pages.y = top - max(map(len, wrapped)) * LINE - 1.5
        pages.canvas.setLineWidth(0.6 if heading else 0.1)
        pages.canvas.line(MARGIN, pages.y + LINE - 1, WIDTH - MARGIN, pages.y + LINE - 1)

    pages.draw(MARGIN, title, 11)
    pages.y -= 14
    pages.paragraphs([*about, ""])
    row([column.name for column in columns], heading=True)
    for cells in taken.rows("pdf"):
        row([*map(_cell, cells, columns)])
    if any(column.totalled for column in columns):
        row(["Total" if i == 0 else _cell(total, columns[i]) for i, total in enumerate(taken.totals)], heading=True)
    pages.paragraphs(["", f"{taken.count:,} rows. Columns:", *(f"{column.name}: {column.means}" for column in columns)])
    pages.finish_page()
    pages.canvas.save()


def _cell(value: Any, column: Column) -> str:
    return f"{value:%Y-%m-%d %H:%M:%S %Z}" if value and column.kind == "time" else plain(value, column)
