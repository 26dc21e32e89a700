"""The one way in which the product says no."""

import reprlib
from collections.abc import Iterator
from contextlib import contextmanager
from gettext import NullTranslations
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # messages write money, and reading money can be refused
    from dealerassist.common.messages import Message


class Refusal(Exception):
    """A stable code for programs, and a sentence that a dealer can read aloud."""

    def __init__(self, code: str, message: "Message | str", *, field: str | None = None) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.field = field  # the name of the input at fault, for a form to point at
        self.is_counted = False  # it has its own log entry, or is in the tally of those that have none

    @property
    def detail(self) -> str:
        """In English."""
        return str(self.message)

    def as_json(self, language: NullTranslations | None = None) -> dict[str, str]:
        """With no language, it is in English."""
        detail = self.detail if language is None or isinstance(self.message, str) else self.message.words(language)
        return {"code": self.code, "detail": detail} | ({"field": self.field} if self.field else {})

    def __str__(self) -> str:
        return self.detail


@contextmanager
def about_field(name: str) -> Iterator[None]:
    """Whatever is refused inside is the fault of this input."""
    try:
        yield
    except Refusal as refusal:
        refusal.field = name
        raise


def quoted(value: object) -> str:
    """Somebody's input, cut short enough to stand in a sentence."""
    text = value if isinstance(value, str) else reprlib.repr(value)  # which stops short of any depth
    return repr(text if len(text) <= 40 else text[:37] + "...")
