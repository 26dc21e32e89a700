"""What every kind of event has: a type, a JSON form, and plain words."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar

from pydantic import TypeAdapter

# An event as the log holds it: its type and its data.
Written = tuple[str, dict[str, Any]]


@dataclass(frozen=True, slots=True)
class Names:
    """The log holds ids. Whoever reads it brings the names, or reads the ids."""

    patron: Callable[[int], str] = "patron {}".format
    staff: Callable[[int], str] = "staff member {}".format
    tablet: Callable[[int], str] = "tablet {}".format


KINDS: dict[str, type["Event"]] = {}


@dataclass(frozen=True)
class Event:
    type: ClassVar[str]

    def __init_subclass__(cls, kind: str | None = None) -> None:
        if kind:
            cls.type = kind
            KINDS[kind] = cls

    def words(self, names: Names) -> str:
        raise NotImplementedError

    def write(self) -> Written:
        return self.type, _adapter(self.type).dump_python(self, mode="json")


def read_event(kind: str, data: dict[str, Any]) -> Event:
    return _adapter(kind).validate_python(data)


@cache
def _adapter(kind: str) -> TypeAdapter[Event]:
    return TypeAdapter(KINDS[kind])
