"""The subjects by which the log's entries are counted. `audit/entry_counts.py` says why."""

from collections.abc import Iterable

FORMAT_1 = "format 1"  # such entries were logged before counting began, and count under no other subject
EXPORTS = "export.made"
REFILINGS = "days.refiled"
OPENINGS = "day.opened"
OF_THE_ROOM = (FORMAT_1, EXPORTS, REFILINGS, OPENINGS)

# For an event's `entry_counts`: how many entries of each subject the log had before it.
CountsBySubject = dict[str, int]


def of_table(table: str) -> str:
    return f"table {table}"


def subject_of(entry_type: str, table: str | None) -> str | None:
    if table is not None:
        return of_table(table)
    return entry_type if entry_type in OF_THE_ROOM else None


def to_be_counted(subjects: Iterable[str]) -> CountsBySubject:
    """The numbers are filled in as the entry is appended, when no other can slip in before it."""
    return dict.fromkeys(subjects, 0)
