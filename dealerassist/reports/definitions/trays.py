"""The trays report: every count of a tray, against what it should have held."""

from collections.abc import Iterator
from typing import Any

from dealerassist.audit.entry import Entry
from dealerassist.reports.report import DAY_COLUMN, ENTRY, SHIFT, TABLE, TIME, Column, Report, ReportSource, Row
from dealerassist.room.days import Day
from dealerassist.table import floor_events as e
from dealerassist.table.buy_ins.events import BuyInCorrected, BuyInEnteredLate, SignedBuyInEvent

OCCASIONS = {
    e.TableOpened.type: "opening",
    e.BoxSwapped.type: "box swap",
    e.ChipsMoved.type: "",  # the entry says whether it is a fill or a credit
    e.TrayCounted.type: "count",
    e.TableClosed.type: "closing",
}


IN_THE_REPORT = [*OCCASIONS, e.TransferCorrected.type, BuyInCorrected.type, BuyInEnteredLate.type]


def people_of(entry: Entry) -> tuple[int | None, ...]:
    """Who signed for it, and who held the table."""
    return *entry.data["signatures"], entry.data.get("dealer")


def entries_in_the_report(source: ReportSource) -> Iterator[tuple[Day, Entry]]:
    """A buy-in that is put right before the next count needs no row, since that count has it as it should be."""
    return ((day, entry) for day, entry in source.entries(IN_THE_REPORT) if entry.data.get("counted", True))


def _trays(source: ReportSource) -> Iterator[Row]:
    for day, entry in entries_in_the_report(source):
        if not source.covers(day, entry, *people_of(entry)):
            continue
        event = entry.event
        assert isinstance(event, e.Counted | e.TransferCorrected | SignedBuyInEvent)
        cells = {
            "Day": day.date,
            "Table": entry.table,
            "Shift": day.shift_at(entry.time),
            "Entry": entry.seq,
            "Time": source.local(entry.at),
            "Signed by": " and ".join(map(source.staff, event.signatures)),
            "Slip": "",
            "Dealer": "",
        }
        if isinstance(event, e.Counted):
            cells |= _count(source, event)
        elif isinstance(event, e.TransferCorrected):
            cells |= _correction(event)
        else:
            cells |= _earlier_buy_in(event)
        yield [cells.get(column.name) for column in TRAYS.columns]


def _count(source: ReportSource, count: e.Counted) -> dict[str, Any]:
    cells = {
        "Occasion": OCCASIONS[count.type],
        "Expected": count.expected,
        "Counted": count.tray,
        "Over": count.over,
        "Dealer": source.staff(count.dealer),
    }
    if isinstance(count, e.ChipsMoved):
        cells |= {"Occasion": count.kind, "Slip": count.slip, count.kind.capitalize(): count.amount}
    if before := count.before:
        cells |= {
            "Last count": before.last_count,
            "Play": None if before.unrecorded else before.play,
            "Refunds": before.refunds,
            "Corrections": before.corrections,
            "Earlier paper": before.earlier_paper,
            "Buy-ins": before.buy_ins,
        }
    return cells


def _correction(event: e.TransferCorrected) -> dict[str, Any]:
    """Its row has the change, so that the totals come right and the first figures stay in view."""
    fill, credit = event.transfer.fill - event.was.fill, event.transfer.credit - event.was.credit
    return {
        "Occasion": f"corrects entry {event.corrects}",
        "Slip": event.transfer.slip or event.was.slip,
        "Fill": fill or None,
        "Credit": credit or None,
        "Over": event.over,
    }


def _earlier_buy_in(event: SignedBuyInEvent) -> dict[str, Any]:
    """As for a fill that is corrected: the count that lacked those chips stands, and this row has the change."""
    occasion = "corrects buy-in" if isinstance(event, BuyInCorrected) else "late buy-in"
    return {"Occasion": f"{occasion} {event.number}", "Buy-ins": -event.cash, "Over": event.cash}


TRAYS = Report(
    "Trays",
    "Every count of a tray, with each fill and credit, against what the tray should have held.",
    (
        DAY_COLUMN,
        TABLE,
        SHIFT,
        ENTRY,
        TIME,
        Column(
            "Occasion",
            "text",
            "opening, box swap, fill, credit, count or closing; or which fill, credit or buy-in it puts right.",
            width=9,
        ),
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
        Column(
            "Expected",
            "money",
            "Last count + Fill - Credit + Play + Refunds + Corrections + Buy-ins. Empty if not known.",
        ),
        Column("Counted", "money", "After any fill or credit."),
        Column("Over", "money", "Counted less expected: negative is short.", totalled=True),
        Column(
            "Earlier paper",
            "money",
            "What the tray won in paper rounds that were dealt before the last count, and entered after it. "
            "It explains that much of an earlier Over.",
            totalled=True,
        ),
        Column("Dealer", "text", "Who held the table.", width=15),
        Column("Signed by", "text", "The two signatures.", width=22),
        Column("Buy-ins", "money", "Negative: chips that were sold for cash since the last count.", totalled=True),
    ),
    _trays,
)
