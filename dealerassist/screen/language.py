"""The language of whoever is being answered, and words in it.

Only the screen and the layers above it can import this. Everything below returns a `Message`, which has no language, so
a translation cannot find its way into the log.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from gettext import NullTranslations
from typing import Any

from dealerassist.common.messages import ENGLISH, Message, Sentences, say, say_count

_CURRENT: ContextVar[NullTranslations] = ContextVar("language", default=ENGLISH)


def current() -> NullTranslations:
    return _CURRENT.get()


@contextmanager
def speaking(language: NullTranslations) -> Iterator[None]:
    before = _CURRENT.set(language)
    try:
        yield
    finally:
        _CURRENT.reset(before)


def words(message: Message | Sentences | str) -> str:
    """A plain text, such as a name, stays as it is."""
    return message if isinstance(message, str) else message.words(_CURRENT.get())


def tr(text: str, /, **values: Any) -> str:
    """Translate: like `say`, but straight into words."""
    return say(text, **values).words(_CURRENT.get())


def tr_count(one: str, many: str, /, count: int, **values: Any) -> str:
    """Like `say_count`, but straight into words."""
    return say_count(one, many, count, **values).words(_CURRENT.get())


def tr_as(meaning: str, text: str, /) -> str:
    """For a short text that means something else elsewhere, such as "Back". `meaning` is its gettext context."""
    return _CURRENT.get().pgettext(meaning, text)
