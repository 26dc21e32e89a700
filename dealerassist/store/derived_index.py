"""Holding the stored search index against a remade one, and putting it right in place.

The index grows meanwhile, so each span is read, or written, in a transaction of its own.
"""

import time
from itertools import count

from sqlalchemy import Connection, bindparam, select

from dealerassist.audit.entry import read_entry
from dealerassist.audit.hash_checks import Fault
from dealerassist.store import log, log_lines, search, terms
from dealerassist.store.database import Database
from dealerassist.store.scratch import Remade
from dealerassist.store.terms import MARK, SPAN, TERMS

_SECONDS_BETWEEN_SPANS = 0.02  # for the taps that have waited meanwhile


def compare(database: Database, remade: Remade) -> None:
    fault = Fault("The search index is not what the log gives. `dealerassist rebuild` remakes it.")
    for span in count():
        with database.snapshot() as conn:
            indexed = terms.indexed(conn)
            if not 0 <= indexed <= log.head(conn).size:
                raise fault
            stop = min((span + 1) * SPAN, indexed)
            expected, stored = _expected(conn, remade, span, stop), _stored(conn, span)
            has_more = (
                stop == indexed and conn.execute(select(TERMS.c.span).where(TERMS.c.span > span).limit(1)).first()
            )
        if has_more or _differing(stored, expected):
            raise fault
        if stop == indexed:
            return


def repair(database: Database, remade: Remade) -> None:
    """It also brings the index up to the head. No row that is right is ever missing, so searches go on meanwhile."""
    for span in count():
        end = (span + 1) * SPAN
        with database.snapshot() as conn:
            size, indexed = log.head(conn).size, terms.indexed(conn)
            expected = _expected(conn, remade, span, min(end, size))
            if end <= indexed <= size and not _to_write(_stored(conn, span), expected):
                continue
        with database.write() as conn:
            if _write_span(conn, span, expected, min(end, size)):
                return
        time.sleep(_SECONDS_BETWEEN_SPANS)


def _write_span(conn: Connection, span: int, expected: dict[str, int], known_to: int) -> bool:
    """`expected` has the span's entries before `known_to`. Returns whether it is the last span."""
    indexed = conn.execute(select(MARK.c.size).with_for_update()).scalar_one()
    size = log.head(conn).size
    stop = min((span + 1) * SPAN, size)
    _add_entries(conn, expected, span, known_to, stop)
    differing = _to_write(_stored(conn, span), expected)
    if unwanted := [{"unwanted": term} for term in differing if term not in expected]:
        conn.execute(TERMS.delete().where(TERMS.c.span == span, TERMS.c.term == bindparam("unwanted")), unwanted)
    terms.save(conn, terms.as_rows(span, ((term, expected[term]) for term in differing if term in expected)))
    # Moving the mark also stops a server from saving a batch that it had built on the rows as they were.
    if not stop <= indexed <= size:
        conn.execute(MARK.update().values(size=stop))
    if stop == size:
        conn.execute(TERMS.delete().where(TERMS.c.span > span))
    return stop == size


def _expected(conn: Connection, remade: Remade, span: int, stop: int) -> dict[str, int]:
    """The span's terms and bitmaps, for the entries before `stop`."""
    first = span * SPAN
    expected = remade.index_of(span)
    if stop < min(first + SPAN, remade.size):
        before_stop = (1 << max(stop - first, 0)) - 1
        expected = {term: bits & before_stop for term, bits in expected.items() if bits & before_stop}
    _add_entries(conn, expected, span, max(first, remade.size), stop)
    return expected


def _add_entries(conn: Connection, bitmaps: dict[str, int], span: int, first: int, stop: int) -> None:
    additions = terms.Additions(span)
    for seq, line in log_lines.between(conn, first, stop):
        additions.add(seq, search.terms_of(read_entry(line)))
    for term, bits in additions.bits():
        bitmaps[term] = bitmaps.get(term, 0) | bits


def _stored(conn: Connection, span: int) -> dict[str, bytes]:
    return {row.term: row.bitmap for row in conn.execute(select(TERMS).filter_by(span=span))}


def _differing(stored: dict[str, bytes], expected: dict[str, int]) -> list[str]:
    """A fault if some row cannot be read."""
    found = zip(stored, terms.unpack(stored.values()), strict=True)
    return [*(term for term, bits in found if expected.get(term) != bits), *expected.keys() - stored.keys()]


def _to_write(stored: dict[str, bytes], expected: dict[str, int]) -> list[str]:
    try:
        return _differing(stored, expected)
    except Fault:
        return [*stored.keys() | expected.keys()]
