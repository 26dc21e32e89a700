"""One line of the log. It is serialised once, and those bytes are what is stored and hashed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import orjson

from dealerassist.audit.notes import Note
from dealerassist.audit.upcast import upcast
from dealerassist.room.roles import issuer_name
from dealerassist.table.event import LEFT_OUT, Event, Names, read_event, typed_fields

DAMAGED = "[this note is missing, or has been changed]"


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    seq: int
    at: str
    type: str
    v: int  # the format that its line is in
    by: int | None  # the staff member; none for the command line and the service itself
    device: int | None  # the enrolled tablet
    table: str | None
    round: int | None
    version: int | None  # of the table after the command; none if the table did not change
    data: dict[str, Any]  # in today's format, whatever its line is in
    issuer: int | None = None  # who issued the token that it was made with, unless that was `by` themselves
    line: bytes = field(repr=False)
    notes: Mapping[str, Note] | None = None  # those that match their hashes, once `store/notes.py` has looked them up

    def who(self, names: Names) -> str:
        """Who made it, in words. Empty for the command line and the service itself."""
        if self.by is None:
            return ""
        token = "" if self.issuer is None else f" (token issued by {issuer_name(self.issuer, names)})"
        return names.staff(self.by) + token

    @property
    def hashed_fields(self) -> list[str]:
        """Those that stand for a note."""
        return [name for name in typed_fields(self.type) if isinstance(self.data[name], dict)]

    @property
    def event(self) -> Event:
        """Its typed text is left out, unless its notes have been looked up."""
        texts = {name: self._text(name) for name in typed_fields(self.type)}
        return read_event(self.type, self.data | texts if texts else self.data)

    def _text(self, name: str) -> str:
        logged = self.data[name]
        if not logged:
            return ""
        if self.notes is None:
            return LEFT_OUT
        if isinstance(logged, str):  # format 1 has the text itself
            return logged
        return self.notes[name].text if name in self.notes else DAMAGED

    @property
    def time(self) -> datetime:
        return datetime.fromisoformat(self.at)


def read_entry(line: bytes) -> Entry:
    entry = upcast(orjson.loads(line))
    if entry.pop("withheld", None):  # in a packet, a copy stands for an entry of format 1
        entry["v"] = 1
    return Entry(**entry, line=line)


def stamp(moment: datetime) -> str:
    """UTC to the millisecond, in a form that sorts as it reads."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
