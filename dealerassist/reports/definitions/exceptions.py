"""The exceptions report: whatever a reviewer should look at."""

from collections.abc import Iterator

from sqlalchemy import func, select

from dealerassist.audit.entry import Entry, read_entry
from dealerassist.reports.definitions.exception_kinds import KINDS, RANKS, Kind, kind_of
from dealerassist.reports.definitions.trays import IN_THE_REPORT, people_of
from dealerassist.reports.report import DAY_COLUMN, ENTRY, ROUND, SHIFT, TABLE, TIME, Column, Report, ReportSource, Row
from dealerassist.room.days import Day
from dealerassist.room.proof_events import BoxCounted
from dealerassist.room.round_events import DifferenceResolved, RoundCorrected, over_or_short
from dealerassist.service import queries
from dealerassist.store import log_lines
from dealerassist.store.buy_ins import BUY_INS
from dealerassist.store.projections import DIFFERENCES, ROUNDS
from dealerassist.table.buy_ins.events import BuyInCorrected


def _round_of(entry: Entry) -> int | None:
    """An entry about chips may be of an earlier round than the one that it is filed under. A count is of no round."""
    if entry.type in (*IN_THE_REPORT, BoxCounted.type):
        return None
    number: int | None = entry.data["round"] if entry.type in KINDS["chips"].types else entry.round
    return number


def _what_happened(source: ReportSource, entry: Entry) -> str:
    if entry.type == "round.corrected":
        standing = source.conn.execute(select(func.count()).where(DIFFERENCES.c.seq == entry.seq)).scalar_one()
        if standing < len(entry.data["differences"]):
            return f"{source.words(entry)} A later correction has replaced what was not settled in chips."
    if entry.type == DifferenceResolved.type and isinstance(event := entry.event, DifferenceResolved):
        correction = read_entry(log_lines.one(source.conn, event.correction)).event
        assert isinstance(correction, RoundCorrected)
        amounts = (f"It was {over_or_short(each)}." for each in correction.differences if each.party == event.party)
        return " ".join([source.words(entry), *amounts])
    return source.words(entry)


def _others_in(source: ReportSource, entry: Entry) -> tuple[int | None, ...]:
    """The floor enters a correction, a late round or a tray's count, but it is in the report of whoever dealt, too."""
    if entry.type == BuyInCorrected.type:
        entered_by = select(BUY_INS.c.staff_id).filter_by(table_id=entry.table, number=entry.data["number"])
        return *people_of(entry), source.conn.scalar(entered_by)
    if entry.type in IN_THE_REPORT:
        return people_of(entry)
    if not (source.scope.dealer and entry.round):
        return ()
    dealt = select(ROUNDS.c.dealer_id).filter_by(table_id=entry.table, number=_round_of(entry))
    return (source.conn.scalar(dealt),)


def exceptional_entries(source: ReportSource) -> Iterator[tuple[Day, Entry, Kind]]:
    """The highest rank first, and each rank in the log's order."""
    wanted = [KINDS[name] for name in source.scope.kinds or KINDS]
    for rank in RANKS:
        of_this_rank = [kind for kind in wanted if kind.rank == rank]
        types = {entry_type for kind in of_this_rank for entry_type in kind.types}
        for day, entry in source.entries(types) if types else ():
            kind = kind_of(entry)
            if kind and kind in of_this_rank and source.covers(day, entry, *_others_in(source, entry)):
                yield day, entry, kind


def _exceptions(source: ReportSource) -> Iterator[Row]:
    reviews = source.conn.execute(source.sign_offs("exceptions")).all()
    reviewers = {review.seq: queries.who_made(source.conn, review.seq, source.names) for review in reviews}
    for day, entry, kind in exceptional_entries(source):
        covering = [r for r in reviews if r.first <= str(day.date) <= r.last and entry.seq < r.size]
        review = min(covering, key=lambda r: r.staff_id == entry.by, default=None)
        yield (
            day.date,
            day.shift_at(entry.time),
            entry.table,
            _round_of(entry),
            entry.seq,
            source.local(entry.at),
            kind.name,
            entry.who(source.names),
            _what_happened(source, entry),
            reviewers[review.seq] + (" (their own)" if review.staff_id == entry.by else "") if review else "",
            kind.rank,
        )


EXCEPTIONS = Report(
    "Exceptions",
    "What a reviewer should look at: first whatever puts money or the record in doubt, and last what is routine.",
    (
        DAY_COLUMN,
        SHIFT,
        TABLE,
        ROUND,
        ENTRY,
        TIME,
        Column("Kind", "text", "What sort of exception it is.", width=14),
        Column(
            "By",
            "text",
            "Who was signed in, and who issued their token. Empty for the command line and for strangers.",
            width=17,
        ),
        Column("What happened", "text", "The entry in plain words.", width=62),
        Column(
            "Signed off by",
            "text",
            "The first reviewer whose sign-off covers it. Whoever made it is named only if nobody else has.",
            width=17,
        ),
        Column("Rank", "text", "high, medium or low, by its kind.", width=8),
    ),
    _exceptions,
)
