"""The search index. It is brought up to date beside the taps, not inside them, and a search reads the rest directly."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, exists, select, text, tuple_

from dealerassist.audit.entry import Entry
from dealerassist.store import log
from dealerassist.store.database import Database
from dealerassist.store.log import ENTRIES
from dealerassist.store.models import SearchMark, SearchTerm, core

TERMS = core(SearchTerm)
MARK = core(SearchMark)
BULK = 2000  # entries in a batch, when a whole log is indexed
BATCH = 100  # small, since writing it holds up taps on SQLite
_MIN_BATCH = 12  # entries, while taps are being taken
_SECONDS_BETWEEN_BATCHES = 0.02
_STRETCHES = (2_000, 20_000, 300_000)  # how many entries of its rarest filter a search looks at, in turn
# For PostgreSQL: one statement, in place of one for each row. No term has a space.
_ADD_ALL = text(
    "INSERT INTO search_term SELECT * FROM unnest(string_to_array(:terms, ' '), string_to_array(:seqs, ' ')::bigint[])"
)
_SIZES = select(MARK.c.size, select(log.HEAD.c.size).scalar_subquery())
_PROBE = 300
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


def indexed(conn: Connection) -> int:
    size: int = conn.execute(select(MARK.c.size)).scalar_one()
    return size


def everything(conn: Connection, before: int) -> Iterator[tuple[str, int]]:
    """The rows of the entries before this one, and any of entries that the index does not claim to have reached."""
    wanted = (TERMS.c.seq < before) | (TERMS.c.seq >= select(MARK.c.size).scalar_subquery())
    query = select(TERMS.c.term, TERMS.c.seq).where(wanted).order_by(TERMS.c.term, TERMS.c.seq).limit(5000)
    last = ("", -1)
    while page := conn.execute(query.where(tuple_(TERMS.c.term, TERMS.c.seq) > last)).all():
        yield from ((term, seq) for term, seq in page)
        last = (page[-1].term, page[-1].seq)


def catch_up(database: Database, batch: int = BATCH, leave: int = 0) -> None:
    while _index(database, batch, leave) != 0:
        pass


def keep_up(database: Database) -> None:
    """Index in small batches, so that no tap waits long. They grow when the index is far behind.

    It stops when it finds that another worker is doing the same.
    """
    behind = _index(database, _MIN_BATCH, leave=0)
    while behind and behind > _MIN_BATCH:
        time.sleep(_SECONDS_BETWEEN_BATCHES)
        behind = _index(database, min(BATCH, max(_MIN_BATCH, behind // 30)), leave=0)


def _index(database: Database, batch: int, leave: int) -> int | None:
    """One batch. Returns how far behind the index was, past what may be left; or None if another worker did it."""
    with database.read() as conn:
        start, size = conn.execute(_SIZES).one()
        behind = max(0, size - start - leave)
        entries = log.entries(conn, after=start - 1, limit=batch) if behind else []
    if not entries:
        return 0
    rows = sorted((term, entry.seq) for entry in entries for term in terms_of(entry))
    with database.write() as conn:
        moved = conn.execute(MARK.update().where(MARK.c.size == start).values(size=start + len(entries)))
        if not moved.rowcount:
            return None
        add_terms(conn, rows)
    return behind


def add_terms(conn: Connection, rows: list[tuple[str, int]]) -> None:
    if conn.dialect.name == "sqlite":
        conn.execute(TERMS.insert(), [{"term": term, "seq": seq} for term, seq in rows])
    else:
        terms = " ".join(term for term, _ in rows)
        seqs = " ".join(str(seq) for _, seq in rows)
        conn.execute(_ADD_ALL, {"terms": terms, "seqs": seqs})


def find(conn: Connection, wanted: Sequence[Sequence[str]], start: int, stop: int, limit: int) -> list[Entry]:
    """The newest entries from `start` up to `stop` that have a term from each of the groups."""
    if not wanted:
        return [entry for entry in log.latest(conn, limit, stop) if entry.seq >= start]
    edge = min(indexed(conn), stop)
    unindexed_from = max(edge, start)
    found = []
    for entry in reversed(log.entries(conn, after=unindexed_from - 1, limit=max(0, stop - unindexed_from))):
        terms = terms_of(entry)
        if all(terms.intersection(group) for group in wanted):
            found.append(entry)
    rarest, *others = sorted(wanted, key=lambda group: _reach(conn, group, edge))
    seqs: set[int] = set()
    for term in rarest:
        query = select(TERMS.c.seq).where(TERMS.c.term == term, TERMS.c.seq >= start, TERMS.c.seq < edge)
        for group in others:
            other = TERMS.alias()
            query = query.where(exists().where(other.c.term.in_(group), other.c.seq == TERMS.c.seq))
        seqs.update(conn.scalars(query.order_by(TERMS.c.seq.desc()).limit(limit)))
    lines = select(ENTRIES.c.line).where(ENTRIES.c.seq.in_(sorted(seqs)[-limit:])).order_by(ENTRIES.c.seq.desc())
    return [*found, *(log.read(conn, line) for line in conn.scalars(lines).all())][:limit]


def find_some(
    conn: Connection, wanted: Sequence[Sequence[str]], start: int, stop: int, limit: int
) -> tuple[list[Entry], int | None]:
    """As `find`, with a bound on its work. If that is reached, it also gives the entry to go on from."""
    if len(wanted) < 2:
        return find(conn, wanted, start, stop, limit), None
    found: list[Entry] = []
    rarest = min(wanted, key=lambda group: _reach(conn, group, stop))
    for entries in _STRETCHES:
        back_to = max(start, _reach(conn, rarest, stop, entries))
        found += find(conn, wanted, back_to, stop, limit - len(found))
        if len(found) == limit or back_to == start:
            return found, None
        stop = back_to
    return found, stop


def _reach(conn: Connection, group: Sequence[str], edge: int, entries: int = _PROBE) -> int:
    """The `seq` reached by going back this many matching entries from `edge`. The lower it is, the rarer the group."""
    newest = select(TERMS.c.seq).where(TERMS.c.seq < edge).order_by(TERMS.c.seq.desc()).offset(entries).limit(1)
    return max(conn.scalar(newest.where(TERMS.c.term == term)) or -1 for term in group)
