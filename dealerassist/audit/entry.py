"""One line of the log. It is serialised once, and those bytes are what is stored and hashed."""

from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Any

import orjson

from dealerassist.room.roles import issuer_name
from dealerassist.table.event import Event, Names, read_event

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Entry:
    seq: int
    at: str
    type: str
    v: int
    by: int | None  # the staff member; none for the command line and the service itself
    device: int | None  # the enrolled tablet
    table: str | None
    round: int | None
    version: int | None  # of the table after the command; none if the table did not change
    data: dict[str, Any]
    issuer: int | None = None  # who issued the token that it was made with, unless that was `by` themselves

    def as_dict(self) -> dict[str, Any]:
        """The fields of its line, which has an `issuer` only if there is one."""
        found = {name: getattr(self, name) for name in _FIELDS}
        if self.issuer is None:
            del found["issuer"]
        return found

    def line(self) -> bytes:
        return orjson.dumps(self.as_dict())

    def who(self, names: Names) -> str:
        """Who made it, in words. Empty for the command line and the service itself."""
        if self.by is None:
            return ""
        token = "" if self.issuer is None else f" (token issued by {issuer_name(self.issuer, names)})"
        return names.staff(self.by) + token

    @property
    def event(self) -> Event:
        return read_event(self.type, self.data)

    @property
    def time(self) -> datetime:
        return datetime.fromisoformat(self.at)


_FIELDS = tuple(field.name for field in fields(Entry))


def read_entry(line: bytes) -> Entry:
    return Entry(**orjson.loads(line))


def stamp(moment: datetime) -> str:
    """UTC to the millisecond, in a form that sorts as it reads."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
