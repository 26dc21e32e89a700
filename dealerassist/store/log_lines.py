"""Reading the log's lines, sealed or not. Everything that reads the log comes through here.

Entries may be sealed between any two queries. So rows are read first, and only then is it asked how far the log is
sealed. A row that has gone by then is in a block.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import orjson
from sqlalchemy import Connection, Select, func, select

from dealerassist.audit.hash_checks import Fault, Stored, as_stored
from dealerassist.audit.merkle import Tree
from dealerassist.store import blocks, partial_room, terms
from dealerassist.store.blocks import Block
from dealerassist.store.models import LogEntry, core
from dealerassist.store.paging import pages
from dealerassist.store.prepared import padded

ENTRIES = core(LogEntry)
MAX_SCANNED = 50_000  # entries in one statement, so that none runs for long
_SEQS_A_QUERY = 500
_LINES = select(ENTRIES.c.seq, ENTRIES.c.line)
# How every line begins, with a pattern to be put in for its type, its table and its round.
_START = rb'\{"seq":\d+,"at":"[^"]*","type":(%s),"v":\d+,"by":\w+,"device":\w+,"table":(%s),"round":(%s),'
_ANY = rb"[^,]+"


def between(
    conn: Connection, first: int, stop: int, types: Collection[str] = (), tables: Collection[str] = ()
) -> Iterator[tuple[int, bytes]]:
    """Each `seq` and line from `first` up to `stop`. If `types` or `tables` are given, only those that have one."""
    query = _LINES.where(ENTRIES.c.type.in_([*types])) if types else _LINES
    if tables:  # by an expression, or the database would go through the table's every row, by its index
        query = query.where(func.trim(ENTRIES.c.table_id).in_([*tables]))
    is_wanted = _beginning(types, tables).match if types or tables else None
    for start, part in _parts(conn, query, first, stop):
        if isinstance(part, Block):
            numbered = enumerate(part.lines(start, stop), start)
            yield from ((seq, line) for seq, line in numbered if is_wanted(line)) if is_wanted else numbered
        else:
            yield from part


def at(conn: Connection, seqs: Iterable[int]) -> dict[int, bytes]:
    """The lines of these entries, in the log's order."""
    wanted = sorted(set(seqs))
    rows: dict[int, bytes] = {}
    for start in range(0, len(wanted), _SEQS_A_QUERY):
        some = padded(wanted[start : start + _SEQS_A_QUERY])
        rows.update(conn.execute(_LINES.where(ENTRIES.c.seq.in_(some))).all())
    block = None
    restored_from = partial_room.first(conn) if len(rows) < len(wanted) else 0
    for seq in wanted:
        if seq < restored_from:
            rows[seq] = partial_room.standing_line(conn, seq)
        elif seq not in rows:
            if block is None or seq >= block.stop:
                block = blocks.holding(conn, seq)
            rows[seq] = block.lines(seq, seq + 1)[0]
    return {seq: rows[seq] for seq in wanted}


def one(conn: Connection, seq: int) -> bytes:
    return at(conn, [seq])[seq]


def last_before(conn: Connection, stop: int, limit: int) -> list[bytes]:
    """Newest first."""
    rows = conn.execute(_LINES.where(ENTRIES.c.seq < stop).order_by(ENTRIES.c.seq.desc()).limit(limit)).all()
    found = [line for _, line in rows]
    if len(rows) < limit:
        stop = min(rows[-1].seq if rows else stop, blocks.end(conn))
        found += reversed([line for _, line in between(conn, max(0, stop - limit + len(rows)), stop)])
    return found


def of_rounds(conn: Connection, table: str, numbers: Collection[int], types: Collection[str] = ()) -> list[bytes]:
    """Those filed under some rounds of a table, in order. Sealed ones are found by the search index."""
    restored_from = partial_room.first(conn)
    query = _LINES.where(ENTRIES.c.table_id == table, ENTRIES.c.round_no.in_([*numbers]))
    rows = conn.execute(query.where(ENTRIES.c.type.in_([*types])) if types else query).all()
    sealed_to = blocks.end(conn)
    found = {seq: line for seq, line in rows if seq >= sealed_to}
    if sealed_to:
        indexed = min(terms.indexed(conn), sealed_to)
        wanted = [[f"t{table}"], [f"r{number}" for number in numbers], *([[f"k{t}" for t in types]] if types else ())]
        found |= at(conn, terms.matching(conn, wanted, restored_from, indexed))
        is_wanted = _beginning(types, [table], numbers).match
        found |= {seq: line for seq, line in between(conn, indexed, sealed_to) if is_wanted(line)}
    lines = [found[seq] for seq in sorted(found)]
    if restored_from:
        partial_room.require_rounds(conn, restored_from, table, numbers, lines)
    return lines


def checked(conn: Connection, tree: Tree, stop: int) -> Iterator[bytes]:
    """The lines after those of a tree, each held against the hashes and the filing that were stored with it.

    Each is added to the tree as it is given, so that the caller need not hash it again.
    """
    query = select(*ENTRIES.c["seq", "type", "table_id", "round_no", "line", "hashes"])
    for start, part in _parts(conn, query, tree.size, stop):
        if isinstance(part, Block):
            if start != tree.size:
                raise Fault(f"Entry {tree.size} is missing: the next one stored is {start}.")
            yield from part.checked(tree, stop)
        else:
            yield from as_stored((_stored(*row) for row in part), tree)


def _stored(seq: int, kind: str, table: str | None, round: int | None, line: object, hashes: object) -> Stored:
    return Stored(seq, kind, table, round, _as_bytes(line), _as_bytes(hashes))


def _as_bytes(value: object) -> bytes:
    """SQLite lets a hand edit put text where bytes were."""
    return value if isinstance(value, bytes) else str(value).encode()


def _parts(conn: Connection, query: Select[Any], first: int, stop: int) -> Iterator[tuple[int, Block | Sequence[Any]]]:
    """Blocks while the log is sealed, and then pages of the query's rows. Each comes with the entry to start from."""
    sealed_to = blocks.end(conn)
    while first < stop:
        if first < sealed_to:
            block = blocks.holding(conn, first)
            yield first, block
            first = block.stop
            continue
        until = min(stop, first + MAX_SCANNED)
        unread = pages(conn, query, ENTRIES.c.seq, first, until)
        while True:
            page = next(unread, None)
            was_sealed_to, sealed_to = sealed_to, blocks.end(conn)
            if sealed_to != was_sealed_to:  # the page may lack rows, so start again from `first`
                break
            if page is None:
                first = until
                break
            yield first, page
            first = page[-1].seq + 1


def _beginning(types: Collection[str], tables: Collection[str], rounds: Collection[int] = ()) -> re.Pattern[bytes]:
    """A block is filtered by how its lines begin, which is many times quicker than parsing them."""

    def one_of(values: Collection[str | int]) -> bytes:
        return b"|".join(re.escape(orjson.dumps(value)) for value in values) or _ANY

    return re.compile(_START % (one_of(types), one_of(tables), one_of(rounds)))
