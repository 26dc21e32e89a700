"""Chips into pots, and a pot into shares. No card is looked at here."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from dealerassist.common.money import down_to_chip


class Pot(NamedTuple):
    cents: int
    seats: list[int]  # who contests it


class Middle(NamedTuple):
    pots: list[Pot]  # the main one first
    returned: dict[int, int]
    collection: int


def gather(put_in: Mapping[int, int], live: Collection[int], collection: int, dead: int) -> Middle:
    matched = sorted(put_in.values())[-2]
    returned = {seat: cents - matched for seat, cents in put_in.items() if cents > matched}
    staked = {seat: min(cents, matched) for seat, cents in put_in.items()}
    levels, below, owed = sorted({staked[seat] for seat in live}), 0, collection
    pots: list[Pot] = []
    for level in levels:
        upto = matched if level == levels[-1] else level  # folded chips make no pot of their own
        cents = sum(min(each, upto) - min(each, below) for each in staked.values())
        cents += 0 if pots else dead
        taken = min(owed, cents)
        pots.append(Pot(cents - taken, [seat for seat in live if staked[seat] >= level]))
        below, owed = level, owed - taken
    return Middle(pots, returned, collection - owed)


def halves(cents: int, chip: int) -> tuple[int, int]:
    """High, which has the odd chip, and low."""
    low = down_to_chip(cents // 2, chip)
    return cents - low, low


def divide(cents: int, ways: int, chip: int) -> list[int]:
    """Odd chips go one each, from the first. Less than a chip, which a collection may leave, is the last of them."""
    even = down_to_chip(cents // ways, chip)
    odd = cents - even * ways
    return [even + min(chip, max(0, odd - place * chip)) for place in range(ways)]
