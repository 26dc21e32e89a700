"""Entries in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass

from dealerassist.audit.entry import Entry
from dealerassist.table.chips.events import ChipsEvent
from dealerassist.table.event import Names
from dealerassist.table.events import Undone


@dataclass(frozen=True, slots=True)
class WordedEntry:
    entry: Entry
    who: str
    words: str
    undone: bool  # by a later entry among these. Chips that have moved are never undone


def in_words(entries: Sequence[Entry], names: Names) -> list[WordedEntry]:
    undone = {(entry.table, entry.data["version"]) for entry in entries if entry.type == Undone.type}
    return [
        WordedEntry(
            entry,
            entry.who(names),
            entry.event.words(names),
            (entry.table, entry.version) in undone and not isinstance(entry.event, ChipsEvent),
        )
        for entry in entries
    ]
