"""The reports of boxes: what was dropped in each, against its count."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial

from sqlalchemy import Connection, func, select

from dealerassist.common.money import dollars
from dealerassist.reports.boxes_in_scope import boxes_in_scope
from dealerassist.reports.report import DAY_COLUMN, SHIFT, TABLE, Column, Report, ReportSource, Row
from dealerassist.service.counts import history
from dealerassist.store import buy_ins
from dealerassist.store.boxes import Fund
from dealerassist.store.drops import DROPS
from dealerassist.store.projections import ROUNDS


@dataclass
class _Dropped:
    """The fees that went into a box, and why the collections of its rounds come to something else."""

    fees: int = 0
    given_back: int = 0
    not_dropped: int = 0
    in_play: int = 0


def _dropped_in(conn: Connection, table: str, placed: int, fund: Fund) -> _Dropped:
    """A round that dropped in several boxes is held against its fees once, under the last of them."""
    every = DROPS.alias()
    of_its_round = (every.c.table_id == DROPS.c.table_id) & (every.c.number == DROPS.c.number) & (every.c.fund == fund)
    in_all_boxes = select(func.sum(every.c.cents)).where(of_its_round).scalar_subquery()
    last_box = select(func.max(every.c.placed)).where(of_its_round).scalar_subquery()
    query = (
        select(
            DROPS.c.cents,
            in_all_boxes.label("in_all_boxes"),
            last_box.label("last_box"),
            ROUNDS.c[fund].label("kept"),
        )
        .outerjoin_from(DROPS, ROUNDS, (ROUNDS.c.table_id == DROPS.c.table_id) & (ROUNDS.c.number == DROPS.c.number))
        .where(DROPS.c.table_id == table, DROPS.c.placed == placed)
    )
    found = _Dropped()
    for round in conn.execute(query):
        found.fees += round.cents
        if round.kept is None:
            found.in_play += round.cents
            continue
        if round.last_box == placed:
            found.given_back += max(0, int(round.in_all_boxes) - round.kept)
            found.not_dropped += max(0, round.kept - int(round.in_all_boxes))
    return found


def _boxes(fund: Fund, source: ReportSource) -> Iterator[Row]:
    conn = source.conn
    for box in boxes_in_scope(source, fund):
        dropped = _dropped_in(conn, box.table_id, box.placed, fund)
        cash = buy_ins.in_box(conn, box.table_id, box.placed)
        computed = dropped.fees + cash
        counts = history(conn, box.table_id, box.placed)
        counted = counts[-1].amount if counts else None
        row = (
            date.fromisoformat(box.day),
            box.table_id,
            box.shift,
            box.label,
            box.placed,
            source.local(box.at),
            source.local(box.removed),
            computed,
            counted,
            None if counted is None else counted - computed,
            counts[-1].counters if counts else "",
            "; ".join(f"{dollars(count.amount)} by {count.counters}" for count in counts[:-1]),
            dropped.given_back,
            dropped.not_dropped,
            dropped.in_play,
            computed if counted is None else None,
        )
        yield (*row, dropped.fees, cash) if fund == "collection" else row


_COLUMNS = (
    DAY_COLUMN,
    TABLE,
    SHIFT,
    Column("Box", "text", "The box's number.", width=8),
    Column("Placed", "number", "With the table, this names one use of the box.", width=7),
    Column("On", "time", "When it went on.", width=22),
    Column("Off", "time", "When it came off. Empty if it is still on.", width=22),
    Column(
        "Computed",
        "money",
        "All that was dropped in it. No later void or correction of a round changes this.",
        totalled=True,
    ),
    Column("Counted", "money", "The latest count. Empty if there is none yet.", totalled=True),
    Column("Over", "money", "Counted less computed: negative is short.", totalled=True),
    Column("Counters", "text", "Who made the latest count.", width=18),
    Column("Earlier counts", "text", "The figures that a recount replaced.", width=18),
    Column("Given back", "money", "Dropped, but then waived, changed or voided. The tray pays it back.", totalled=True),
    Column(
        "Not dropped",
        "money",
        "Fees of its rounds that went into no box, such as one that a correction charged.",
        totalled=True,
    ),
    Column("In play", "money", "Dropped for a round that has not closed.", totalled=True),
    Column(
        "Uncounted",
        "money",
        "Computed, for a box that has no count yet. In the totals, Computed is Counted less Over, plus this.",
        totalled=True,
    ),
)
DROP = Report(
    "Drop reconciliation",
    "Each box's count against what was dropped in it, under the day and shift that it went on.",
    (
        *_COLUMNS,
        Column("Fees", "money", "The part of Computed that was dropped as fees.", totalled=True),
        Column("Buy-ins", "money", "The part of Computed that bought chips, as last corrected.", totalled=True),
    ),
    partial(_boxes, "collection"),
)
JACKPOT = Report(
    "Jackpot drop",
    "Each jackpot box's count against what was dropped in it. None of this is in the collections or the drop.",
    _COLUMNS,
    partial(_boxes, "jackpot"),
)


FUND_OF_REPORT: dict[str, Fund] = {
    "drop": "collection",
    "jackpot": "jackpot",
    "win": "collection",
    "win-by-box": "collection",
}
