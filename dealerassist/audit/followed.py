"""What the verifier keeps of one table, and how it says that two things differ."""

from dataclasses import dataclass, field
from typing import Any

from dealerassist.audit.checks import Fault

Json = dict[str, Any]
NOTHING_CARRIED: Json = {"amount": 0, "legs": []}


@dataclass(slots=True)
class Followed:
    version: int
    number: int
    rules: Json
    next_rules: Json | None = None
    start: Json | None = None  # the open round, before `steps`
    steps: list[tuple[int, str, Json]] = field(default_factory=list)
    told: dict[tuple[int, int], int] = field(default_factory=dict)
    free: list[list[int]] = field(default_factory=list)  # who is owed a free collection
    carried: Json = field(default_factory=lambda: NOTHING_CARRIED)  # a poker pot, with who has a leg
    spelt: tuple[Json, Json] | None = None  # the rules, and their part of a request


def same(what: str, expected: Any, found: Any) -> None:
    if expected != found:
        if isinstance(expected, dict) and isinstance(found, dict):
            name = next(name for name in expected | found if expected.get(name) != found.get(name))
            same(f"{what} ({name})", expected.get(name), found.get(name))
        if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
            same(what, *next(pair for pair in zip(expected, found, strict=True) if pair[0] != pair[1]))
        raise Fault(f"For {what}, the earlier entries give {expected}, and this one has {found}.")
