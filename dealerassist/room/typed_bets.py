"""A pay table's odds as a person types them, on a form or on the command line."""

import re

from dealerassist.common.refusal import Refusal, quoted
from dealerassist.rules.banked.bets.offered import MAX_ODDS

_NUMBER = r"(\d{1,3}(?:,\d{3}){1,3}|\d{1,12})"
_ODDS = re.compile(rf"{_NUMBER}(?:\s*(?:to|:)\s*{_NUMBER})?", re.ASCII)
NOT_PAID = ("", "none", "not paid")


def read_odds(typed: str) -> tuple[int, int] | None:
    """`3 to 2`, `3:2`, `5` for 5 to 1, or `push`. None if the line is not paid."""
    words = typed.strip().lower()
    if words in NOT_PAID:
        return None
    if words == "push":
        return 0, 1
    match = _ODDS.fullmatch(words)
    if not match:
        raise Refusal("bad-request", f"{quoted(typed)} is not odds. Give the likes of 5 to 1, or push, or none.")
    pays, to = (int(number.replace(",", "")) for number in match.groups("1"))
    if not (1 <= pays <= MAX_ODDS and 1 <= to <= MAX_ODDS):
        why = f"{quoted(typed)} is not odds: each side is from 1 to {MAX_ODDS:,}. A line may also be push, or none."
        raise Refusal("bad-request", why)
    return pays, to
