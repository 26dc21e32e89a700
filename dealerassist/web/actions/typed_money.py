"""Money and its owners, as they are written on a sheet and typed in a form."""

import re
from typing import Any

from dealerassist.common.money import read_dollars
from dealerassist.common.refusal import Refusal, quoted

_NUMBERED = re.compile(r"(guest|seat)\s*([1-9][0-9]{0,8})")
_CARD = re.compile(r"card\s*([0-9][0-9 -]{0,38})")


def typed_owner(typed: str) -> dict[str, Any]:
    """A bare number is refused, since card 17 and Guest 17 are different people."""
    words = typed.strip().lower()
    if words == "new":
        return {"patron": "new"}
    if numbered := _NUMBERED.fullmatch(words):
        return {numbered[1]: int(numbered[2])}
    if card := _CARD.fullmatch(words):
        return {"card": card[1]}
    raise Refusal(
        "bad-request",
        f"{quoted(typed)} names nobody. Type it like card 1001 or guest 17. On a sheet, a walk-in is new.",
    )


def typed_parts(typed: str) -> list[dict[str, Any]]:
    """`25`, `25 card 1001`, or for a pool `20 + 10 guest 17`."""
    parts = []
    for part in typed.split("+"):
        amount, _, owner = " ".join(part.split()).partition(" ")
        parts.append({"amount": read_dollars(amount), **(typed_owner(owner) if owner else {})})
    return parts


def signed_amount(typed: str) -> int:
    """`25` or `+25` was paid to a seat, and `-25` was taken from it."""
    if typed[:1] in ("-", "\N{MINUS SIGN}"):
        return -read_dollars(typed[1:])
    return read_dollars(typed.removeprefix("+"))
