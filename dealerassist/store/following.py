"""Reading the log forwards, for a program that follows it.

Writers take turns at the log's head, so entries are committed in the order of their `seq`. Whoever has looked at
every entry up to some `seq` will never find a new one behind it.
"""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

from sqlalchemy import Connection

from dealerassist.audit.entry import Entry
from dealerassist.common.refusal import Refusal
from dealerassist.store import log, log_lines

MAX_LOOKED_AT = 20_000  # entries for one page, however few of them match
CURSOR_PATTERN = r"^[0-9]{1,15}-[0-9a-f]{16}$(?!\n)"
_HASH_BYTES = 8


@dataclass(frozen=True, slots=True)
class Page:
    entries: list[Entry]
    next: int | None  # the last entry that was looked at, unless that is the last of the log
    cursor: str  # the last entry that was looked at, whether or not any follows it yet


def page(conn: Connection, after: int, limit: int, tables: Collection[str] = (), types: Collection[str] = ()) -> Page:
    newest = log.head(conn).size - 1  # read first, so that whatever is logged meanwhile is left for the next page
    last = min(newest, after + MAX_LOOKED_AT)
    lines = [line for _, line in islice(log_lines.between(conn, after + 1, last + 1, types, tables), limit + 1)]
    entries = [log.read(conn, line) for line in lines[:limit]]
    if len(lines) > limit:
        last = entries[-1].seq
    return Page(entries, last if last < newest else None, _cursor_at(conn, last))


def _cursor_at(conn: Connection, seq: int) -> str:
    """It has the start of the entry's hash, so that it fits no other entry that may come to have that `seq`."""
    digest = log.nodes(conn)(0, seq) if 0 <= seq < log.head(conn).size else b""
    return f"{seq}-{digest[:_HASH_BYTES].hex()}"


def seq_of(conn: Connection, cursor: str) -> int:
    """`cursor` matches `CURSOR_PATTERN`."""
    seq = int(cursor.partition("-")[0])
    if cursor != _cursor_at(conn, seq):
        raise Refusal(
            "records-lost",
            f"This log does not have the entry {seq} that the cursor was made at. Either the room has been restored or "
            "has lost records, or the cursor is another room's. Read on from an entry that you both have.",
        )
    return seq
