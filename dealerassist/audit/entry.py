"""One line of the log. It is serialised once, and those bytes are what is stored and hashed."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import orjson

from dealerassist.table.event import Event, read_event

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

    def line(self) -> bytes:
        return orjson.dumps(self)

    @property
    def event(self) -> Event:
        return read_event(self.type, self.data)

    @property
    def time(self) -> datetime:
        return datetime.fromisoformat(self.at)


def read_entry(line: bytes) -> Entry:
    return Entry(**orjson.loads(line))


def stamp(moment: datetime) -> str:
    """UTC to the millisecond, in a form that sorts as it reads."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
