"""The kinds of bar. A patron may be under several at once, and each ends on its own."""

from collections.abc import Iterable
from datetime import date
from typing import Literal, get_args

BarKind = Literal["room", "self-exclusion", "state"]
BAR_KINDS: tuple[BarKind, ...] = get_args(BarKind)

KIND_NAMES: dict[BarKind, str] = {
    "room": "the room's bar",
    "self-exclusion": "self-exclusion",
    "state": "the state's bar",
}


def kinds_in_words(kinds: Iterable[BarKind]) -> str:
    return " and ".join(KIND_NAMES[kind] for kind in kinds)


def bar_in_words(kind: BarKind, until: date | None) -> str:
    return f"{KIND_NAMES[kind]}, through {until}" if until else f"{KIND_NAMES[kind]}, with no end"
