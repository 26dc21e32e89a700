"""Which of a report's counts are its reviewer's own. Nobody should be the only check on those."""

import re

from sqlalchemy import select

from dealerassist.reports.definitions.drop import FUND_OF_REPORT
from dealerassist.reports.definitions.exception_kinds import kind_of
from dealerassist.reports.definitions.trays import IN_THE_REPORT, OCCASIONS
from dealerassist.reports.report import ReportSource
from dealerassist.room.proof_events import BoxCounted
from dealerassist.store.boxes import BOXES, same_box
from dealerassist.store.projections import COUNTS


def own_counts(source: ReportSource, report: str, reviewer: int) -> int:
    """How many the reviewer entered or signed, or is named in as a counter."""
    if report in FUND_OF_REPORT:
        query = (
            select(COUNTS.c.staff_id, COUNTS.c.counters)
            .join_from(BOXES, COUNTS, same_box(COUNTS))
            .where(BOXES.c.day.between(str(source.scope.first), str(source.scope.last)))
            .where(BOXES.c.fund == FUND_OF_REPORT[report], COUNTS.c.seq < source.size)
        )
        counts = source.conn.execute(query)
        return sum(count.staff_id == reviewer or _is_named(source, reviewer, count.counters) for count in counts)
    types = {"trays": IN_THE_REPORT, "exceptions": [*OCCASIONS, BoxCounted.type]}.get(report)
    found = 0
    for _, entry in source.entries(types) if types else ():
        if entry.data.get("counted", True) and (report == "trays" or kind_of(entry)):
            signers = (entry.by, *entry.data.get("signatures", ()))
            found += reviewer in signers or _is_named(source, reviewer, ", ".join(entry.data.get("counters", ())))
    return found


def _is_named(source: ReportSource, reviewer: int, counters: str) -> bool:
    """Counters are typed, so `Lee, Ann` is taken for Ann Lee. In doubt, it flags."""
    return _words(source.staff(reviewer)) <= _words(counters)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
