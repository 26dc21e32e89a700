"""What the drawing of any table is made of."""

from dataclasses import dataclass
from typing import ClassVar

_NAME_ROOM = 20


@dataclass(frozen=True, slots=True)
class Line:
    """One spot: its wager, or what to do with it."""

    text: str
    note: str = ""
    style: str = ""


@dataclass(frozen=True, slots=True)
class SeatView:
    number: int
    name: str | None
    marks: tuple[str, ...]
    lines: tuple[Line, ...]
    note: str
    is_next: bool
    cards: str = ""


@dataclass(frozen=True, slots=True)
class Drawing:
    middle: ClassVar[str]  # its template
    seats: list[SeatView]


def short(name: str) -> str:
    """A name that fits a seat: the first and last words if need be, since those tell people apart."""
    first, *rest = name.split()
    if len(name) > _NAME_ROOM and rest:
        name = f"{first} {rest[-1]}" if len(first + rest[-1]) < _NAME_ROOM else f"{first[0]}. {rest[-1]}"
    return name if len(name) <= _NAME_ROOM else f"{name[: _NAME_ROOM - 1]}…"
