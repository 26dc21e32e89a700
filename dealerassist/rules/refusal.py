"""The one way in which the product says no."""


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
    text = str(value)
    return repr(text if len(text) <= 40 else text[:37] + "...")
