"""The reports of conduct: rotation, exceptions, and who may do what."""

from collections.abc import Iterator

from sqlalchemy import select

from dealerassist.audit.entry import Entry
from dealerassist.reports.report import DAY_COLUMN, ENTRY, ROUND, SHIFT, TABLE, TIME, Column, Report, Row, Source
from dealerassist.room.days import Day
from dealerassist.room.roles import IN_WORDS, RIGHTS
from dealerassist.service import staff
from dealerassist.store.projections import ROUNDS, SIGN_OFFS
from dealerassist.table.events import PASSED_OVER
from dealerassist.table.rotation import MOST_HANDS

_ANSWERS = {
    "bank.declined": "declined",
    "bank.passed_over": "passed over",
    "bank.accepted": "accepted",
    "bank.unclaimed": "nobody took it",
    "bank.withdrawn": "withdrew",
    "game.restarted": "new game",
    "play.resumed": "resumed after paper",
    "stake.set": "staked",  # only when it is flagged
}
_CLOSES = ("round.settled", "round.voided")


def _rotation(source: Source) -> Iterator[Row]:
    """A round's offers wait for its close, since a later entry may undo them or void it."""
    waiting: dict[str | None, list[tuple[Day, Entry]]] = {}
    undone: dict[str | None, set[int]] = {}

    def rows(table: str | None, voided: bool) -> Iterator[Row]:
        taken_back = undone.pop(table, set())
        for day, entry in waiting.pop(table, ()):
            if source.covers(day, entry):
                yield _offer(
                    source, day, entry, "undone" if entry.version in taken_back else "misdeal" if voided else ""
                )

    for day, entry in source.entries([*_ANSWERS, *_CLOSES, "tap.undone"]):
        if entry.type == "stake.set" and not entry.data["flags"]:
            continue
        if entry.type in _ANSWERS:
            waiting.setdefault(entry.table, []).append((day, entry))
        elif entry.type == "tap.undone":
            undone.setdefault(entry.table, set()).add(entry.data["version"])
        elif entry.version:
            yield from rows(entry.table, entry.type == "round.voided")
    for table in list(waiting):
        yield from rows(table, voided=False)


def _offer(source: Source, day: Day, entry: Entry, fate: str) -> Row:
    who = entry.data.get("banker", entry.data)
    hand, company = who.get("hand") or who.get("hands"), who.get("third_party")
    breaches = [*entry.data.get("flags", ()), *([f"over {MOST_HANDS} hands"] if (hand or 0) > MOST_HANDS else [])]
    notes = (
        PASSED_OVER.get(who.get("why")),
        who.get("seated") is False and "backliner",
        company and "{company}, badge {badge}".format(**company),
        fate,
    )
    return (
        *(
            day.date,
            entry.table,
            entry.round,
            entry.seq,
            source.local(entry.at),
            source.staff(entry.by),
            who.get("seat"),
        ),
        *(source.patron(who.get("patron")), _ANSWERS[entry.type], hand, "; ".join(note for note in notes if note)),
        "" if fate == "undone" else ", ".join(breaches),
    )


ROTATION = Report(
    "Rotation",
    "Every offer of the bank and its answer, each banker's run of hands, and breaches.",
    (
        *(DAY_COLUMN, TABLE, ROUND, ENTRY, TIME),
        Column("Dealer", "text", "Who made the offer.", width=17),
        Column("Seat", "number", "The seat that it was made to.", width=5),
        Column("Patron", "text", "To whom.", width=15),
        Column("Answer", "text", "accepted, declined, passed over, and so on.", width=12),
        Column("Hand", "number", "For a banker, which hand running this is.", width=5),
        Column("Note", "text", "Why they were passed over; a third party's company; undone; misdeal.", width=32),
        Column("Breach", "text", "What was flagged, such as rotation-overdue, resumed or new-game.", width=16),
    ),
    _rotation,
)

_EXCEPTIONS = {
    "void": ("round.voided",),
    "correction": ("round.corrected", "difference.resolved"),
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
        *(
            "room.changed",
            "table.added",
            "table.rules_changed",
            "chart.loaded",
            "game.loaded",
            "staff.added",
            "staff.changed",
        ),
        *("staff.secrets_reset", "staff.unlocked", "tablet.added", "tablet.revoked", "login.started"),
    ),
    "the log": ("alarm.raised", "alarm.acknowledged", "origin.started", "derived.rebuilt"),
}
_KIND = {kind: name for name, kinds in _EXCEPTIONS.items() for kind in kinds}


def _is_routine(entry: Entry) -> bool:
    if entry.type == "login.started":
        return bool(entry.data["how"] != "token")
    if entry.type in ("round.settled", "round.collected") or _KIND[entry.type] == "signed change":
        return not (entry.data.get("late") or entry.data.get("signed_by"))
    return False


def _kind(entry: Entry) -> str:
    if entry.type == "round.corrected" and not entry.data["figures"]["request"]:
        return "void"
    return "signed change" if entry.type == "round.collected" and entry.data["signed_by"] else _KIND[entry.type]


def _dealer_of(source: Source, entry: Entry) -> int | None:
    """The floor enters a correction or a late round, but it belongs in the report of whoever dealt, too."""
    if not (source.scope.dealer and entry.round):
        return None
    dealt = select(ROUNDS.c.dealer_id).filter_by(table_id=entry.table, number=entry.round)
    dealer: int | None = source.conn.scalar(dealt)
    return dealer


def _exceptions(source: Source) -> Iterator[Row]:
    overlapping = (SIGN_OFFS.c.first <= str(source.scope.last)) & (SIGN_OFFS.c.last >= str(source.scope.first))
    reviews = source.conn.execute(
        select(SIGN_OFFS).filter_by(report="exceptions").where(overlapping).order_by(SIGN_OFFS.c.seq)
    ).all()
    for day, entry in source.entries(_KIND):
        if not _is_routine(entry) and source.covers(day, entry, _dealer_of(source, entry)):
            review = next((r for r in reviews if r.first <= str(day.date) <= r.last and entry.seq < r.size), None)
            yield (
                *(day.date, day.shift_at(entry.time), entry.table, entry.round, entry.seq, source.local(entry.at)),
                *(_kind(entry), source.staff(entry.by), entry.event.words(source.names)),
                source.staff(review.staff_id) if review else "",
            )


EXCEPTIONS = Report(
    "Exceptions",
    "Voids, corrections, late entries, rulings, refusals, failed logins and setting changes.",
    (
        *(DAY_COLUMN, SHIFT, TABLE, ROUND, ENTRY, TIME),
        Column("Kind", "text", "What sort of exception it is.", width=14),
        Column("By", "text", "Who was signed in. Empty for the command line and for strangers.", width=17),
        Column("What happened", "text", "The entry in plain words.", width=62),
        Column("Signed off by", "text", "The first reviewer whose sign-off covers it.", width=17),
    ),
    _exceptions,
)


def _access(source: Source) -> Iterator[Row]:
    for person in staff.everyone(source.conn):
        rights = ("yes" if person.active and right in RIGHTS[person.role] else "" for right in IN_WORDS)
        yield person.id, source.staff(person.id), person.role, *rights


ACCESS = Report(
    "Who may do what",
    "Every staff member's rights, as they are now.",
    (
        Column("Staff id", "number", "As the log has it."),
        Column("Name", "text", "Their name.", width=22),
        Column("Role", "text", "Their role.", width=12),
        *(Column(words.capitalize(), "text", f"yes if they may {words}.", width=20) for words in IN_WORDS.values()),
    ),
    _access,
)
