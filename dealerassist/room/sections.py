"""Sections: the groups of tables that supervisors watch. A table is in one at most."""

from dataclasses import dataclass

from dealerassist.table.event import Event, Names


@dataclass(frozen=True, slots=True)
class Section:
    id: int  # which stays the same when it is renamed
    name: str
    tables: tuple[str, ...]

    def __str__(self) -> str:
        tables = f"table{'s' if self.tables[1:] else ''} {', '.join(self.tables)}" if self.tables else "no tables"
        return f"The section “{self.name}” has {tables}."


@dataclass(frozen=True)
class SectionSet(Event, logged_as="section.set"):
    """A new section, or a changed one. Its tables leave any other that they were in."""

    section: Section

    def words(self, names: Names) -> str:
        return str(self.section)


@dataclass(frozen=True)
class SectionRemoved(Event, logged_as="section.removed"):
    id: int
    name: str

    def words(self, names: Names) -> str:
        return f"The section “{self.name}” is removed."
