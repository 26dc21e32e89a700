"""A room in parts: what it needs to deal, and stretches of its history.

A backup takes these parts out of a room, and a restore puts them back in the same order.
"""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, Select, func, select, tuple_

from dealerassist.room.events import GameLoaded
from dealerassist.room.round_events import SheetsPrinted, SheetsRecovered
from dealerassist.store import blocks, copying, log, log_lines, partial_room, search, table_state, terms
from dealerassist.store.blocks import BLOCKS
from dealerassist.store.copying import Picked
from dealerassist.store.drops import DROPS
from dealerassist.store.models import SignedCheckpoint, core
from dealerassist.store.notes import NOTES
from dealerassist.store.projections import DAYS, ORIGINS, ROUNDS
from dealerassist.store.table_state import TABLES
from dealerassist.store.terms import SPAN, TERMS
from dealerassist.table.closing import PAPER
from dealerassist.table.events import RulesChanged, TableAdded

CHECKPOINTS = core(SignedCheckpoint)
HISTORY = (ROUNDS, DROPS, TERMS, NOTES, CHECKPOINTS)  # the tables whose old rows go with the old blocks
BLOCKS_A_STRETCH = 64
_MIN_RECENT_ENTRIES = 200  # a sign-in looks at the times of this many
_EVERY_ONE = 2**31 - 1
# Naming every table lets the database go by an index that starts with the table.
_ANY_TABLES_ROUNDS = select(ROUNDS).where(ROUNDS.c.table_id.in_(select(TABLES.c.id)))


def end_of_history(conn: Connection) -> int:
    """The first entry that a room needs in order to deal. It is the first of a block, or else 0."""
    sealed_to = blocks.end(conn)
    if not sealed_to or terms.indexed(conn) < sealed_to:  # the index could not catch up without the old entries
        return 0
    needed = min(
        sealed_to - 1,  # the log's guard wants a block before the first row
        conn.scalar(select(DAYS.c.seq).order_by(DAYS.c.date.desc()).offset(1).limit(1)) or 0,
        (conn.scalar(select(func.max(CHECKPOINTS.c.size))) or 0) - 1,
        log.head(conn).size - _MIN_RECENT_ENTRIES,
    )
    return blocks.holding(conn, max(needed, 0)).first


def copy_recent(source: Connection, target: Connection, first: int) -> None:
    """All but the history before `first`, from a whole room into empty tables."""
    copying.copy_tables(source, target, _recent(source, first))
    if lines := log_lines.at(source, _standing(source, first)):
        target.execute(partial_room.STANDING.insert(), [{"seq": seq, "line": line} for seq, line in lines.items()])
    partial_room.mark(target, log.tree_at(source, first))


def _recent(conn: Connection, first: int) -> Picked:
    return {
        BLOCKS.name: [select(BLOCKS).where(BLOCKS.c.first >= first).order_by(BLOCKS.c.first)],
        partial_room.STANDING.name: [],
        ROUNDS.name: [
            _ANY_TABLES_ROUNDS.where(ROUNDS.c.seq >= first),
            # However old, or a sheet could be entered twice.
            _ANY_TABLES_ROUNDS.where(ROUNDS.c.number > PAPER, ROUNDS.c.seq < first),
        ],
        DROPS.name: [*_recent_drops(conn, first)],
        TERMS.name: [select(TERMS).where(TERMS.c.span >= first // SPAN)],
        NOTES.name: [select(NOTES).where(NOTES.c.seq >= first)],
        CHECKPOINTS.name: [select(CHECKPOINTS).where(CHECKPOINTS.c.size > first)],
    }


def _recent_drops(conn: Connection, first: int) -> Iterator[Select[Any]]:
    """With those of any old round whose chips a dealer may still move, since that adds to its rows."""
    for table in table_state.load_all(conn, with_retired=True):
        closed = select(ROUNDS.c.number).filter_by(table_id=table.id).where(ROUNDS.c.seq >= first)
        oldest = conn.scalar(closed.where(ROUNDS.c.number < PAPER).order_by(ROUNDS.c.seq).limit(1)) or table.number
        tallies = (*table.chips.tallies, *(each.before for each in table.chips.answered))
        drops = select(DROPS).filter_by(table_id=table.id)
        yield drops.where(DROPS.c.number >= oldest - 1)
        if older := {tally.round for tally in tallies if tally.round < oldest - 1}:
            yield drops.where(DROPS.c.number.in_(older))


def _standing(conn: Connection, first: int) -> list[int]:
    """The entries before `first` that set-up and paper rounds look for. `search.STANDING_KINDS` names their types."""
    wanted = [
        ([[f"k{GameLoaded.type}", f"k{SheetsRecovered.type}"]], _EVERY_ONE),
        ([[f"k{SheetsPrinted.type}"]], 1),
        *(
            ([[f"t{id}"], [f"k{TableAdded.type}", f"k{RulesChanged.type}"]], 1)
            for id in conn.scalars(select(TABLES.c.id))
        ),
    ]
    found = [entry.seq for groups, limit in wanted for entry in search.find(conn, groups, 0, first, limit)]
    for seq in conn.scalars(select(ORIGINS.c.seq).filter_by(why="restored")).all():
        found += [seq, log.entry_at(conn, seq).data["earlier"]["size"] - 1]  # which has the time of that backup
    return [seq for seq in found if seq < first]


def stretch(first: int, stop: int) -> Picked:
    """The rows of `HISTORY` that go with the blocks from `first` up to `stop`."""
    rounds = _ANY_TABLES_ROUNDS.where(ROUNDS.c.seq >= first, ROUNDS.c.seq < stop, ROUNDS.c.number < PAPER)
    keys = rounds.with_only_columns(ROUNDS.c.table_id, ROUNDS.c.number)
    return {
        ROUNDS.name: [rounds],
        DROPS.name: [select(DROPS).where(tuple_(DROPS.c.table_id, DROPS.c.number).in_(keys))],
        TERMS.name: [select(TERMS).where(TERMS.c.span >= first // SPAN, TERMS.c.span < stop // SPAN)],
        NOTES.name: [select(NOTES).where(NOTES.c.seq >= first, NOTES.c.seq < stop)],
        CHECKPOINTS.name: [select(CHECKPOINTS).where(CHECKPOINTS.c.size > first, CHECKPOINTS.c.size <= stop)],
    }


def copy_stretch(source: Connection, target: Connection, first: int, stop: int) -> None:
    """Into a file that has no tables yet."""
    copying.make_tables(target, [BLOCKS, *HISTORY, log_lines.ENTRIES, partial_room.MARK])
    its_blocks = select(BLOCKS).where(BLOCKS.c.first >= first, BLOCKS.c.first < stop)
    copying.copy_rows(source, its_blocks, target, BLOCKS)
    picked = stretch(first, stop)
    for table in HISTORY:
        for query in picked[table.name]:
            copying.copy_rows(source, query, target, table)
    partial_room.mark(target, log.tree_at(source, first))


def end_of_stretch_from(conn: Connection, first: int, at_most: int) -> int:
    stops = select(BLOCKS.c.stop).where(BLOCKS.c.first >= first, BLOCKS.c.first < at_most).order_by(BLOCKS.c.first)
    return int(conn.scalars(stops.limit(BLOCKS_A_STRETCH)).all()[-1])


def start_of_stretch_to(conn: Connection, stop: int) -> int:
    firsts = select(BLOCKS.c.first).where(BLOCKS.c.first < stop).order_by(BLOCKS.c.first.desc())
    return int(min(conn.scalars(firsts.limit(BLOCKS_A_STRETCH)), default=0))
