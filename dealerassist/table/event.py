"""What every kind of event has: a type, a JSON form, and plain words."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cache
from gettext import NullTranslations
from typing import Annotated, Any, ClassVar

from pydantic import WithJsonSchema

from dealerassist.common.json_forms import read_json_as, write_json

# An event's type and its data.
Written = tuple[str, dict[str, Any]]

# For a field that holds what a person typed, or may quote it. The log can never be erased, so the text is kept beside
# it, and the entry has only a hash in this field. See `audit/notes.py`. Such a field is never optional: it is
# empty if nothing was typed.
TypedText = Annotated[
    str,
    WithJsonSchema(
        {
            "description": "The salted hash of a note that is kept beside the log, or null if nothing was typed.",
            "type": ["object", "null"],
            "properties": {"sha256": {"type": "string"}},
            "required": ["sha256"],
        }
    ),
]
LEFT_OUT = "[note left out]"  # what such a field reads as, where its text is not given


@dataclass(frozen=True, slots=True)
class Names:
    """The log holds ids. Whoever reads it brings the names, or reads the ids."""

    patron: Callable[[int], str] = "patron {}".format
    staff: Callable[[int], str] = "staff member {}".format
    tablet: Callable[[int], str] = "tablet {}".format
    own_label: Callable[[int], str] | None = None

    def record(self, patron: int) -> str:
        """One record, as against the person: a linked guest otherwise goes by the name of the card's holder."""
        return (self.own_label or self.patron)(patron)


EVENT_TYPES: dict[str, type["Event"]] = {}


@dataclass(frozen=True)
class Event:
    type: ClassVar[str]

    def __init_subclass__(cls, logged_as: str | None = None) -> None:
        if logged_as:
            cls.type = logged_as
            EVENT_TYPES[logged_as] = cls

    def words(self, names: Names) -> str:
        raise NotImplementedError

    def write(self, language: NullTranslations | None = None) -> Written:
        """Typed text is still in it. With a language, its messages are put into words."""
        return self.type, write_json(self, language)


def read_event(event_type: str, data: dict[str, Any]) -> Event:
    return read_json_as(EVENT_TYPES[event_type], data)


@cache
def typed_fields(event_type: str) -> tuple[str, ...]:
    return tuple(each.name for each in fields(EVENT_TYPES[event_type]) if each.type is TypedText)
