"""Names and numbers as people type them."""

import re
import unicodedata

from dealerassist.common.refusal import Refusal, quoted

MAX_NAME = 80


def name(text: str, of: str) -> str:
    tidy = " ".join(text.split())
    if not 1 <= len(tidy) <= MAX_NAME or any(unicodedata.category(char) in ("Cc", "Cs") for char in tidy):
        raise Refusal("bad-request", f"The name of {of} must be 1 to {MAX_NAME} characters of plain text.")
    return unicodedata.normalize("NFC", tidy)


def approval(typed: str | None) -> str | None:
    """The number of a filing with the regulator."""
    if typed is None or typed.strip().lower() in ("", "none"):
        return None
    return name(typed, "an approval")


def _digits(text: str, most: int, what: str) -> str:
    digits = re.sub(r"[\s-]", "", text)
    if not re.fullmatch(rf"[0-9]{{1,{most}}}", digits):
        raise Refusal("bad-request", f"A {what} is 1 to {most} digits, which a tablet's keypad can enter.")
    return digits


def badge(text: str) -> str:
    return _digits(text, 12, "badge number")


def card(text: str) -> str:
    return _digits(text, 20, "card number")


def table_id(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9-]{0,11}", text):
        raise Refusal("bad-request", f"A table is named by up to 12 letters, digits and dashes, not {quoted(text)}.")
    return text.upper()
