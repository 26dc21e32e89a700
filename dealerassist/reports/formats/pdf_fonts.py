"""Chooses a font for each character of a PDF.

The fonts are in fonts/, and a PDF embeds the characters that it uses. ReportLab's built-in fonts will not do: the Latin
ones lack Vietnamese, and the Asian ones are not embedded, so a reader with no such font sees blanks or boxes.
"""

import io
import lzma
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from reportlab.pdfbase import pdfmetrics, ttfonts

MAIN_FONT = "NotoSans"
FONTS = (MAIN_FONT, "NotoSansDevanagari", "NotoSansCJK")  # in the order that they are tried


@dataclass(frozen=True)
class Printed:
    """How one character is printed. The width is in points, at a font size of 1."""

    font: str
    text: str
    width: float


@cache
def printed(character: str) -> Printed:
    """Uses the first font that has the character. If none has, its code is spelt out, as in [U+0E01]."""
    for font in FONTS:
        if ord(character) in load_font(font):
            return Printed(font, character, pdfmetrics.stringWidth(character, font, 1))
    spelt_out = f"[U+{ord(character):04X}]"
    return Printed(MAIN_FONT, spelt_out, pdfmetrics.stringWidth(spelt_out, MAIN_FONT, 1))


@cache
def load_font(name: str) -> Container[int]:
    """Registers a font with ReportLab, the first time that it is needed, and returns the code points that it has."""
    compressed = files("dealerassist.reports.formats").joinpath("fonts", f"{name}.ttf.xz").read_bytes()
    font = ttfonts.TTFont(name, io.BytesIO(lzma.decompress(compressed)))
    pdfmetrics.registerFont(font)
    return frozenset(font.face.charToGlyph)


_reportlab_unicode_map = ttfonts.makeToUnicodeCMap


def _unicode_map(fontname: str, subset: Sequence[int]) -> str:
    """The table that lets a PDF's text be searched and copied, with one of ReportLab's mistakes put right.

    The table must be in UTF-16, but ReportLab writes a code point above U+FFFF as five hex digits. Some Hong Kong and
    Japanese names have such characters, and would be copied as the wrong character or as nothing.
    """

    def as_utf16(match: re.Match[str]) -> str:
        character = chr(int(match[1], 16))
        return f"<{character.encode('utf-16-be').hex()}>"

    return re.sub(r"<([0-9A-F]{5})>", as_utf16, _reportlab_unicode_map(fontname, subset))


ttfonts.makeToUnicodeCMap = _unicode_map
