"""The exceptions report: whatever a reviewer should look at."""

from collections.abc import Iterator

from sqlalchemy import func, select

from dealerassist.audit.entry import Entry
from dealerassist.reports.report import DAY_COLUMN, ENTRY, ROUND, SHIFT, TABLE, TIME, Column, Report, ReportSource, Row
from dealerassist.room.days import Day
from dealerassist.service import queries
from dealerassist.store.projections import DIFFERENCES, ROUNDS
from dealerassist.table.chips.ledger import BOX

_EXCEPTIONS = {
    "void": ("round.voided",),
    "correction": ("round.corrected", "difference.resolved"),
    "chips": ("chips.lapsed", "chips.posted"),
    "late entry": ("round.settled", "round.collected", "play.resumed"),
    "signed change": ("wager.set", "stake.set", "tap.undone"),
    "floor ruling": (
        "fee.waived",
        "wager.forfeited",
        "hand.ruled",
        "leg.set",
        "carry.restated",
        "patron.barred",
        "deck.defective",
    ),
    "dispute": ("dispute.opened", "dispute.decided", "dispute.recorded"),
    "refusal": ("command.refused", "refusals.summarised"),
    "failed login": ("login.failed",),
    "setting change": (
        "room.changed",
        "table.added",
        "table.rules_changed",
        "chart.loaded",
        "game.loaded",
        "fee_schedule.added",
        "fee_schedule.changed",
        "fee_schedule.retired",
        "staff.added",
        "staff.changed",
        "staff.secrets_reset",
        "staff.secret_chosen",
        "staff.unlocked",
        "tablet.added",
        "tablet.revoked",
        "login.started",
    ),
    "the log": ("alarm.raised", "alarm.acknowledged", "origin.started", "derived.rebuilt", "days.refiled"),
}
_KIND = {kind: name for name, kinds in _EXCEPTIONS.items() for kind in kinds}


def _is_routine(entry: Entry) -> bool:
    if entry.type == "chips.posted":  # unless it lowers what a box should hold
        return not any(posting["other"] == BOX and posting["cents"] > 0 for posting in entry.data["postings"])
    if entry.type == "login.started":
        return bool(entry.data["how"] != "token")
    if entry.type in ("round.settled", "round.collected") or _KIND[entry.type] == "signed change":
        return not (entry.data.get("late") or entry.data.get("signed_by"))
    return False


def _kind(entry: Entry) -> str:
    if entry.type == "round.corrected" and entry.data["figures"]["kind"] == "void":
        return "void"
    return "signed change" if entry.type == "round.collected" and entry.data["signed_by"] else _KIND[entry.type]


def _round_of(entry: Entry) -> int | None:
    """An entry about chips may be of an earlier round than the one that it is filed under."""
    number: int | None = entry.data["round"] if _KIND[entry.type] == "chips" else entry.round
    return number


def _what_happened(source: ReportSource, entry: Entry) -> str:
    if entry.type == "round.corrected":
        standing = source.conn.execute(select(func.count()).where(DIFFERENCES.c.seq == entry.seq)).scalar_one()
        if standing < len(entry.data["differences"]):
            return f"{source.words(entry)} A later correction has replaced what was not settled in chips."
    return source.words(entry)


def _dealer_of(source: ReportSource, entry: Entry) -> int | None:
    """The floor enters a correction or a late round, but it belongs in the report of whoever dealt, too."""
    if not (source.scope.dealer and entry.round):
        return None
    dealt = select(ROUNDS.c.dealer_id).filter_by(table_id=entry.table, number=_round_of(entry))
    dealer: int | None = source.conn.scalar(dealt)
    return dealer


def exceptional_entries(source: ReportSource) -> Iterator[tuple[Day, Entry]]:
    for day, entry in source.entries(_KIND):
        if not _is_routine(entry) and source.covers(day, entry, _dealer_of(source, entry)):
            yield day, entry


def _exceptions(source: ReportSource) -> Iterator[Row]:
    reviews = source.conn.execute(source.sign_offs("exceptions")).all()
    reviewers = {review.seq: queries.who_made(source.conn, review.seq, source.names) for review in reviews}
    for day, entry in exceptional_entries(source):
        review = next((r for r in reviews if r.first <= str(day.date) <= r.last and entry.seq < r.size), None)
        yield (
            day.date,
            day.shift_at(entry.time),
            entry.table,
            _round_of(entry),
            entry.seq,
            source.local(entry.at),
            _kind(entry),
            entry.who(source.names),
            _what_happened(source, entry),
            reviewers[review.seq] if review else "",
        )


EXCEPTIONS = Report(
    "Exceptions",
    "Voids, corrections, chips in doubt, late entries, rulings, refusals, failed logins and setting changes.",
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
        Column("Signed off by", "text", "The first reviewer whose sign-off covers it.", width=17),
    ),
    _exceptions,
)
