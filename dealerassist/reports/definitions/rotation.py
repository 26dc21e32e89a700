"""The rotation report: every offer of the bank, and its answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from sqlalchemy import select

from dealerassist.audit.entry import Entry
from dealerassist.reports.report import DAY_COLUMN, ENTRY, ROUND, TABLE, TIME, Column, Report, ReportSource, Row
from dealerassist.room.days import Day
from dealerassist.store import search
from dealerassist.store.projections import ROUNDS
from dealerassist.table.banked.events import HouseWagerSet
from dealerassist.table.banked.rotation import MAX_HANDS, RESUMED
from dealerassist.table.events import PASSED_OVER, RulesChanged, TableAdded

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
MAX_OFFERS_A_BATCH = 500  # what became of them is asked in one query
MAX_RULE_CHANGES = 500  # how many are looked back through for the rules that a round opened with


@dataclass
class _Fates:
    """What other entries say of some offers."""

    undone: set[tuple[str | None, int | None]] = field(default_factory=set)  # each a table and its version
    misdealt: set[tuple[str | None, int | None]] = field(default_factory=set)  # each a table and its round
    with_the_house: set[tuple[str | None, int | None]] = field(default_factory=set)  # as `undone`

    def of(self, offer: Entry) -> str:
        if (offer.table, offer.version) in self.undone:
            return "undone"
        return "misdeal" if (offer.table, offer.round) in self.misdealt else ""


@dataclass
class _Approvals:
    """The approval of the rules that the bank was accepted under, whatever the table's rules are today."""

    source: ReportSource
    known: dict[tuple[str | None, int], str | None] = field(default_factory=dict)  # by table and version of its rules

    def of(self, accepted: Entry) -> str | None:
        key = (accepted.table, accepted.data["rules_version"])
        if key not in self.known:
            self.known[key] = self._look_up(accepted)
        return self.known[key]

    def _look_up(self, accepted: Entry) -> str | None:
        wanted = [[f"t{accepted.table}"], [f"k{TableAdded.type}", f"k{RulesChanged.type}"]]
        for entry in search.find(self.source.conn, wanted, 0, accepted.seq, MAX_RULE_CHANGES):
            if entry.data["rules"]["version"] == accepted.data["rules_version"]:
                approval: str | None = entry.data["rules"]["approval"]
                return approval
        return None


def offers(source: ReportSource) -> Iterator[tuple[Day, Entry]]:
    for day, entry in source.entries(_ANSWERS):
        if source.covers(day, entry) and (entry.type != "stake.set" or entry.data["flags"]):
            yield day, entry


def _rotation(source: ReportSource) -> Iterator[Row]:
    unread = offers(source)
    approvals = _Approvals(source)
    while batch := list(islice(unread, MAX_OFFERS_A_BATCH)):
        fates = _fates(source, [entry for _, entry in batch])
        for day, entry in batch:
            yield _offer(source, day, entry, fates, approvals)


def _fates(source: ReportSource, offers: Sequence[Entry]) -> _Fates:
    """Looked for until their rounds close, since an offer can be undone or misdealt after the report's last day."""
    last_rounds = {offer.table: offer.round for offer in offers}
    closings = (select(ROUNDS.c.seq).filter_by(table_id=table, number=last) for table, last in last_rounds.items())
    stop = min(max(source.conn.scalar(closing) or source.size for closing in closings) + 1, source.size)
    wanted = [[f"t{table}" for table in last_rounds], ["ktap.undone", "kround.voided", f"k{HouseWagerSet.type}"]]
    fates = _Fates()
    for entry in search.find(source.conn, wanted, offers[0].seq, stop, limit=stop):
        if entry.type == "tap.undone":
            fates.undone.add((entry.table, entry.data["version"]))
        elif entry.type == HouseWagerSet.type:  # which goes with taking the bank at a house table
            fates.with_the_house.add((entry.table, entry.version))
        else:
            fates.misdealt.add((entry.table, entry.round))
    return fates


def _new_turn(entry: Entry, approvals: _Approvals) -> str:
    if RESUMED not in entry.data.get("flags", ()):
        return ""
    approval = approvals.of(entry)
    return f"goes on after all declined, under approval {approval}" if approval else "goes on after all declined"


def _breaches(entry: Entry, hand: int | None) -> list[str]:
    """Going on after everyone declined is none, since only a table whose rules allow it takes that."""
    flags = entry.data.get("flags", ())
    breaches = [flag for flag in flags if flag != RESUMED]
    if hand and hand > MAX_HANDS and RESUMED not in flags:
        breaches.append(f"over {MAX_HANDS} hands")
    return breaches


def _offer(source: ReportSource, day: Day, entry: Entry, fates: _Fates, approvals: _Approvals) -> Row:
    fate = fates.of(entry)
    who = entry.data.get("banker", entry.data)
    hand = who.get("hand") or who.get("hands")
    company = who.get("third_party")
    notes = (
        str(PASSED_OVER.get(who.get("why"), "")),
        who.get("seated") is False and "backliner",
        company and "{company}, badge {badge}".format(**company),
        _new_turn(entry, approvals),
        (entry.table, entry.version) in fates.with_the_house and "one hand at a house table",
        fate,
    )
    return (
        day.date,
        entry.table,
        entry.round,
        entry.seq,
        source.local(entry.at),
        entry.who(source.names),
        who.get("seat"),
        source.patron(who.get("patron")),
        _ANSWERS[entry.type],
        hand,
        "; ".join(note for note in notes if note),
        "" if fate == "undone" else ", ".join(_breaches(entry, hand)),
    )


ROTATION = Report(
    "Rotation",
    "Every offer of the bank and its answer, each banker's run of hands, and breaches.",
    (
        DAY_COLUMN,
        TABLE,
        ROUND,
        ENTRY,
        TIME,
        Column("Dealer", "text", "Who made the offer.", width=17),
        Column("Seat", "number", "The seat that it was made to.", width=5),
        Column("Patron", "text", "To whom.", width=15),
        Column("Answer", "text", "accepted, declined, passed over, and so on.", width=12),
        Column("Hand", "number", "Which hand of the banker's turn; a third party's are counted by company.", width=5),
        Column(
            "Note",
            "text",
            "Why they were passed over; a third party's company; a new turn, with its approval; undone; misdeal.",
            width=32,
        ),
        Column("Breach", "text", "What was flagged, such as rotation-overdue or new-game.", width=16),
    ),
    _rotation,
)
