"""Comparing a packet's file with what its evidence gives, and naming the first difference."""

import csv
import io
from collections.abc import Iterator
from itertools import zip_longest
from typing import IO

from dealerassist.audit.hash_checks import Fault

_MAX_QUOTED = 200


def same_text(name: str, expected: str, found: str) -> None:
    for number, (ours, theirs) in enumerate(zip_longest(expected.split("\n"), found.split("\n")), 1):
        if ours != theirs:
            raise Fault(f"Line {number} of {name} is {_quoted(theirs)}, but the evidence gives {_quoted(ours)}.")


def same_rows(
    name: str, expected: IO[bytes], found: IO[bytes], unchecked: str | None = None, passed_over: str | None = None
) -> None:
    """Rows are numbered as in a spreadsheet, where the headings are row 1.

    `unchecked` is the heading of a column that is not compared, and `passed_over` the first cell of such rows.
    """

    def their_rows() -> Iterator[list[str]]:
        return (row for row in _rows_in(found) if row[:1] != [passed_over])

    try:
        extra = sum(1 for _ in their_rows()) - sum(1 for _ in _rows_in(expected))
    except (csv.Error, UnicodeDecodeError):
        raise Fault(f"{name} is no longer CSV in UTF-8. A spreadsheet may have saved it again.") from None
    headings: list[str] = []
    for number, (ours, theirs) in enumerate(zip_longest(_rows_in(expected), their_rows()), 1):
        if ours == theirs:
            headings = headings or ours
            continue
        cells = zip_longest(headings or ours, ours or (), theirs or ())
        wrong = [(heading, right, given) for heading, right, given in cells if right != given]
        if headings and unchecked and [heading for heading, _, _ in wrong] == [unchecked]:
            continue
        if extra > 0:
            raise Fault(f"Row {number} of {name} is one that the evidence does not give: {_row(theirs)}.")
        if extra < 0:
            raise Fault(f"At row {number}, {name} lacks one that the evidence gives: {_row(ours)}.")
        heading, right, given = wrong[0]
        raise Fault(f"Row {number} of {name} has {heading} {_quoted(given)}, but the evidence gives {_quoted(right)}.")


def _rows_in(file: IO[bytes]) -> Iterator[list[str]]:
    """From the start of the file, which is left open."""
    file.seek(0)
    text = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
    try:
        yield from csv.reader(text)
    finally:
        if not file.closed:
            text.detach()


def _row(cells: list[str] | None) -> str:
    return _quoted(",".join(cells or ()))


def _quoted(text: str | None) -> str:
    return "nothing" if text is None else repr(text[:_MAX_QUOTED])
