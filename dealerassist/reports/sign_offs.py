"""A report's sign-offs, and what has changed since each."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from sqlalchemy import func, select

from dealerassist.audit.entry import read_entry
from dealerassist.common.money import dollars
from dealerassist.reports import later_box_entries
from dealerassist.reports.definitions.exceptions import exceptional_entries
from dealerassist.reports.definitions.rotation import offers
from dealerassist.reports.definitions.trays import entries_in_the_report
from dealerassist.reports.report import ReportSource, Scope
from dealerassist.room.proof_events import SignedOff
from dealerassist.store import log, log_lines, notes, search
from dealerassist.store.boxes import BOXES, Fund, same_box
from dealerassist.store.drops import DROPS
from dealerassist.store.projections import COUNTS, ROUNDS
from dealerassist.table.closing import round_name

MAX_CHANGES_SHOWN = 10
_CHANGES_TO_STAFF = ("staff.added", "staff.changed", "staff.secrets_reset", "staff.secret_chosen")


@dataclass(frozen=True)
class SignOff:
    reviewer: str
    signed: SignedOff
    changes: list[str]  # the first few
    has_more_changes: bool


def sign_offs(source: ReportSource, report: str) -> Iterator[SignOff]:
    """Those that cover any day of the scope. Their changes are those of the days that they share with it."""
    scope = source.scope
    for row in source.conn.execute(source.sign_offs(report)).all():
        entry = notes.attach(source.conn, log.entry_at(source.conn, row.seq))
        signed = entry.event
        assert isinstance(signed, SignedOff)
        shared = replace(source, scope=Scope(max(signed.first, scope.first), min(signed.last, scope.last)))
        changes = list(islice(_CHANGES.get(report, _of_rounds)(shared, signed.size), MAX_CHANGES_SHOWN + 1))
        yield SignOff(entry.who(source.names), signed, changes[:MAX_CHANGES_SHOWN], len(changes) > MAX_CHANGES_SHOWN)


def _of_rounds(source: ReportSource, since: int) -> Iterator[str]:
    seen = source.rounds(ROUNDS.c.table_id, ROUNDS.c.number, ROUNDS.c.status).where(ROUNDS.c.seq < since)
    for round in source.conn.execute(seen.where(ROUNDS.c.latest >= since).limit(MAX_CHANGES_SHOWN + 1)).all():
        how = "voided" if round.status == "voided" else "corrected"
        yield f"Table {round.table_id}, {round_name(round.number)} has been {how}."
    later = source.rounds(func.count()).where(ROUNDS.c.seq >= since).order_by(None)
    if closed := source.conn.execute(later).scalars().all()[0]:
        yield "1 more round has closed." if closed == 1 else f"{closed:,} more rounds have closed."


def _of_boxes(fund: Fund, source: ReportSource, since: int) -> Iterator[str]:
    """A box's rounds may be of later days than the box."""
    in_scope = BOXES.c.day.between(str(source.scope.first), str(source.scope.last)) & (BOXES.c.fund == fund)
    boxes = select(BOXES.c.label, BOXES.c.table_id).where(in_scope).limit(MAX_CHANGES_SHOWN + 1)

    counts = boxes.add_columns(COUNTS.c.amount).where(COUNTS.c.seq >= since).order_by(COUNTS.c.seq)
    for count in source.conn.execute(counts.join_from(BOXES, COUNTS, same_box(COUNTS))).all():
        yield f"Box {count.label} of table {count.table_id} has been counted at {dollars(count.amount)}."

    drops = (
        boxes.add_columns(DROPS.c.number, DROPS.c.cents, ROUNDS.c.status)
        .join_from(BOXES, DROPS, same_box(DROPS))
        .outerjoin(ROUNDS, (ROUNDS.c.table_id == DROPS.c.table_id) & (ROUNDS.c.number == DROPS.c.number))
        .where((DROPS.c.latest >= since) | (ROUNDS.c.latest >= since))
        .order_by(DROPS.c.latest)
    )
    for drop in source.conn.execute(drops).all():
        how = f"has been {drop.status}, and " if drop.status in ("corrected", "voided") else ""
        yield f"Table {drop.table_id}, {round_name(drop.number)} {how}has {dollars(drop.cents)} in box {drop.label}."

    for moved, how in ((BOXES.c.removed_by, "come off"), (BOXES.c.seq, "gone on")):
        for box in source.conn.execute(boxes.where(moved >= since).order_by(moved)).all():
            yield f"Box {box.label} has {how} table {box.table_id}."


def _in_words(source: ReportSource, entries: list[int]) -> Iterator[str]:
    for seq in entries:
        entry = read_entry(log_lines.one(source.conn, seq))
        yield f"Table {entry.table}: {source.words(entry)}"


def _of_buy_ins(source: ReportSource, since: int) -> Iterator[str]:
    return _in_words(source, later_box_entries.of_buy_ins(source.conn, source.scope, since))


def _of_the_drop(source: ReportSource, since: int) -> Iterator[str]:
    yield from _of_boxes("collection", source, since)
    yield from _of_buy_ins(source, since)


def _of_the_win(source: ReportSource, since: int) -> Iterator[str]:
    yield from _of_the_drop(source, since)
    yield from _in_words(source, later_box_entries.of_trays(source.conn, source.scope, since))


def _of_exceptions(source: ReportSource, since: int) -> Iterator[str]:
    """A sign-off of one's own counts is an exception, but it is no change to the report that it signs."""
    for _, entry, _ in exceptional_entries(source.since(since)):
        if not (entry.type == SignedOff.type and entry.data["report"] == "exceptions"):
            yield f"Entry {entry.seq}: {source.words(entry)}"


def _of_trays(source: ReportSource, since: int) -> Iterator[str]:
    for _, entry in entries_in_the_report(source.since(since)):
        yield f"Table {entry.table}: {source.words(entry)}"


def _of_offers(source: ReportSource, since: int) -> Iterator[str]:
    if next(offers(source.since(since)), None):
        yield "The bank has been offered again."
    yield from _of_rounds(source, since)


def _of_staff(source: ReportSource, since: int) -> Iterator[str]:
    """The report is of staff as they are now, whatever its days."""
    wanted = [[f"k{kind}" for kind in _CHANGES_TO_STAFF]]
    yield from map(source.words, reversed(search.find(source.conn, wanted, since, source.size, limit=source.size)))


_CHANGES: dict[str, Callable[[ReportSource, int], Iterator[str]]] = {
    "drop": _of_the_drop,
    "jackpot": partial(_of_boxes, "jackpot"),
    "win": _of_the_win,
    "win-by-box": _of_the_win,
    "buy-ins": _of_buy_ins,
    "trays": _of_trays,
    "exceptions": _of_exceptions,
    "rotation": _of_offers,
    "access": _of_staff,
}
