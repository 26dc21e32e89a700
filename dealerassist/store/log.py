"""The append path, and reading entries back."""

import logging
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any

import orjson
from sqlalchemy import Connection, func, select

from dealerassist.audit.entry import Entry, read_entry, stamp
from dealerassist.audit.entry_types import FORMAT
from dealerassist.audit.hash_checks import Fault
from dealerassist.audit.merkle import HASH_BYTES, Tree, node_hash, split_hashes
from dealerassist.audit.proofs import Nodes, edge_of, subtrees_between
from dealerassist.room.entry_subjects import FORMAT_1, CountsBySubject, subject_of
from dealerassist.store import blocks, log_lines, notes, partial_room
from dealerassist.store.log_lines import ENTRIES
from dealerassist.store.models import LogHead, core
from dealerassist.store.prepared import Prepared
from dealerassist.store.projections import project
from dealerassist.table.any_table import AnyTable
from dealerassist.table.event import Event

HEAD = core(LogHead)
_READ_HEAD = select(HEAD.c.size, HEAD.c.edge, HEAD.c.at)
_LOCK_HEAD = Prepared(_READ_HEAD.add_columns(HEAD.c.entry_counts).with_for_update())
_MOVE_HEAD = Prepared(HEAD.update(), "size", "edge", "at", "entry_counts")
_INSERT = Prepared(ENTRIES.insert())


@dataclass(frozen=True, slots=True)
class Pending:
    """An entry that has no place in the log yet."""

    event: Event
    by: int | None = None
    device: int | None = None
    table: str | None = None
    round: int | None = None
    version: int | None = None
    after: AnyTable | None = None  # the table as the entry's command left it
    issuer: int | None = None


@dataclass(frozen=True, slots=True)
class Appended:
    """The last entry of one transaction."""

    seq: int
    at: str
    hashes: bytes


def missing(conn: Connection, commits: Sequence[Appended]) -> list[Appended]:
    """The commits whose last entry is absent from the log, or has been replaced by another."""
    size = head(conn).size
    leaves = [(0, commit.seq) for commit in commits if commit.seq < size]
    found = {seq: digest for (_, seq), digest in zip(leaves, roots(conn, leaves), strict=True)}
    return [commit for commit in commits if found.get(commit.seq) != commit.hashes[:HASH_BYTES]]


def append(conn: Connection, pending: Sequence[Pending], clock: Callable[[], datetime]) -> Appended:
    """The last thing that a transaction does, since every other writer waits for the head until it commits."""
    written = [notes.split(each.event) for each in pending]
    size, edge, last_at, counted = _LOCK_HEAD.one(conn)
    counts: CountsBySubject = orjson.loads(counted) if counted else {FORMAT_1: size}
    tree = Tree(size, split_hashes(edge))
    at = stamp(clock())
    if at < last_at:
        logging.getLogger(__name__).warning("The clock has stepped back from %s to %s, at entry %d.", last_at, at, size)
    rows = []
    for each, (data, typed) in zip(pending, written, strict=True):
        if "entry_counts" in data:
            data["entry_counts"] = {subject: counts.get(subject, 0) for subject in data["entry_counts"]}
        if subject := subject_of(each.event.type, each.table):
            counts[subject] = counts.get(subject, 0) + 1
        fields: dict[str, Any] = {
            "seq": tree.size,
            "at": at,
            "type": each.event.type,
            "v": FORMAT,
            "by": each.by,
            "device": each.device,
            "table": each.table,
            "round": each.round,
            "version": each.version,
            "data": data,
        }
        if each.issuer is not None:
            fields["issuer"] = each.issuer
        line = orjson.dumps(fields)
        entry = Entry(**fields, line=line)
        notes.save(conn, entry.seq, typed)
        hashes = tree.add(line)
        rows.append(
            {
                "seq": entry.seq,
                "type": entry.type,
                "table_id": entry.table,
                "round_no": entry.round,
                "line": line,
                "hashes": hashes,
            }
        )
        project(conn, entry, each.event, each.after)
    _INSERT.run_each(conn, rows)
    moved = {"size": tree.size, "edge": b"".join(tree.edge), "at": at, "entry_counts": orjson.dumps(counts)}
    _MOVE_HEAD.run(conn, moved)
    return Appended(tree.size - 1, at, hashes)


def head(conn: Connection) -> Tree:
    size, edge, _ = conn.execute(_READ_HEAD).one()
    return Tree(size, split_hashes(edge))


def nodes(conn: Connection) -> Nodes:
    return cache(lambda height, leaf: roots(conn, [(height, leaf)])[0])


def tree_at(conn: Connection, size: int) -> Tree:
    """The tree as it was when the log had this many entries."""
    return Tree(size, edge_of(nodes(conn), 0, size))


def roots(conn: Connection, subtrees: Sequence[tuple[int, int]]) -> list[bytes]:
    """As `nodes`, for many at once. Each subtree is given by its height and its last leaf."""
    query = select(ENTRIES.c.seq, ENTRIES.c.hashes).where(ENTRIES.c.seq.in_([leaf for _, leaf in subtrees]))
    hashes = {row.seq: row.hashes for row in conn.execute(query)}
    missing = partial_room.missing(conn) if any(leaf not in hashes for _, leaf in subtrees) else Tree()
    low = [(height, leaf) for height, leaf in subtrees if leaf not in hashes and height < blocks.TALL]
    low = [subtree for subtree in low if _leaves(*subtree).start >= missing.size]
    lines = log_lines.at(conn, (seq for subtree in low for seq in _leaves(*subtree)))
    found = []
    for height, leaf in subtrees:
        if leaf in hashes:
            found.append(_root_in(hashes[leaf], height, leaf))
        elif leaf < missing.size or (height < blocks.TALL and _leaves(height, leaf).start < missing.size):
            found.append(_root_before_the_history(conn, missing, height, leaf))
        elif height >= blocks.TALL:
            found.append(blocks.holding(conn, leaf).tall_root(height, leaf))
        else:
            subtree = Tree()
            for seq in _leaves(height, leaf):
                subtree.add(lines[seq])
            found.append(subtree.root())
    return found


def _root_before_the_history(conn: Connection, missing: Tree, height: int, leaf: int) -> bytes:
    """Of a subtree with entries that a restore has yet to bring. Their tree's edge is all that new checkpoints need."""
    if leaf >= missing.size:
        return node_hash(*roots(conn, [(height - 1, leaf - 2 ** (height - 1)), (height - 1, leaf)]))
    edge = dict(zip(subtrees_between(0, missing.size), missing.edge, strict=True))
    if (height, leaf) not in edge:
        raise partial_room.not_yet()
    return edge[height, leaf]


def _leaves(height: int, last: int) -> range:
    return range(last + 1 - 2**height, last + 1)


def _root_in(hashes: bytes, height: int, leaf: int) -> bytes:
    found = hashes[height * HASH_BYTES : (height + 1) * HASH_BYTES]
    if len(found) != HASH_BYTES:
        raise Fault(f"Entry {leaf} is missing, or has lost its hashes.")
    return found


def extent(conn: Connection) -> tuple[Tree, int | None]:
    """The head, and the `seq` of the first entry stored past it, read at one moment. A sound log has no such entry."""
    beyond = select(func.min(ENTRIES.c.seq)).where(ENTRIES.c.seq >= HEAD.c.size).scalar_subquery()
    size, edge, past = conn.execute(select(HEAD.c.size, HEAD.c.edge, beyond)).one()
    return Tree(size, split_hashes(edge)), past


def read(conn: Connection, line: bytes) -> Entry:
    """A stored line as an entry, with its notes."""
    return notes.attach(conn, read_entry(line))


def entry_at(conn: Connection, seq: int) -> Entry:
    return read(conn, log_lines.one(conn, seq))


def entries(conn: Connection, first: int = 0, stop: int | None = None) -> Iterator[Entry]:
    """From `first` up to `stop`, or else to the head."""
    stop = head(conn).size if stop is None else stop
    return (read(conn, line) for _, line in log_lines.between(conn, first, stop))


def of_rounds(conn: Connection, table: str, numbers: Collection[int]) -> list[Entry]:
    return [read(conn, line) for line in log_lines.of_rounds(conn, table, numbers)]


def latest(conn: Connection, limit: int, before: int = 2**63 - 1) -> list[Entry]:
    return [read(conn, line) for line in log_lines.last_before(conn, before, limit)]
