"""What can happen away from the felt, and how the log says it in plain words."""

from dataclasses import asdict, dataclass
from typing import Any

from dealerassist.room.days import Day
from dealerassist.room.roles import SECRET_NAMES, Role, SecretKind, issuer_name
from dealerassist.room.settings import RoomSettings
from dealerassist.table.any_table import AnyTable
from dealerassist.table.event import Event, Names


@dataclass(frozen=True, slots=True)
class StaffRecord:
    id: int
    badge: str
    name: str
    role: Role
    active: bool = True

    def __str__(self) -> str:
        return f"{self.name}, badge {self.badge}, {self.role}{'' if self.active else ', switched off'}"


@dataclass(frozen=True)
class RoomOpened(Event, kind="room.opened"):
    settings: RoomSettings

    def words(self, names: Names) -> str:
        s = self.settings
        return f"The log of {s.name} begins. Time zone {s.time_zone}, jurisdiction {s.jurisdiction}."


@dataclass(frozen=True)
class RoomChanged(Event, kind="room.changed"):
    before: RoomSettings
    settings: RoomSettings

    def words(self, names: Names) -> str:
        was, now = asdict(self.before), asdict(self.settings)
        return "The room's settings change: " + "; ".join(
            f"{k} from {was[k]} to {now[k]}" for k in now if was[k] != now[k]
        )


@dataclass(frozen=True)
class DayOpened(Event, kind="day.opened"):
    """It carries all that the day's entries depend on, so that the day can be replayed alone."""

    day: Day
    settings: RoomSettings
    tables: tuple[AnyTable, ...]
    revision: int | None = None  # of our rules; the first version named none

    def words(self, names: Names) -> str:
        return f"Gaming day {self.day.date} begins, with {sum(bool(table.box) for table in self.tables)} tables open."


@dataclass(frozen=True)
class LockOutLifted(Event, kind="staff.unlocked"):
    staff: int

    def words(self, names: Names) -> str:
        return f"The lock-outs of {names.staff(self.staff)} are lifted."


@dataclass(frozen=True)
class StaffAdded(Event, kind="staff.added"):
    staff: StaffRecord

    def words(self, names: Names) -> str:
        return f"Added to the staff: {self.staff}."


@dataclass(frozen=True)
class StaffChanged(Event, kind="staff.changed"):
    before: StaffRecord
    staff: StaffRecord

    def words(self, names: Names) -> str:
        return f"A staff record is now: {self.staff}. It was: {self.before}."


@dataclass(frozen=True)
class SecretsReset(Event, kind="staff.secrets_reset"):
    staff: int

    def words(self, names: Names) -> str:
        return f"{names.staff(self.staff)} is given new secrets to sign in with."


@dataclass(frozen=True)
class SecretChosen(Event, kind="staff.secret_chosen"):
    staff: int
    secret: SecretKind

    def words(self, names: Names) -> str:
        return f"{names.staff(self.staff)} chooses a new {SECRET_NAMES[self.secret]}."


@dataclass(frozen=True)
class TabletAdded(Event, kind="tablet.added"):
    tablet: int
    name: str

    def words(self, names: Names) -> str:
        return f"A one-time code is made for the tablet {self.name}."


@dataclass(frozen=True)
class TabletEnrolled(Event, kind="tablet.enrolled"):
    tablet: int

    def words(self, names: Names) -> str:
        return f"{names.tablet(self.tablet)} is enrolled."


@dataclass(frozen=True)
class TabletRevoked(Event, kind="tablet.revoked"):
    tablet: int

    def words(self, names: Names) -> str:
        return f"{names.tablet(self.tablet)} is revoked."


@dataclass(frozen=True)
class ChartLoaded(Event, kind="chart.loaded"):
    id: str
    name: str
    version: int
    chart: str

    def words(self, names: Names) -> str:
        return f"The house-way chart {self.name}, version {self.version}, is loaded. Its id is {self.id}."


@dataclass(frozen=True)
class GameLoaded(Event, kind="game.loaded"):
    id: str
    name: str
    file: str

    def words(self, names: Names) -> str:
        return f"The room's own game {self.name} is loaded, as {self.id}."


@dataclass(frozen=True)
class LoginStarted(Event, kind="login.started"):
    login: int
    staff: int
    how: str  # pin, password or token
    issuer: int | None = None  # of a token, unless they issued it themselves

    def words(self, names: Names) -> str:
        if self.how == "token":
            by = "" if self.issuer is None else f" by {issuer_name(self.issuer, names)}"
            return f"An API token that acts as {names.staff(self.staff)} is issued{by}."
        return f"{names.staff(self.staff)} signs in with a {'PIN' if self.how == 'pin' else self.how}."


@dataclass(frozen=True)
class LoginEnded(Event, kind="login.ended"):
    login: int
    staff: int
    why: str

    def words(self, names: Names) -> str:
        return f"A login of {names.staff(self.staff)} ends: {self.why}."


@dataclass(frozen=True)
class LoginFailed(Event, kind="login.failed"):
    staff: int
    how: str  # pin, password or signature
    source: str
    locked_out: bool

    def words(self, names: Names) -> str:
        locked = " That account is locked out there for a while." if self.locked_out else ""
        return f"A wrong secret is given for {names.staff(self.staff)} ({self.how}, from {self.source}).{locked}"


@dataclass(frozen=True)
class PatronAdded(Event, kind="patron.added"):
    patron: int
    placeholder: bool

    def words(self, names: Names) -> str:
        return f"{names.patron(self.patron)} is added{' as a placeholder' if self.placeholder else ''}."


@dataclass(frozen=True)
class PatronIdentified(Event, kind="patron.identified"):
    patron: int
    same_as: int | None
    changed: tuple[str, ...]  # which fields; a name or a card could never be erased from here
    before: dict[str, Any]  # the rest
    after: dict[str, Any]

    def words(self, names: Names) -> str:
        if self.same_as:
            return f"Placeholder {self.patron} is identified as {names.patron(self.same_as)}."
        return f"The record of {names.patron(self.patron)} is changed: {', '.join(self.changed)}."


@dataclass(frozen=True)
class PatronsImported(Event, kind="patrons.imported"):
    first: int
    last: int
    count: int

    def words(self, names: Names) -> str:
        return f"{self.count:,} patrons are imported, with ids from {self.first} to {self.last}."


@dataclass(frozen=True)
class PatronBarred(Event, kind="patron.barred"):
    patron: int
    barred: bool
    reason: str

    def words(self, names: Names) -> str:
        return f"{names.patron(self.patron)} is {'barred' if self.barred else 'no longer barred'}: {self.reason}"


@dataclass(frozen=True)
class CommandRefused(Event, kind="command.refused"):
    command: str
    arguments: dict[str, Any]
    code: str
    detail: str

    def words(self, names: Names) -> str:
        asked = ", ".join(f"{name} {value}" for name, value in self.arguments.items() if isinstance(value, int | str))
        return f"Refused, {self.command}{f' ({asked})' if asked else ''}: {self.detail}"


@dataclass(frozen=True)
class RefusalsSummarised(Event, kind="refusals.summarised"):
    counts: dict[str, int]

    def words(self, names: Names) -> str:
        counts = ", ".join(f"{count} {code}" for code, count in self.counts.items())
        return f"Requests refused with no entry of their own: {counts}."
