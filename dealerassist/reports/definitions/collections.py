"""The collections report: the fees that the room keeps. A corrected round counts once, as corrected."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from itertools import groupby

import orjson

from dealerassist.reports.report import DAY_COLUMN, SHIFT, TABLE, Column, Report, ReportSource, Row
from dealerassist.store.projections import ROUNDS
from dealerassist.store.table_state import floor_order
from dealerassist.table.closing import why_forgone


def _collections(source: ReportSource) -> Iterator[Row]:
    rounds = source.conn.execute(source.rounds(ROUNDS.c.day, ROUNDS.c.table_id, ROUNDS.c.shift, ROUNDS.c.fees))
    for day, of_day in groupby(rounds, lambda round: round.day):
        counts: Counter[tuple[tuple[int, str], str, str, int]] = Counter()
        for round in of_day:
            for why, rate, count in orjson.loads(round.fees):
                why = why_forgone(why) if why != "" else ""
                counts[floor_order(round.table_id), round.shift, why, rate] += count
        for ((_, table), shift, why, rate), count in sorted(counts.items()):
            money = (0, rate * count) if why else (rate * count, 0)
            yield date.fromisoformat(day), table, shift, rate, why, count, *money


COLLECTIONS = Report(
    "Collections",
    "Fees by table, shift and rate, with those that were waived or free.",
    (
        DAY_COLUMN,
        TABLE,
        SHIFT,
        Column("Rate", "money", "One fee."),
        Column("Waived for", "text", "Why these were not taken. Empty for those that were.", width=30),
        Column("Fees", "number", "How many.", totalled=True),
        Column("Collected", "money", "What the room keeps, after any correction.", totalled=True),
        Column("Waived", "money", "What would have been due.", totalled=True),
    ),
    _collections,
)
