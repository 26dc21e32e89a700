"""The language of whoever is being answered, and words in it.

Only the screen and the layers above it can import this. Everything below returns a `Message`, which has no language, so
a translation cannot find its way into the log.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from gettext import NullTranslations
from typing import Any

from dealerassist.common.messages import ENGLISH, Message, Sentences, fill, say, say_as, say_count
from dealerassist.languages.catalogs import tag_of

_CURRENT: ContextVar[NullTranslations] = ContextVar("language", default=ENGLISH)


def current() -> NullTranslations:
    return _CURRENT.get()


def current_tag() -> str:
    return tag_of(_CURRENT.get())


@contextmanager
def speaking(language: NullTranslations) -> Iterator[None]:
    before = _CURRENT.set(language)
    try:
        yield
    finally:
        _CURRENT.reset(before)


class _Translated(str):
    """Words that remember the message that they came from."""

    message: Message | Sentences


def _translated(text: str, message: Message | Sentences) -> str:
    translated = _Translated(text)
    translated.message = message
    return translated


def in_english(text: str) -> str:
    """What a text from `tr` or `words` is in English. Keys and styles are made from this, so that they never vary."""
    return str(text.message) if isinstance(text, _Translated) else text


def words(message: Message | Sentences | str) -> str:
    """A plain text, such as a name, stays as it is."""
    if isinstance(message, str):
        return message
    language = _CURRENT.get()
    return message.words() if language is ENGLISH else _translated(message.words(language), message)


def tr(text: str, /, **values: Any) -> str:
    """Translate: like `say`, but straight into words."""
    if _CURRENT.get() is ENGLISH:  # the short way, since a screen has hundreds of texts
        return fill(text, values, ENGLISH) if values else text
    return words(say(text, **values))


def tr_count(one: str, many: str, /, count: int, **values: Any) -> str:
    """Like `say_count`, but straight into words."""
    return words(say_count(one, many, count, **values))


def tr_as(meaning: str, text: str, /) -> str:
    """Like `say_as`, but straight into words."""
    return words(say_as(meaning, text))
