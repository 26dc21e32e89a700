"""What a regulator asked for, as the log's own `export.made` entry records it."""

from dataclasses import dataclass
from datetime import date

from dealerassist.audit.entry import read_entry
from dealerassist.audit.hash_checks import Fault
from dealerassist.room.entry_subjects import FORMAT_1, OPENINGS
from dealerassist.room.proof_events import Exported


@dataclass(frozen=True, slots=True)
class Request:
    seq: int
    first: date
    last: date
    tables: tuple[str, ...]  # none for the whole room
    with_notes: bool
    format_2_from: int  # the first entry that was counted
    days_of_format_2: int  # how many had been opened
    rests_on: tuple[int, ...]  # later entries that its packet must hold

    def covers(self, table: str | None) -> bool:
        """Whether the entries of this table, or with None those of no table, are asked for."""
        return not self.tables or table in self.tables

    def gives_notes_of(self, seq: int, table: str | None) -> bool:
        """The request's own notes are its requester and its case."""
        return seq == self.seq or (self.with_notes and self.covers(table))


def read_request(line: bytes) -> Request:
    entry = read_entry(line)
    if entry.type != Exported.type or entry.data["what"] != "request":
        raise Fault(f"Entry {entry.seq} is not a regulator's request.")
    scope = entry.data["scope"]
    return Request(
        entry.seq,
        date.fromisoformat(scope["first"]),
        date.fromisoformat(scope["last"]),
        tuple(dict.fromkeys(scope.get("tables", ()))),
        scope.get("notes", False),
        entry.data["entry_counts"][FORMAT_1],
        entry.data["entry_counts"][OPENINGS],
        tuple(entry.data["rests_on"]),
    )
