"""The trays report: every count of a tray, against what it should have held."""

from collections.abc import Iterator

from dealerassist.reports.report import DAY_COLUMN, ENTRY, SHIFT, TABLE, TIME, Column, Report, ReportSource, Row
from dealerassist.table import floor_events as e

OCCASIONS = {
    e.TableOpened.type: "opening",
    e.BoxSwapped.type: "box swap",
    e.ChipsMoved.type: "",  # the entry says whether it is a fill or a credit
    e.TrayCounted.type: "count",
    e.TableClosed.type: "closing",
}


def _trays(source: ReportSource) -> Iterator[Row]:
    for day, entry in source.entries(OCCASIONS):
        count = entry.event
        assert isinstance(count, e.Counted)
        if not source.covers(day, entry, count.signatures[1]):
            continue
        before = count.before
        cage = count.from_the_cage
        yield (
            day.date,
            entry.table,
            day.shift_at(entry.time),
            entry.seq,
            source.local(entry.at),
            count.kind if isinstance(count, e.ChipsMoved) else OCCASIONS[entry.type],
            count.slip if isinstance(count, e.ChipsMoved) else "",
            before and before.last_count,
            cage if cage > 0 else None,
            -cage if cage < 0 else None,
            before.play if before and not before.unrecorded else None,
            before and before.refunds,
            before and before.corrections,
            count.expected,
            count.tray,
            count.over,
            before and before.earlier_paper,
            " and ".join(map(source.staff, count.signatures)),
        )


TRAYS = Report(
    "Trays",
    "Every count of a tray, with each fill and credit, against what the tray should have held.",
    (
        DAY_COLUMN,
        TABLE,
        SHIFT,
        ENTRY,
        TIME,
        Column("Occasion", "text", "opening, box swap, fill, credit, count or closing.", width=9),
        Column("Slip", "text", "The number of a fill's or a credit's slip.", width=9),
        Column("Last count", "money", "The count before this one. Empty for a table's first."),
        Column("Fill", "money", "Brought from the cage.", totalled=True),
        Column("Credit", "money", "Taken to the cage.", totalled=True),
        Column(
            "Play",
            "money",
            "What the tray has won since the last count, as the house's bank and in commission. "
            "Empty if the house banked a round with no payouts entered.",
            totalled=True,
        ),
        Column("Refunds", "money", "Negative: fees that the dealer has given back since then.", totalled=True),
        Column(
            "Corrections",
            "money",
            "What the tray has gained since then by differences that were settled in chips.",
            totalled=True,
            width=12,
        ),
        Column("Expected", "money", "Last count + Fill - Credit + Play + Refunds + Corrections. Empty if not known."),
        Column("Counted", "money", "After any fill or credit."),
        Column("Over", "money", "Counted less expected: negative is short.", totalled=True),
        Column(
            "Earlier paper",
            "money",
            "What the tray won in paper rounds that were dealt before the last count, and entered after it. "
            "It explains that much of an earlier Over.",
            totalled=True,
        ),
        Column("Signed by", "text", "The two signatures.", width=22),
    ),
    _trays,
)
