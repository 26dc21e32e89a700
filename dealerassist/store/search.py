"""Searching the log. The index is kept up beside the taps, not inside them, and a search reads the rest directly."""

import time
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from sqlalchemy import Connection, select

from dealerassist.audit.entry import Entry, read_entry
from dealerassist.room.events import GameLoaded
from dealerassist.room.round_events import SheetsPrinted, SheetsRecovered
from dealerassist.store import log, log_lines, partial_room, terms
from dealerassist.store.database import Database
from dealerassist.store.terms import MARK, Wanted
from dealerassist.table.events import RulesChanged, TableAdded

BULK = 8192  # entries in a batch, when a whole log is indexed
BATCH = 500  # while taps are being taken, since writing it holds them up on SQLite
MAX_SPANS = 500  # that one page of a search looks through
# While the history is being restored, these are still found: every load and recovery, the last printing of sheets, and
# each table's last rules. `store/copying_parts.py` picks them.
STANDING_KINDS = {f"k{each.type}" for each in (GameLoaded, SheetsRecovered, SheetsPrinted, TableAdded, RulesChanged)}
_SECONDS_BETWEEN_BATCHES = 0.02
_AMOUNTS = ("amount", "net", "was", "now", "tray", "cents")
_SKIPPED = ("request", "rules", "before", "tables", "snapshot", "arguments", "forced", "reason", "why", "source")


def terms_of(entry: Entry) -> set[str]:
    """Each starts with a letter: k for the kind of entry, s staff, t table, r round, p patron and a amount."""
    found = {f"k{entry.type}", *_inside(entry.data)}
    found |= {f"s{staff}" for staff in (entry.by, entry.issuer) if staff}
    return found | ({f"t{entry.table}", f"r{entry.round}"} if entry.table else set())


def _inside(data: Any) -> Iterator[str]:
    for name, value in data.items() if isinstance(data, dict) else (("", item) for item in data):
        if name in ("patron", "patrons", "same_as") and value:
            yield from (f"p{patron}" for patron in (value if isinstance(value, list) else [value]))
        elif name in _AMOUNTS and type(value) is int and value:
            yield f"a{abs(value)}"
        elif name in ("signed_by", "supervisor", "signatures") and value:
            yield from (f"s{staff}" for staff in (value if isinstance(value, list) else [value]))
        elif name == "dealer" and type(value) is int:
            yield f"s{value}"
        elif isinstance(value, dict | list) and name not in _SKIPPED:
            if name == "parts" and len(value) > 1:
                yield f"a{sum(part['amount'] for part in value)}"
            yield from _inside(value)


def catch_up(database: Database, batch: int = BULK, leave: int = 0) -> None:
    while _index(database, batch, leave) != 0:
        pass


def keep_up(database: Database, give_way: Callable[[], None]) -> None:
    """Index in small batches, so that no tap waits long. It stops if another worker is doing the same.

    `give_way` is called between entries, with no lock held.
    """
    while (_index(database, BATCH, 0, give_way) or 0) > BATCH:
        time.sleep(_SECONDS_BETWEEN_BATCHES)


def _index(database: Database, batch: int, leave: int, give_way: Callable[[], None] = lambda: None) -> int | None:
    """One batch. Returns how far behind the index was, past what may be left; or None if another worker did it."""
    with database.read() as conn:
        start, size = terms.indexed(conn), log.head(conn).size
        if size - start <= leave:
            return 0
        span = start // terms.SPAN
        stop = min(size, start + batch, (span + 1) * terms.SPAN)
        additions = terms.Additions(span)
        for seq, line in log_lines.between(conn, start, stop):
            give_way()
            additions.add(seq, terms_of(read_entry(line)))
        rows = additions.rows(conn)
    with database.write() as conn:
        if not conn.execute(MARK.update().where(MARK.c.size == start).values(size=stop)).rowcount:
            return None
        terms.save(conn, rows)
    return size - start - leave


def has_terms(entry: Entry, wanted: Wanted) -> bool:
    its_terms = terms_of(entry)
    return all(its_terms.intersection(group) for group in wanted)


def find(conn: Connection, wanted: Wanted, start: int, stop: int, limit: int) -> list[Entry]:
    """The newest entries from `start` up to `stop` that have a term from each of the groups."""
    return find_some(conn, wanted, start, stop, limit, is_bounded=False)[0]


def find_some(
    conn: Connection, wanted: Wanted, start: int, stop: int, limit: int, is_bounded: bool = True
) -> tuple[list[Entry], int | None]:
    """As `find`, with a bound on its work. If that is reached, it also gives the entry to go on from."""
    if not wanted:
        return [entry for entry in log.latest(conn, limit, stop) if entry.seq >= start], None
    if start < (restored_from := partial_room.first(conn)):
        return _find_while_restoring(conn, wanted, range(start, stop), restored_from, limit), None
    indexed = min(terms.indexed(conn), stop)
    unindexed = [entry for entry in log.entries(conn, max(indexed, start), stop) if has_terms(entry, wanted)]
    found = unindexed[::-1][:limit]
    seqs: list[int] = []
    onward = None
    for looked_at, (first, matches) in enumerate(terms.matching_by_span(conn, wanted, start, indexed), start=1):
        seqs += islice(matches, limit - len(found) - len(seqs))
        if len(found) + len(seqs) == limit:
            break
        if is_bounded and looked_at == MAX_SPANS and first > start:
            onward = first
            break
    return found + [log.read(conn, line) for line in reversed(log_lines.at(conn, seqs).values())], onward


def _find_while_restoring(conn: Connection, wanted: Wanted, seqs: range, restored_from: int, limit: int) -> list[Entry]:
    found = find(conn, wanted, restored_from, seqs.stop, limit)
    if len(found) == limit:
        return found
    older = select(partial_room.STANDING.c.line).where(
        partial_room.STANDING.c.seq.between(seqs.start, restored_from - 1)
    )
    lines = conn.scalars(older.order_by(partial_room.STANDING.c.seq.desc())).all()
    if not partial_room.first(conn):  # the restore has just finished, and may have cleared those away
        return find(conn, wanted, seqs.start, seqs.stop, limit)
    if seqs.stop < restored_from or not any(STANDING_KINDS.issuperset(group) for group in wanted):
        raise partial_room.not_yet()
    return [*found, *(entry for entry in map(read_entry, lines) if has_terms(entry, wanted))][:limit]
