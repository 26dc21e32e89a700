"""Names and numbers as people type them."""

import re
import unicodedata

from dealerassist.common.refusal import Refusal, quoted

MAX_NAME = 80
_SEPARATORS = r"[\s\-\u2010-\u2015\u2212]"  # spaces, and any dash that a phone or a word processor puts in
_WORD = re.compile(r"\w+")
_NOT_OF_THE_NAME = re.compile(r"['\u2019]| \(.*\)$")

NameKey = tuple[frozenset[str], tuple[str, ...]]  # a name's words, and any date of birth that follows it


def is_plain(text: str) -> bool:
    """It has no control character, and nothing that cannot be stored as UTF-8."""
    return not any(unicodedata.category(char) in ("Cc", "Cs") for char in text)


def name(text: str, of: str) -> str:
    tidy = " ".join(text.split())
    if not 1 <= len(tidy) <= MAX_NAME or not is_plain(tidy):
        raise Refusal("bad-request", f"The name of {of} must be 1 to {MAX_NAME} characters of plain text.")
    return unicodedata.normalize("NFC", tidy)


def name_words(text: str) -> frozenset[str]:
    """The same for "Núñez, Ana" and "ANA NUNEZ (red cap)", and for O'Neil and ONEIL."""
    if not text.isascii():
        text = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return frozenset(_WORD.findall(_NOT_OF_THE_NAME.sub("", text).casefold()))


def birth_key(born: str) -> tuple[str, ...]:
    """The same for 01/02/1950 and 1-2-1950."""
    return tuple(part.lstrip("0") for part in _WORD.findall(born.casefold()))


def name_key(text: str) -> NameKey:
    """It differs for "Ana Reyes (born 1950)" and "Ana Reyes (born 1971)"."""
    return name_words(text), birth_key(text.partition(" (born ")[2])


def approval(typed: str | None) -> str | None:
    """The number of a filing with the regulator."""
    if typed is None or typed.strip().lower() in ("", "none"):
        return None
    return name(typed, "an approval")


def _digits(text: str, most: int, what: str) -> str:
    digits = re.sub(_SEPARATORS, "", text)
    if not re.fullmatch(rf"[0-9]{{1,{most}}}", digits):
        raise Refusal("bad-request", f"A {what} is 1 to {most} digits, which a tablet's keypad can enter.")
    return digits


def badge(text: str) -> str:
    return _digits(text, 12, "badge number")


def card(text: str) -> str:
    return _digits(text, 20, "card number")


def guest_number(text: str) -> int | None:
    """The id in "Guest 183" or "patron #183", as the screens and reports name someone. None for any other text."""
    found = re.fullmatch(r"(?i)(?:guest|patron|placeholder)\s*#?\s*([0-9]{1,9})", text.strip())
    return int(found[1]) if found else None


def table_id(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9-]{0,11}", text):
        raise Refusal("bad-request", f"A table is named by up to 12 letters, digits and dashes, not {quoted(text)}.")
    return text.upper()
