"""Whole cents: how they are written, pooled and divided."""

import re
from collections.abc import Sequence
from math import gcd

from dealerassist.common.refusal import Refusal, quoted

# A billion dollars. Sums of the most amounts that a request may hold stay exact in a browser's numbers.
MAX_CENTS = 10**11

# One person's cents, or each contributor's in a kum-kum pool.
Amount = int | tuple[int, ...]

_TYPED = re.compile(r"\$?(\d{1,3}(?:,\d{3}){1,3}|\d{1,12})(?:\.(\d{1,2}))?", re.ASCII)


def total(amount: Amount) -> int:
    return amount if isinstance(amount, int) else sum(amount)


def parts(amount: Amount) -> tuple[int, ...]:
    return (amount,) if isinstance(amount, int) else amount


def dollars(cents: int) -> str:
    whole, odd = divmod(abs(cents), 100)
    sign = "-" if cents < 0 else ""
    return f"{sign}${whole:,}.{odd:02}" if odd else f"{sign}${whole:,}"


def signed_dollars(cents: int) -> str:
    return f"{'+' if cents > 0 else ''}{dollars(cents)}"


def read_dollars(text: str) -> int:
    """The cents in an amount as a person types it: `25`, `$1,000` or `0.50`."""
    match = _TYPED.fullmatch(text.strip())
    if not match:
        raise Refusal("bad-request", f"{quoted(text)} is not an amount of dollars, such as 25 or 0.50.")
    return int(match[1].replace(",", "")) * 100 + int((match[2] or "").ljust(2, "0"))


def down_to_chip(cents: int, chip: int) -> int:
    return cents - cents % chip


def shares(net: int, contributions: Sequence[int], chip: int) -> tuple[int, ...]:
    """Divide a pool's result in proportion, in whole chips. Odd chips go by largest remainder, then by order.

    Commission can leave a result that is no whole number of chips. That is divided in the largest coin that fits it.
    """
    chip = gcd(chip, net)
    chips = abs(net) // chip
    pool = sum(contributions)
    cut = [divmod(chips * contribution, pool) for contribution in contributions]
    odd_chips = chips - sum(whole for whole, _ in cut)
    lucky = set(sorted(range(len(cut)), key=lambda i: -cut[i][1])[:odd_chips])
    unit = chip if net > 0 else -chip
    return tuple((whole + (i in lucky)) * unit for i, (whole, _) in enumerate(cut))


def against(counted: int, expected: int) -> str:
    """To follow a count, as in "The tray counts $90, which is $10 short of the $100 expected"."""
    if counted == expected:
        return "as expected"
    direction = "over" if counted > expected else "short of"
    return f"which is {dollars(abs(counted - expected))} {direction} the {dollars(expected)} expected"
