"""How much room a text takes, for choosing a size of type."""

from unicodedata import east_asian_width


def width(text: str) -> int:
    """In letters. A Chinese character is as wide as two."""
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(character) in ("W", "F") else 1 for character in text)
