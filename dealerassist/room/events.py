"""What can happen away from the felt, and how the log says it in plain words."""

from dataclasses import asdict, dataclass, field
from datetime import date, datetime
from typing import Annotated, Any, Literal

from dealerassist.common.json_forms import OMIT_NONE
from dealerassist.common.money import dollars
from dealerassist.room.bar_kinds import KIND_NAMES, BarKind, bar_in_words, kinds_in_words
from dealerassist.room.day_snapshot import AnySnapshot
from dealerassist.room.days import Day
from dealerassist.room.entry_subjects import CountsBySubject
from dealerassist.room.lock_outs import Source
from dealerassist.room.roles import SECRET_NAMES, SecretKind, issuer_name
from dealerassist.room.settings import RoomSettings, change_of_games
from dealerassist.room.staff_record import StaffRecord
from dealerassist.table.event import LEFT_OUT, Event, Names, TypedText


@dataclass(frozen=True)
class RoomOpened(Event, logged_as="room.opened"):
    settings: RoomSettings

    def words(self, names: Names) -> str:
        s = self.settings
        return f"The log of {s.name} begins. Time zone {s.time_zone}, jurisdiction {s.jurisdiction}."


@dataclass(frozen=True)
class RoomChanged(Event, logged_as="room.changed"):
    before: RoomSettings
    settings: RoomSettings

    def words(self, names: Names) -> str:
        was, now = (
            asdict(each) | {"count_threshold": dollars(each.count_threshold)} for each in (self.before, self.settings)
        )
        changes = [f"{k} from {was[k]} to {now[k]}" for k in now if was[k] != now[k] and k != "games"]
        return "The room's settings change: " + "; ".join(changes + change_of_games(self.before, self.settings))


@dataclass(frozen=True)
class DayOpened(Event, logged_as="day.opened"):
    """With the `TableDayOpened` entries that follow it, it has all that a replay of the day needs."""

    day: Day
    settings: RoomSettings
    tables: tuple[AnySnapshot, ...]  # only in format 1, where a table had no entry of its own
    revision: int | None  # of our rules; none in format 1
    after: date | None = None  # the day that it ends; none for a room's first, and in format 1
    entry_counts: CountsBySubject = field(default_factory=dict)

    @property
    def snapshots(self) -> tuple[AnySnapshot, ...]:
        return self.tables

    def words(self, names: Names) -> str:
        return f"Gaming day {self.day.date} begins."


@dataclass(frozen=True)
class TableDayOpened(Event, logged_as="day.table_opened"):
    """Each table has its own, so that its day can be handed over without any other table's."""

    day: date
    snapshot: AnySnapshot
    entry_counts: CountsBySubject

    @property
    def snapshots(self) -> tuple[AnySnapshot, ...]:
        return (self.snapshot,)

    def words(self, names: Names) -> str:
        return f"Gaming day {self.day} begins, with this table {'open' if self.snapshot.box else 'closed'}."


@dataclass(frozen=True)
class LockOutLifted(Event, logged_as="staff.unlocked"):
    staff: int

    def words(self, names: Names) -> str:
        return f"The lock-outs of {names.staff(self.staff)} are lifted."


@dataclass(frozen=True)
class StaffAdded(Event, logged_as="staff.added"):
    staff: StaffRecord

    def words(self, names: Names) -> str:
        return f"Added to the staff: {self.staff}."


@dataclass(frozen=True)
class StaffChanged(Event, logged_as="staff.changed"):
    before: StaffRecord
    staff: StaffRecord

    def words(self, names: Names) -> str:
        return f"A staff record is now: {self.staff}. It was: {self.before}."


@dataclass(frozen=True)
class LanguageChosen(Event, logged_as="staff.language_chosen"):
    staff: int
    language: str | None  # its tag, or None for the browser's

    def words(self, names: Names) -> str:
        return f"{names.staff(self.staff)} chooses the language {self.language or 'of the browser'}."


@dataclass(frozen=True)
class SecretsReset(Event, logged_as="staff.secrets_reset"):
    staff: int

    def words(self, names: Names) -> str:
        return f"{names.staff(self.staff)} is given new secrets to sign in with."


@dataclass(frozen=True)
class SecretChosen(Event, logged_as="staff.secret_chosen"):
    staff: int
    secret: SecretKind

    def words(self, names: Names) -> str:
        return f"{names.staff(self.staff)} chooses a new {SECRET_NAMES[self.secret]}."


@dataclass(frozen=True)
class TabletAdded(Event, logged_as="tablet.added"):
    tablet: int
    name: str

    def words(self, names: Names) -> str:
        return f"A one-time code is made for the tablet {self.name}."


@dataclass(frozen=True)
class TabletEnrolled(Event, logged_as="tablet.enrolled"):
    tablet: int

    def words(self, names: Names) -> str:
        return f"{names.tablet(self.tablet)} is enrolled."


@dataclass(frozen=True)
class TabletRevoked(Event, logged_as="tablet.revoked"):
    tablet: int

    def words(self, names: Names) -> str:
        return f"{names.tablet(self.tablet)} is revoked."


@dataclass(frozen=True)
class ChartLoaded(Event, logged_as="chart.loaded"):
    id: str
    name: str
    version: int
    chart: str

    def words(self, names: Names) -> str:
        return f"The house-way chart {self.name}, version {self.version}, is loaded. Its id is {self.id}."


@dataclass(frozen=True)
class GameLoaded(Event, logged_as="game.loaded"):
    id: str
    name: str
    file: str

    def words(self, names: Names) -> str:
        return f"The room's own game {self.name} is loaded, as {self.id}."


@dataclass(frozen=True)
class LoginStarted(Event, logged_as="login.started"):
    login: int
    staff: int
    how: Literal["pin", "password", "token"]
    issuer: int | None = None  # of a token, unless they issued it themselves

    def words(self, names: Names) -> str:
        if self.how == "token":
            by = "" if self.issuer is None else f" by {issuer_name(self.issuer, names)}"
            return f"An API token that acts as {names.staff(self.staff)} is issued{by}."
        return f"{names.staff(self.staff)} signs in with a {'PIN' if self.how == 'pin' else self.how}."


WhyEnded = Literal[
    "signed-out",
    "revoked",
    "expired",
    "next-sign-in",
    "moved-on",
    "tablet-revoked",
    "staff-changed",
    "secrets-reset",
    "secret-changed",
    "issuer-ended",
    "restored",
]
_WHY_ENDED: dict[WhyEnded, str] = {
    "signed-out": "signed out",
    "revoked": "revoked",
    "expired": "it expired",
    "next-sign-in": "the next sign-in on its tablet",
    "moved-on": "its dealer or its table has moved on",
    "tablet-revoked": "its tablet was revoked",
    "staff-changed": "the staff record changed",
    "secrets-reset": "the secrets were reset",
    "secret-changed": "its secret was changed",
    "issuer-ended": "its issuer is switched off or no longer an admin",
    "restored": "the room was restored",
}


@dataclass(frozen=True)
class LoginEnded(Event, logged_as="login.ended"):
    login: int
    staff: int
    why: WhyEnded

    def words(self, names: Names) -> str:
        return f"A login of {names.staff(self.staff)} ends: {_WHY_ENDED[self.why]}."


@dataclass(frozen=True)
class LoginFailed(Event, logged_as="login.failed"):
    staff: int
    how: str  # pin, password or signature
    source: Source
    locked_out: bool

    def words(self, names: Names) -> str:
        locked = " That account is locked out there for a while." if self.locked_out else ""
        return f"A wrong secret is given for {names.staff(self.staff)} ({self.how}, from {self.source}).{locked}"


@dataclass(frozen=True)
class PatronAdded(Event, logged_as="patron.added"):
    patron: int
    placeholder: bool

    def words(self, names: Names) -> str:
        return f"{names.patron(self.patron)} is added{' as a new guest' if self.placeholder else ''}."


@dataclass(frozen=True, slots=True)
class Affiliation:
    """The part of a patron's record that the rules depend on."""

    company: str | None
    badge: str | None
    is_staff: bool


_BarKinds = Annotated[tuple[BarKind, ...] | None, OMIT_NONE]


@dataclass(frozen=True)
class PatronIdentified(Event, logged_as="patron.identified"):
    patron: int
    same_as: int | None
    changed: tuple[str, ...]  # which fields; a name or a card could never be erased from here
    before: Affiliation
    after: Affiliation
    under: _BarKinds = None  # the bars that this record was under

    def words(self, names: Names) -> str:
        barred = f" That record is under {kinds_in_words(self.under)}." if self.under else ""
        if self.same_as:
            return f"{names.record(self.patron)} is identified as {names.patron(self.same_as)}.{barred}"
        return f"The record of {names.patron(self.patron)} is changed: {', '.join(self.changed)}.{barred}"


@dataclass(frozen=True)
class PatronUnlinked(Event, logged_as="patron.unlinked"):
    patron: int
    same_as: int  # until now
    before: Affiliation
    after: Affiliation
    # The bars that each was under only through the link.
    off_holder: _BarKinds = None
    off_guest: _BarKinds = None

    def words(self, names: Names) -> str:
        guest, holder = names.record(self.patron), names.patron(self.same_as)
        freed = (
            f" That takes {kinds_in_words(kinds)} off {who}."
            for who, kinds in ((holder, self.off_holder), (guest, self.off_guest))
            if kinds
        )
        return f"The link between {guest} and {holder} is undone.{''.join(freed)}"


@dataclass(frozen=True)
class PatronsImported(Event, logged_as="patrons.imported"):
    first: int
    last: int
    count: int

    def words(self, names: Names) -> str:
        return f"{self.count:,} patrons are imported, with ids from {self.first} to {self.last}."


@dataclass(frozen=True)
class PatronBarred(Event, logged_as="patron.barred"):
    """It replaces or lifts any bar of the same kind that was set on the same id."""

    patron: int
    barred: bool
    reason: TypedText
    as_guest: int | None = None  # only in format 1, which copied a guest's bar to the patron whom they were linked to
    kind: BarKind = "room"
    until: date | None = None  # its last gaming day
    ends: datetime | None = None  # when that day ends, and the bar lapses with no further entry

    def words(self, names: Names) -> str:
        who = names.patron(self.patron)
        if not self.barred:
            return f"{who} is no longer under {KIND_NAMES[self.kind]}: {self.reason}"
        why = f"They were barred as Guest {self.as_guest}." if self.as_guest else self.reason
        return f"{who} is barred ({bar_in_words(self.kind, self.until)}): {why}"


@dataclass(frozen=True)
class CommandRefused(Event, logged_as="command.refused"):
    command: str
    code: str
    arguments: dict[str, Any]  # all but those that are text
    text_arguments: TypedText
    detail: TypedText  # what they were told, which may quote them

    def words(self, names: Names) -> str:
        asked = [
            f"{name} {dollars(value) if name in ('amount', 'tray', 'action') and isinstance(value, int) else value}"
            for name, value in self.arguments.items()
            if isinstance(value, int | str)
        ]
        asked += [self.text_arguments] if self.text_arguments else []
        why = self.code.replace("-", " ") if self.detail in ("", LEFT_OUT) else self.detail
        return f"Refused, {self.command} ({', '.join(asked)}): {why}" if asked else f"Refused, {self.command}: {why}"


def split_arguments(given: dict[str, Any]) -> tuple[dict[str, Any], str]:
    """A refused command's `arguments` and its `text_arguments`. A patron is an id or one of two codes, never text."""
    texts = {name: value for name, value in given.items() if isinstance(value, str) and name != "patron"}
    others = {name: value for name, value in given.items() if name not in texts}
    return others, ", ".join(f"{name} {value}" for name, value in texts.items() if value)


@dataclass(frozen=True)
class RefusalsSummarised(Event, logged_as="refusals.summarised"):
    counts: dict[str, int]

    def words(self, names: Names) -> str:
        counts = ", ".join(f"{count} {code}" for code, count in self.counts.items())
        return f"Requests refused with no entry of their own: {counts}."
