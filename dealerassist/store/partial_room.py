"""A room that is dealing while its history is still being restored, newest first.

It has every entry from `first` on, with their rounds, drops, notes, checkpoints and search terms, and the whole of
every other table. Whatever would need more is refused, so that no answer is silently short.
"""

from collections.abc import Collection, Sequence

import orjson
from sqlalchemy import Connection, select

from dealerassist.audit.merkle import Tree, split_hashes
from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.store.models import ClosedRound, RestoreMark, StandingEntry, core
from dealerassist.store.prepared import Prepared
from dealerassist.table.closing import PAPER
from dealerassist.table.events import TableAdded

MARK = core(RestoreMark)
STANDING = core(StandingEntry)
_ROUNDS = core(ClosedRound)
_READ = Prepared(select(MARK.c.first, MARK.c.edge))


def not_yet() -> Refusal:
    return Refusal(
        "still-restoring", say("The room's history is still being restored, and this needs it. Try again later.")
    )


def missing(conn: Connection) -> Tree:
    """The tree of the entries that are still to come. It is empty in a whole room."""
    row = _READ.first(conn)
    return Tree(row[0], split_hashes(row[1])) if row else Tree()


def first(conn: Connection) -> int:
    return missing(conn).size


def mark(conn: Connection, still_missing: Tree, backup: str = "") -> None:
    conn.execute(MARK.delete())
    conn.execute(MARK.insert().values(id=1, first=still_missing.size, edge=b"".join(still_missing.edge), backup=backup))


def require_from(conn: Connection, seq: int) -> None:
    if seq < first(conn):
        raise not_yet()


def require_whole(conn: Connection) -> None:
    require_from(conn, 0)


def standing_line(conn: Connection, seq: int) -> bytes:
    line: bytes | None = conn.scalar(select(STANDING.c.line).filter_by(seq=seq))
    if line is None:
        raise not_yet()
    return line


def require_rounds(conn: Connection, start: int, table: str, numbers: Collection[int], lines: Sequence[bytes]) -> None:
    """That `lines`, which were read from `start` on, lack nothing of these rounds."""
    for number in numbers:
        closed_by = select(_ROUNDS.c.seq).filter_by(table_id=table)
        if number > PAPER:  # it starts with the entry that closes it, and every paper round's row is here
            is_whole = conn.scalar(closed_by.filter_by(number=number).where(_ROUNDS.c.seq < start)) is None
        elif number == 1:
            is_whole = bool(lines) and orjson.loads(lines[0])["type"] == TableAdded.type
        else:
            is_whole = (conn.scalar(closed_by.filter_by(number=number - 1)) or 0) >= start
        if not is_whole:
            raise not_yet()
