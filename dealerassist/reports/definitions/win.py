"""The reports of drop, win, hold and commission: for each box, and summed by table, shift, day and month."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import Any, TypeVar

from dealerassist.reports.box_wins import BoxWin, box_wins
from dealerassist.reports.report import DAY_COLUMN, SHIFT, TABLE, Column, Report, ReportSource, Row
from dealerassist.store.table_state import floor_order

ALL = "All"
_Key = TypeVar("_Key")


def hold(win: int, drop: int) -> float | None:
    """In per cent, to a tenth, with a half rounded away from zero. There is none without a drop."""
    if not drop:
        return None
    tenths = (2000 * abs(win) + drop) // (2 * drop)
    return (tenths if win > 0 else -tenths) / 10


def _sum_of_known(figures: Iterable[int | None]) -> int | None:
    known = [each for each in figures if each is not None]
    return sum(known) if known else None


def _hold_of_known(wins_and_drops: Iterable[tuple[int | None, int | None]]) -> float | None:
    """A box whose win is not known is left out of the drop too, or it would lower the hold."""
    known = [(win, drop) for win, drop in wins_and_drops if win is not None and drop is not None]
    return hold(sum(win for win, _ in known), sum(drop for _, drop in known))


def _figures(boxes: Sequence[BoxWin]) -> list[Any]:
    """The cells of `_FIGURES`."""
    gaps = Counter(why for box in boxes for why in box.not_known)
    return [
        _sum_of_known(box.drop for box in boxes),
        _sum_of_known(box.by_count for box in boxes),
        _sum_of_known(box.by_log for box in boxes),
        _sum_of_known(box.difference for box in boxes),
        _hold_of_known((box.by_count, box.drop) for box in boxes),
        _hold_of_known((box.by_log, box.logged_drop) for box in boxes),
        sum(box.buy_ins for box in boxes),
        sum(box.fees for box in boxes),
        _sum_of_known(box.bank for box in boxes),
        _sum_of_known(box.commission for box in boxes),
        _sum_of_known(box.corrections for box in boxes),
        "; ".join(f"{count} {'box' if count == 1 else 'boxes'} {why}" for why, count in gaps.items()),
    ]


def _by_box(source: ReportSource) -> Iterator[Row]:
    for box in box_wins(source):
        tray = box.opening, box.fills, box.credits, box.closing
        yield box.day, box.table, box.shift, box.label, box.placed, *tray, *_figures([box])


def _grouped(boxes: Iterable[BoxWin], key: Callable[[BoxWin], _Key]) -> dict[_Key, list[BoxWin]]:
    groups = defaultdict(list)
    for box in boxes:
        groups[key(box)].append(box)
    return groups


def _period(name: str, boxes: Sequence[BoxWin]) -> Iterator[Row]:
    """All of it, then each shift, and then each table."""
    if boxes:
        yield name, ALL, ALL, len(boxes), *_figures(boxes)
    for shift, of_shift in _grouped(boxes, lambda box: box.shift).items():
        yield name, ALL, shift, len(of_shift), *_figures(of_shift)
    by_table = _grouped(boxes, lambda box: box.table)
    for table in sorted(by_table, key=floor_order):
        yield name, table, ALL, len(by_table[table]), *_figures(by_table[table])


def _days_in_words(first: date, last: date) -> str:
    return str(first) if first == last else f"{first} to {last}"


def _of_the_days(source: ReportSource) -> Iterator[Row]:
    scope = source.scope
    boxes = list(box_wins(source))
    yield from _period(_days_in_words(scope.first, scope.last), boxes)
    if scope.first != scope.last:
        for day, of_day in _grouped(boxes, lambda box: box.day).items():
            yield str(day), ALL, ALL, len(of_day), *_figures(of_day)


def _with_the_month(source: ReportSource) -> Iterator[Row]:
    yield from _of_the_days(source)
    month = replace(source.scope, first=source.scope.last.replace(day=1))
    yield from _period("Month to date", list(box_wins(replace(source, scope=month))))


_FIGURES = (
    Column("Drop", "money", "The latest count of the drop box, with its buy-ins and its fees.", width=12),
    Column("Win by count", "money", "Drop + closing tray + credits - fills - opening tray.", width=12),
    Column("Win by log", "money", "Bank + Commission + Fees + Corrections. For a box that is on, so far.", width=12),
    Column("Difference", "money", "Win by count less Win by log, where both are known: negative is short.", width=11),
    Column("Hold %", "percent", "Win by count, as a part of Drop. Empty if there was no drop.", width=8),
    Column("Log hold %", "percent", "Win by log, as a part of Buy-ins + Fees.", width=8),
    Column("Buy-ins", "money", "Cash that the log has going into the box for chips.", width=12),
    Column("Fees", "money", "Collections that the log has going into the box."),
    Column("Bank", "money", "What the house won against the players, before commission.", width=12),
    Column("Commission", "money", "What the house took from winners, as the rounds were played.", width=12),
    Column(
        "Corrections",
        "money",
        "What the tray gained by differences that were settled in chips, less the fees that it gave back.",
        width=12,
    ),
    Column(
        "Not known",
        "text",
        "Boxes that lack some figures, and why. A box still on or not counted has no Drop or Win by count. "
        "Any other that is listed has no Bank or Win by log. A sum leaves out what is not known.",
        width=22,
    ),
)
WIN = Report(
    "Win and hold",
    "Drop, win, hold and commission by shift, table and day, and for the month up to the last of these days.",
    (
        Column("Period", "text", "The gaming days that are summed. Rows overlap, so do not add them up.", width=22),
        replace(TABLE, means=f"The table, or {ALL}."),
        replace(SHIFT, means=f"The shift in which the boxes went on, or {ALL}."),
        Column("Boxes", "number", "How many drop boxes are summed.", width=7),
        *_FIGURES,
    ),
    _with_the_month,
)
# For a regulator's packet, which has no evidence of the rest of the month.
WIN_OF_THE_DAYS = replace(WIN, about="Drop, win, hold and commission by shift, table and day.", rows=_of_the_days)
WIN_BY_BOX = Report(
    "Win by box",
    "What each table won while each drop box was on, under the day and shift that the box went on.",
    (
        DAY_COLUMN,
        TABLE,
        SHIFT,
        Column("Box", "text", "The box's number.", width=8),
        Column("Placed", "number", "With the table, this names one use of the box.", width=8),
        Column(
            "Opening tray",
            "money",
            "The count as the box went on, but before any difference that was settled while the table was closed.",
            width=12,
        ),
        Column("Fills", "money", "Brought from the cage, as last corrected.", width=12),
        Column("Credits", "money", "Taken to the cage, as last corrected.", width=12),
        Column("Closing tray", "money", "The count as the box came off. Empty if it is still on.", width=12),
        *_FIGURES,
    ),
    _by_box,
)
