"""Bringing a stored room up to this version's schema.

The derived tables are remade from the log, so that no migration has to convert them. That is the long part, and it
changes nothing, so it is done first, while the old servers may still deal. The search index is written last, while the
new ones may.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass

from sqlalchemy import Connection, inspect, select

from dealerassist.audit import workers
from dealerassist.store import derived_index, derived_rows, log, schema, scratch
from dealerassist.store.blocks import BLOCKS
from dealerassist.store.database import Database
from dealerassist.store.log_lines import ENTRIES
from dealerassist.store.paging import pages


@dataclass(frozen=True, slots=True)
class Steps:
    cores: int = 1
    progress: Callable[[int, int], None] = lambda done, total: None
    before_changing: Callable[[], None] = lambda: None  # when this returns, no old server may be running
    once_changed: Callable[[], None] = lambda: None  # new servers may start


def upgrade(database: Database, steps: Steps) -> None:
    with ExitStack() as stack:
        with database.read() as conn:
            size = log.head(conn).size
            lines = _lines(conn, 0, size, steps)
            remade = stack.enter_context(scratch.remade(conn, lines, workers.worth_starting(steps.cores, size)))
            remade.follow(conn, _lines(conn, size, log.head(conn).size, steps))  # what was dealt meanwhile
        steps.before_changing()
        with database.write(whole_room=True, long=True) as conn:
            schema.upgrade(conn)
            remade.follow(conn, scratch.lines_between(conn, remade.size, log.head(conn).size))
            derived_rows.replace_all(conn, remade.conn)
        steps.once_changed()
        derived_index.repair(database, remade)


def _lines(conn: Connection, first: int, stop: int, steps: Steps) -> Iterator[bytes]:
    """From a schema of any age."""
    if inspect(conn).has_table(BLOCKS.name):
        lines = scratch.lines_between(conn, first, stop)
    else:
        query = select(ENTRIES.c.seq, ENTRIES.c.line)
        lines = (row.line for page in pages(conn, query, ENTRIES.c.seq, first, stop) for row in page)
    for seq, line in enumerate(lines, first):
        if seq % 2000 == 0:
            steps.progress(seq, stop)
        yield line
