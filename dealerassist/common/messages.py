"""What the core has to say, as a wording and its values. It becomes a sentence only where someone reads it.

A message that goes into the log has a code, and the log holds that code and the values. So the English may be reworded
or translated at any time, but a code and the names of its values must never change.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from gettext import NullTranslations
from string import Formatter
from typing import Any

from pydantic_core import core_schema

from dealerassist.common.money import dollars

ENGLISH = NullTranslations()


@dataclass(frozen=True, slots=True)
class Wording:
    """`text` is the gettext message id. It names its values in braces, as `{seat}` or `{net:dollars}`."""

    code: str | None
    text: str
    plural: str | None = None  # the text for when the value `count` is not 1
    meaning: str | None = None  # the gettext context, for a short text that means something else elsewhere

    def __call__(self, **values: Any) -> "Message":
        return Message(self, values)


@dataclass(frozen=True, slots=True)
class Message:
    """Each value is a number, a text, another message, or a list of those."""

    wording: Wording
    values: Mapping[str, Any]

    def words(self, language: NullTranslations = ENGLISH) -> str:
        wording = self.wording
        if wording.plural:
            translated = language.ngettext(wording.text, wording.plural, self.values["count"])
        elif wording.meaning:
            translated = language.pgettext(wording.meaning, wording.text)
        else:
            translated = language.gettext(wording.text)
        return fill(translated, self.values, language) if self.values else translated

    def __hash__(self) -> int:
        return hash(self.wording)

    def __str__(self) -> str:
        return self.words()

    def to_json(self) -> dict[str, Any]:
        assert self.wording.code, "Only a message from `logged` can go into the log."
        return {"code": self.wording.code, **{name: _written(value) for name, value in self.values.items()}}

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        return _codec(_MESSAGE_JSON, read_message)


class Sentences(tuple[Message, ...]):
    """Messages that are read out one after another."""

    def words(self, language: NullTranslations = ENGLISH) -> str:
        return " ".join([each.words(language) for each in self])

    def __str__(self) -> str:
        return self.words()

    def to_json(self) -> list[dict[str, Any]]:
        return [each.to_json() for each in self]

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        return _codec(core_schema.list_schema(_MESSAGE_JSON), lambda written: cls(map(read_message, written)))


LOGGED: dict[str, Wording] = {}


def logged(code: str, text: str, plural: str | None = None) -> Wording:
    """Define a message that the log may hold."""
    assert code not in LOGGED, code
    LOGGED[code] = Wording(code, text, plural)
    return LOGGED[code]


def say(text: str, /, **values: Any) -> Message:
    """A message that is only ever shown, and so needs no code."""
    return Message(Wording(None, text), values)


def say_count(one: str, many: str, /, count: int, **values: Any) -> Message:
    """Like `say`, for a text that depends on `count`: `one` is the singular, and `many` the plural."""
    return Message(Wording(None, one, many), {"count": count, **values})


def say_as(meaning: str, text: str, /) -> Message:
    """Like `say`, for a short text that means something else elsewhere, such as "Back"."""
    return Message(Wording(None, text, meaning=meaning), {})


def sentence_case(message: Message, language: NullTranslations = ENGLISH) -> str:
    """Its words with a capital first. Any name in it keeps its own."""
    words = message.words(language)
    return words[:1].upper() + words[1:]


# Entries of format 1 hold finished sentences, which are read as this message.
AS_WRITTEN = logged("as-written", "{text}")
_AND = logged("and", "{one} and {other}")


def in_one_line(*parts: Message | None) -> Message:
    """Several sentences as one message, leaving out each None."""
    return AS_WRITTEN(text=Sentences(part for part in parts if part))


def _joined_by_and(items: list[Any]) -> Any:
    if len(items) == 1:
        return items[0]
    half = len(items) // 2  # so that a long list does not nest past Python's recursion limit
    return _AND(one=_joined_by_and(items[:half]), other=_joined_by_and(items[half:]))


# What may follow the colon in a wording's braces. Each takes the value, and gives a text or a message.
STYLES: dict[str, Callable[[Any], Any]] = {"dollars": dollars, "and": _joined_by_and}
_SEPARATORS: dict[str, Message | str] = {
    "commas": say_as("between the items of a list", ", "),
    "semicolons": say_as("between the items of a list", "; "),
    "dashes": "-",
    "joined": "",
}


def fill(text: str, values: Mapping[str, Any], language: NullTranslations) -> str:
    """A text that is already in this language, with its values put in."""
    filled = ""
    for before, name, style in _pieces(text):
        filled += before if name is None else before + _in_words(values[name], style, language)
    return filled


@lru_cache(maxsize=16_384)
def _pieces(text: str) -> tuple[tuple[str, str | None, str], ...]:
    """Each stretch of plain text, with the name and the style of the value after it. A screen fills hundreds."""
    return tuple((before, name, style or "") for before, name, style, _ in Formatter().parse(text))


def _in_words(value: Any, style: str, language: NullTranslations) -> str:
    if style in _SEPARATORS:
        separator = _in_words(_SEPARATORS[style], "", language)
        return separator.join([_in_words(each, "", language) for each in value])
    if style in STYLES:
        value, style = STYLES[style](value), ""
    return value.words(language) if isinstance(value, (Message, Sentences)) else format(value, style)


def read_message(written: dict[str, Any]) -> Message:
    values = {name: _read(value) for name, value in written.items() if name != "code"}
    return Message(LOGGED[written["code"]], values)


def _written(value: Any) -> Any:
    if type(value) is Message:
        return value.to_json()
    return [*map(_written, value)] if type(value) is list else value


def _read(value: Any) -> Any:
    if type(value) is dict:
        return read_message(value)
    return [*map(_read, value)] if type(value) is list else value


_MESSAGE_JSON = core_schema.typed_dict_schema(
    {"code": core_schema.typed_dict_field(core_schema.str_schema())}, extra_behavior="allow", ref="Message"
)


def _codec(json: core_schema.CoreSchema, read: Callable[[Any], Any]) -> core_schema.CoreSchema:
    """How pydantic reads and writes a message. Given a language as its context, it writes words and not codes."""

    def write(value: Message | Sentences, info: core_schema.SerializationInfo[NullTranslations | None]) -> Any:
        return value.words(info.context) if info.context else value.to_json()

    writer = core_schema.plain_serializer_function_ser_schema(write, info_arg=True)
    return core_schema.no_info_after_validator_function(read, json, serialization=writer)
