"""What keeps the record provable, and how the log says it in plain words."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal

from dealerassist.common.messages import Sentences
from dealerassist.common.money import against, dollars
from dealerassist.room.entry_subjects import CountsBySubject
from dealerassist.room.refiling import RefiledDay, Stretch
from dealerassist.table.event import Event, Names, TypedText

AlarmKind = Literal["checkpoint", "loss", "clock", "key", "lock-out", "damage", "backup"]


WhyStarted = Literal["opened", "restored", "new-key"]
WHY_STARTED: dict[WhyStarted, str] = {"opened": "opened", "restored": "restored", "new-key": "given a new key"}


@dataclass(frozen=True, slots=True)
class EarlierOrigin:
    origin: str
    size: int
    root: str  # in base64


@dataclass(frozen=True)
class OriginStarted(Event, logged_as="origin.started"):
    name: str
    key: str  # public
    why: WhyStarted
    earlier: EarlierOrigin | None  # that it goes on from

    def words(self, names: Names) -> str:
        after = f" It goes on from {self.earlier.size:,} entries of {self.earlier.origin}." if self.earlier else ""
        lost = " Whatever came after the backup is not here." if self.why == "restored" else ""
        return f"The room is {WHY_STARTED[self.why]}, and its checkpoints are now of {self.name}.{after}{lost}"


@dataclass(frozen=True)
class Heartbeat(Event, logged_as="log.heartbeat"):
    def words(self, names: Names) -> str:
        return "Nothing has happened for a minute."


@dataclass(frozen=True)
class Rebuilt(Event, logged_as="derived.rebuilt"):
    def words(self, names: Names) -> str:
        return "The derived tables are remade from the log."


@dataclass(frozen=True)
class AlarmRaised(Event, logged_as="alarm.raised"):
    kind: AlarmKind
    why: Sentences
    subject: str = ""  # which table, host or person, where a kind can have several at once
    checkpoint: str = ""  # the one that the log contradicts; empty for the other kinds

    def words(self, names: Names) -> str:
        return f"Alarm: {self.why}"


@dataclass(frozen=True)
class AlarmAcknowledged(Event, logged_as="alarm.acknowledged"):
    alarm: int
    note: TypedText

    def words(self, names: Names) -> str:
        return f"The alarm of entry {self.alarm} is acknowledged: {self.note}"


@dataclass(frozen=True)
class Exported(Event, logged_as="export.made"):
    what: str  # a report's name, or evidence, receipt, request or room
    form: str
    scope: dict[str, Any]  # any of first, last, shift, tables, dealer, patrons, kinds, company, round, notes, old_notes
    requester: TypedText = ""
    case: TypedText = ""
    entry_counts: CountsBySubject = field(default_factory=dict)  # only for a request
    rests_on: tuple[int, ...] = ()  # a request's: the corrections, counts and sign-offs since its last day

    def words(self, names: Names) -> str:
        asked = self.scope | {"requester": self.requester, "case": self.case}
        scope = ", ".join(f"{name} {value}" for name, value in asked.items() if value) or "all"
        return f"Exported as {self.form}: {'the whole room' if self.what == 'room' else self.what} ({scope})."


@dataclass(frozen=True)
class BoxCounted(Event, logged_as="box.counted"):
    placed: int
    box: str
    amount: int
    counters: tuple[str, ...]
    was: int | None
    computed: int | None = None  # what had been dropped in it, by the log at that time; none in format 1
    threshold: int = 0  # the room's at that time

    @property
    def is_past_the_threshold(self) -> bool:
        return self.computed is not None and abs(self.amount - self.computed) > self.threshold

    @property
    def finding(self) -> str:
        counts = f"Box {self.box} counts {dollars(self.amount)}"
        return f"{counts}." if self.computed is None else f"{counts}, {against(self.amount, self.computed)}."

    def words(self, names: Names) -> str:
        again = f" It is a recount: the count before was {dollars(self.was)}." if self.was is not None else ""
        return f"{self.finding} Counted by {' and '.join(self.counters)}.{again}"


@dataclass(frozen=True)
class SignedOff(Event, logged_as="report.signed_off"):
    report: str
    first: date
    last: date
    size: int
    note: TypedText
    own_counts: int = 0  # how many of the counts in it the reviewer made, entered or signed

    @property
    def flag(self) -> str:
        if not self.own_counts:
            return ""
        return f"It covers {self.own_counts:,} of the reviewer's own counts, so someone else should review it too."

    def words(self, names: Names) -> str:
        signed = f"The {self.report} report of {self.first} to {self.last} is signed off, as of {self.size:,} entries."
        return " ".join(filter(None, (signed, self.flag, self.note and f"Their note: {self.note}")))


@dataclass(frozen=True)
class DaysRefiled(Event, logged_as="days.refiled"):
    """Entries from `since` on are filed under these days and shifts, in place of those that a wrong clock opened."""

    since: int
    clock_was: datetime  # the latest time among those entries
    days: tuple[RefiledDay, ...]  # after the day that was open at `since`, which goes on until the first of them
    stretches: tuple[Stretch, ...]

    def words(self, names: Names) -> str:
        first, last = self.stretches[0].day, self.stretches[-1].day
        which = f"gaming day {first}" if first == last else f"gaming days {first} to {last}"
        return f"The clock was wrong. Play from entry {self.since:,} on is filed again, under {which}."
