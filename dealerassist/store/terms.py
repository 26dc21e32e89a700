"""How the search index is stored. The log is cut into spans, and a term has one row for each span that it is in.

A row holds a packed bitmap, with a bit for each entry of the span. So a search for several terms is an AND of a few
numbers, however many entries have each term.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import zstandard
from sqlalchemy import Connection, exists, select, text

from dealerassist.audit.hash_checks import Fault
from dealerassist.store.models import SearchMark, SearchTerm, core
from dealerassist.store.prepared import Prepared, padded

TERMS = core(SearchTerm)
MARK = core(SearchMark)
SPAN = 2**16  # entries. It is part of the stored format
Wanted = Sequence[Sequence[str]]  # groups of terms. An entry must have a term from each group
_RAREST_FIRST = "rpakst"  # by a term's letter: how few of the spans it is likely to be in
_SPANS_A_QUERY = (2, 8, 32)  # the last is repeated
_TERMS_A_QUERY = 500
_INDEXED = Prepared(select(MARK.c.size))
_SAVE = Prepared(
    text(
        "INSERT INTO search_term (term, span, bitmap) VALUES (:term, :span, :bitmap) "
        "ON CONFLICT (term, span) DO UPDATE SET bitmap = excluded.bitmap"
    )
)


def indexed(conn: Connection) -> int:
    """How many of the log's entries are in the index."""
    return int(_INDEXED.one(conn)[0])


def unpack(bitmaps: Iterable[bytes]) -> Iterator[int]:
    """Each as a number. Its lowest bit is the span's first entry."""
    unpacker = zstandard.ZstdDecompressor()
    for bitmap in bitmaps:
        try:
            if not 0 <= zstandard.frame_content_size(bitmap) <= SPAN // 8:
                raise zstandard.ZstdError
            yield int.from_bytes(unpacker.decompress(bitmap), "little")
        except (zstandard.ZstdError, TypeError):
            raise Fault("The search index cannot be read. `dealerassist rebuild` remakes it.") from None


class Additions:
    """Entries of one span, on their way into the index."""

    def __init__(self, span: int) -> None:
        self.span = span
        self._places: dict[str, list[int]] = defaultdict(list)

    def add(self, seq: int, terms: Iterable[str]) -> None:
        for term in terms:
            self._places[term].append(seq % SPAN)

    def bits(self) -> Iterator[tuple[str, int]]:
        for term, places in self._places.items():
            bitmap = bytearray(max(places) // 8 + 1)
            for place in places:
                bitmap[place // 8] |= 1 << place % 8
            yield term, int.from_bytes(bitmap, "little")

    def rows(self, conn: Connection) -> list[dict[str, Any]]:
        """For `save`. Each has what its row holds already."""
        rows, added = [], self.bits()
        while some := dict(islice(added, _TERMS_A_QUERY)):
            is_added = TERMS.c.term.in_(padded([*some]))
            query = select(TERMS.c.term, TERMS.c.bitmap).where(TERMS.c.span == self.span, is_added)
            stored = conn.execute(query).all()
            for row, bits in zip(stored, unpack(row.bitmap for row in stored), strict=True):
                some[row.term] |= bits
            rows += as_rows(self.span, some.items())
        return rows


def as_rows(span: int, bitmaps: Iterable[tuple[str, int]]) -> list[dict[str, Any]]:
    """For `save`, from each term and its bitmap as a number."""
    pack = zstandard.ZstdCompressor().compress
    return [
        {"term": term, "span": span, "bitmap": pack(bits.to_bytes((bits.bit_length() + 7) // 8, "little"))}
        for term, bits in bitmaps
    ]


def save(conn: Connection, rows: Sequence[dict[str, Any]]) -> None:
    _SAVE.run_each(conn, rows)


def matching(conn: Connection, wanted: Wanted, start: int, stop: int) -> Iterator[int]:
    """The indexed entries from `start` up to `stop` that are wanted, newest first."""
    for _, seqs in matching_by_span(conn, wanted, start, stop):
        yield from seqs


def matching_by_span(conn: Connection, wanted: Wanted, start: int, stop: int) -> Iterator[tuple[int, Iterator[int]]]:
    """As `matching`, under the first entry of each span that had to be looked at."""
    every_term = [term for group in wanted for term in group]
    for spans in _spans_with(conn, wanted, start, stop):
        rows = conn.execute(select(TERMS).where(TERMS.c.term.in_(every_term), TERMS.c.span.in_(spans))).all()
        by_span: dict[int, dict[str, int]] = defaultdict(dict)
        for (term, span, _), bits in zip(rows, unpack(row.bitmap for row in rows), strict=True):
            by_span[span][term] = bits
        for span in spans:
            first = span * SPAN
            found = (1 << min(stop - first, SPAN)) - (1 << max(start - first, 0))  # every entry in the range
            for group in wanted:
                in_group = 0
                for term in by_span[span].keys() & group:
                    in_group |= by_span[span][term]
                found &= in_group
            yield first, _highest_first(found, first)


def _spans_with(conn: Connection, wanted: Wanted, start: int, stop: int) -> Iterator[Sequence[int]]:
    """Those that have a term of each group, newest first, and a few at a time."""
    if start >= stop or not all(wanted):
        return
    rarest, *others = sorted(wanted, key=lambda group: _RAREST_FIRST.index(group[0][0]))
    query = select(TERMS.c.span).distinct().where(TERMS.c.term.in_(rarest), TERMS.c.span >= start // SPAN)
    for group in others:
        other = TERMS.alias()
        query = query.where(exists().where(other.c.term.in_(group), other.c.span == TERMS.c.span))
    newest, limits = (stop - 1) // SPAN, iter(_SPANS_A_QUERY)
    while newest >= start // SPAN:
        limit = next(limits, _SPANS_A_QUERY[-1])
        spans = conn.scalars(query.where(TERMS.c.span <= newest).order_by(TERMS.c.span.desc()).limit(limit)).all()
        if spans:
            yield spans
        if len(spans) < limit:
            return
        newest = spans[-1] - 1


def _highest_first(bits: int, first: int) -> Iterator[int]:
    while bits:
        place = bits.bit_length() - 1
        yield first + place
        bits ^= 1 << place
