"""Sealing old gaming days, a block at a time. A block takes the place of its rows in one transaction."""

from collections.abc import Callable
from dataclasses import asdict

from sqlalchemy import Connection, func, select

from dealerassist.audit.hash_checks import Fault
from dealerassist.store import blocks, log, log_lines, partial_room, terms
from dealerassist.store.blocks import BLOCKS, Block
from dealerassist.store.database import Database
from dealerassist.store.log_lines import ENTRIES
from dealerassist.store.projections import DAYS

ENTRIES_A_BLOCK = 1024  # more would pack better, but take longer to open, and to swap for its rows
_BYTES_A_BLOCK = 2**23  # reached only by a run of very large entries


def seal_a_block(database: Database, days_left: int, give_way: Callable[[], None] = lambda: None) -> int:
    """Returns how many entries were sealed. That is none if only the newest `days_left` gaming days are unsealed.

    `give_way` is called between entries, with no lock held.
    """
    with database.read() as conn:
        block = _next_block(conn, days_left, give_way)
    if block is None:
        return 0
    with database.write() as conn:
        conn.execute(select(terms.MARK.c.size).with_for_update())  # so that those who seal take turns
        if blocks.end(conn) == block.first:  # or else another has sealed the same entries
            conn.execute(BLOCKS.insert(), asdict(block))
            conn.execute(ENTRIES.delete().where(ENTRIES.c.seq >= block.first, ENTRIES.c.seq < block.stop))
    return block.stop - block.first


def _next_block(conn: Connection, days_left: int, give_way: Callable[[], None]) -> Block | None:
    partial_room.require_whole(conn)
    first = blocks.end(conn)
    first_left = conn.scalar(select(DAYS.c.seq).order_by(DAYS.c.date.desc()).offset(days_left - 1).limit(1)) or 0
    if first >= first_left:
        return None
    next_day = conn.execute(select(func.min(DAYS.c.seq)).where(DAYS.c.seq > first)).scalar_one()
    stop = min(first + ENTRIES_A_BLOCK, next_day, first_left)
    if stop > terms.indexed(conn):  # a sealed round is found by the index
        return None
    before = log.tree_at(conn, first)
    lines, size = [], 0
    for line in log_lines.checked(conn, before.copy(), stop):  # or a changed entry would be given new hashes
        give_way()
        lines.append(line)
        size += len(line)
        if size > _BYTES_A_BLOCK:
            break
    if not lines:
        raise Fault(f"Entry {first} is missing.")
    block = blocks.pack(before, lines)
    if block.lines(block.first, block.stop) != lines:
        raise block.fault("would not unpack as it was")
    return block
