"""A table as some past round left it.

A table's state is larger than all the rest that is kept of a round. So only every few rounds keep theirs, and any
other is worked out from the last one that did.
"""

from itertools import groupby

from sqlalchemy import Connection, select

from dealerassist.store import log, table_state
from dealerassist.store.projections import ROUNDS
from dealerassist.table.any_table import AnyTable, advance, new_table
from dealerassist.table.closing import PAPER
from dealerassist.table.events import TableAdded


def after_round(conn: Connection, table_id: str, number: int) -> AnyTable | None:
    """`number` is that of a closed round. None if it is 0, or a paper round's."""
    if not 0 < number < PAPER:
        return None
    kept_for = number - number % table_state.KEPT_EVERY
    kept = conn.scalar(select(ROUNDS.c.state).filter_by(table_id=table_id, number=kept_for))
    table = table_state.unpacked(kept) if kept else None
    since = range(kept_for + 1, number + 1)
    moves = (entry for entry in log.of_rounds(conn, table_id, since) if entry.version) if since else ()
    for _, command in groupby(moves, lambda entry: entry.version):
        events = [entry.event for entry in command]
        table = new_table(table_id, events[0].rules) if isinstance(events[0], TableAdded) else table
        assert table
        table = advance(table, events)
    return table
