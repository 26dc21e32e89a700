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
    fees: int  # what came out of the pots: the collection, and any jackpot drop


def gather(put_in: Mapping[int, int], live: Collection[int], fees: int, dead: int) -> Middle:
    matched = sorted(put_in.values())[-2]  # nobody can be in for more than the second largest amount
    returned = {seat: cents - matched for seat, cents in put_in.items() if cents > matched}
    staked = {seat: min(cents, matched) for seat, cents in put_in.items()}
    levels = sorted({staked[seat] for seat in live})
    below = 0
    owed = fees
    pots: list[Pot] = []
    for level in levels:
        upto = matched if level == levels[-1] else level  # folded chips make no pot of their own
        cents = sum(min(each, upto) - min(each, below) for each in staked.values())
        if not pots:  # dead money goes into the main pot
            cents += dead
        taken = min(owed, cents)
        pots.append(Pot(cents - taken, [seat for seat in live if staked[seat] >= level]))
        below, owed = level, owed - taken
    return Middle(pots, returned, fees - owed)


def halves(cents: int, chip: int) -> tuple[int, int]:
    """The high half, which gets any odd chip, and the low half."""
    low = down_to_chip(cents // 2, chip)
    return cents - low, low


def divide(cents: int, ways: int, chip: int) -> list[int]:
    """Equal shares in whole chips. The chips left over go one to a share, from the first.

    A collection may leave less than a chip in the pot. That goes to the next share in turn.
    """
    even = down_to_chip(cents // ways, chip)
    odd = cents - even * ways
    return [even + min(chip, max(0, odd - place * chip)) for place in range(ways)]
