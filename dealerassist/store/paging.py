"""Reading a long run of rows that never change, a page at a time, so that no transaction stays open."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select

ROWS_A_PAGE = 500


def pages(
    conn: Connection, query: Select[Any], key: ColumnElement[int], first: int, stop: int
) -> Iterator[Sequence[Any]]:
    """The rows with `first <= key < stop`, in the order of `key`, which must be one of the query's columns."""
    query = query.where(key < stop).order_by(key).limit(ROWS_A_PAGE)
    page = conn.execute(query.where(key >= first)).all()
    while page:
        yield page
        last = page[-1]._mapping[key]
        if last == first:
            return
        # Someone who edits the database could add a second row with the same key. Asking for `key > last` would
        # hide that row from `verify`, so the next page starts at `last` again, and drops the one row already given.
        first = last
        page = conn.execute(query.where(key >= first)).all()[1:]
