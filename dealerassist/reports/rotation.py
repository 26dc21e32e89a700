"""The rotation report: every offer of the bank, and its answer."""

from collections.abc import Iterator

from dealerassist.audit.entry import Entry
from dealerassist.reports.report import DAY_COLUMN, ENTRY, ROUND, TABLE, TIME, Column, Report, Row, Source
from dealerassist.room.days import Day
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
