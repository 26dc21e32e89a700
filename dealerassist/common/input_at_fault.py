"""Naming the input that a refusal is about, where the code that refuses knows of no form."""

from collections.abc import Iterator
from contextlib import contextmanager

from dealerassist.common.refusal import Refusal


@contextmanager
def pointing_at(field: str, label: str = "") -> Iterator[None]:
    """A refusal from inside names this input, unless it names another. With a label, its sentence starts with that."""
    try:
        yield
    except Refusal as refusal:
        message = f"{label}: {refusal.detail}" if label else refusal.message
        raise Refusal(refusal.code, message, field=refusal.field or field) from None
