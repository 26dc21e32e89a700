"""Writing a frozen dataclass as JSON and reading it back. pydantic does both, from the fields' types."""

from gettext import NullTranslations
from typing import Any, TypeVar

from pydantic import Field, TypeAdapter

T = TypeVar("T")

# For `Annotated`: the JSON then has no such key, in place of a null or a zero.
OMIT_NONE = Field(exclude_if=lambda value: value is None)
OMIT_EMPTY = Field(exclude_if=lambda value: not value)
OMIT_ZERO = Field(exclude_if=lambda value: value == 0)


_ADAPTERS: dict[type, TypeAdapter[Any]] = {}  # each is slow to make


def adapter(kind: type) -> TypeAdapter[Any]:
    if kind not in _ADAPTERS:
        _ADAPTERS[kind] = TypeAdapter(kind)
    return _ADAPTERS[kind]


def write_json(value: object, language: NullTranslations | None = None) -> dict[str, Any]:
    """With a language, each message is put into words. With none it stays a code and values, as in the log."""
    written: dict[str, Any] = adapter(type(value)).dump_python(value, mode="json", by_alias=True, context=language)
    return written


def read_json_as(kind: type[T], written: dict[str, Any]) -> T:
    value: T = adapter(kind).validate_python(written)
    return value
