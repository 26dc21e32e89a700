"""Finding the columns that an import wants in a row of headings."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from dealerassist.common.refusal import Refusal, quoted


@dataclass(frozen=True)
class Column:
    name: str
    other_names: tuple[str, ...] = ()
    looser_names: tuple[str, ...] = ()  # these count only in a header that has none of the others
    optional: bool = False
    is_money: bool = False
    unless: str | None = None  # another column, with which a header does not need this one
    parts: tuple["Column", ...] = ()  # columns that are joined to make this one, if the header lacks it

    @property
    def parameter(self) -> str:
        """The name of the query parameter that gives this column's heading."""
        return f"{self.name.lower().replace(' ', '_')}_column"


def with_parts(columns: Sequence[Column]) -> Iterator[Column]:
    for column in columns:
        yield column
        yield from column.parts


def plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).casefold()


def _number_spelled_out(heading: str) -> str:
    return plain(re.sub(r"(?i)#|(?<![a-z])(no|num|nr|nbr)\W*$", "number", heading))


class HeaderFinder:
    def __init__(self, columns: Sequence[Column], chosen: Mapping[str, str]) -> None:
        """`chosen` has the headings that the user gave, by each column's name. No other heading will do for those."""
        self.columns = columns
        self._chosen = chosen
        self._names: dict[str, tuple[str, int]] = {}  # a heading's column, and its rank there
        for column in with_parts(columns):
            if column.name not in chosen:
                for rank, names in enumerate([(column.name, *column.other_names), column.looser_names]):
                    for name in names:
                        self._names.setdefault(_number_spelled_out(name), (column.name, rank))
        self._chosen_names = {_number_spelled_out(heading): (name, 0) for name, heading in chosen.items()}
        if len(self._chosen_names) < len(chosen):
            raise Refusal("bad-request", "One heading is given for two columns.")
        self._names |= self._chosen_names

    def _column_of(self, heading: str) -> tuple[str, int] | None:
        return self._names.get(_number_spelled_out(heading)) or self._names.get(plain(heading))

    def _places_by_name(self, cells: Sequence[str]) -> dict[str, list[int]]:
        ranked: dict[str, dict[int, list[int]]] = {}
        for place, cell in enumerate(cells):
            if found := self._column_of(cell):
                ranked.setdefault(found[0], {}).setdefault(found[1], []).append(place)
        return {name: by_rank[min(by_rank)] for name, by_rank in ranked.items()}

    def _names_for(self, column: Column, found: Mapping[str, list[int]]) -> list[str]:
        """The column's own name if it is there, or else those of its parts."""
        prefers_parts = column.name not in self._chosen and any(part.name in self._chosen for part in column.parts)
        if column.name in found and not prefers_parts:
            return [column.name]
        if all(part.optional or part.name in found for part in column.parts):
            return [part.name for part in column.parts if part.name in found]
        return []

    def missing(self, cells: Sequence[str]) -> list[str]:
        """What these cells lack, to be a header."""
        found = self._places_by_name(cells)
        absent = [f"{quoted(heading)} for {name}" for name, heading in self._chosen.items() if name not in found]
        required = (column for column in self.columns if not column.optional and column.name not in self._chosen)
        return absent + [
            column.name for column in required if not (self._names_for(column, found) or column.unless in found)
        ]

    def places(self, cells: Sequence[str], row: str) -> list[list[int]]:
        """For each column, where a header has it or its parts."""
        found = self._places_by_name(cells)
        names = [self._names_for(column, found) for column in self.columns]
        for column in self.columns:
            parts = [part.name for part in column.parts if not part.optional]
            there = [name for name in parts if name in found]
            if column.name in found and column.name not in self._chosen and there == parts[-1:] != parts:
                raise Refusal(
                    "bad-file",
                    f"Row {row} has {there[0]} beside {column.name}, which could be the whole or the {parts[0]}. "
                    "Say which it is.",
                )
        for name in (name for of_column in names for name in of_column):
            if found[name][1:]:
                both = " and ".join(quoted(cells[place].strip()) for place in found[name][:2])
                raise Refusal("bad-file", f"Row {row} has two columns for {name}: {both}. Say which it is.")
        return [[found[name][0] for name in of_column] for of_column in names]


def picked(cells: list[str], places: list[list[int]]) -> list[str]:
    """For each column, its cell, or those of its parts joined."""
    return [" ".join(cells[place] for place in of_column if place < len(cells)).strip() for of_column in places]
