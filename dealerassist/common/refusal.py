"""The one way in which the product says no."""

import reprlib


class Refusal(Exception):
    """A stable code for programs, and a sentence that a dealer can read aloud."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail

    def __str__(self) -> str:
        return self.detail


def quoted(value: object) -> str:
    """Somebody's input, cut short enough to stand in a sentence."""
    text = value if isinstance(value, str) else reprlib.repr(value)  # which stops short of any depth
    return repr(text if len(text) <= 40 else text[:37] + "...")
