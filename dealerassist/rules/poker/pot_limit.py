"""Pot limit: a player may call, and then raise by as much as the pot holds.

Every amount here is a seat's total for the whole hand. That is enough, since the players who can still bet start each
street with equal totals.
"""

from collections.abc import Mapping
from typing import NamedTuple

from dealerassist.common.money import down_to_chip
from dealerassist.rules.limits import Limits


class LargestBet(NamedTuple):
    to_match: int  # the largest total of any other seat
    raise_by: int

    @property
    def in_all(self) -> int:
        return self.to_match + self.raise_by


def largest_bet(put_in: Mapping[int, int], seat: int, dead: int, limits: Limits) -> LargestBet:
    """The pot is counted before the collection comes out. However small it is, the least bet is allowed."""
    others = [cents for other, cents in put_in.items() if other != seat]
    to_match = max(others, default=0)
    pot_after_the_call = dead + sum(others) + to_match
    return LargestBet(to_match, max(down_to_chip(pot_after_the_call, limits.chip), limits.min))


def over_the_limit(put_in: Mapping[int, int], dead: int, limits: Limits) -> list[int]:
    """Totals do not show the bets that led to them, so only one that nobody has matched can be known to be over."""
    return [seat for seat, cents in put_in.items() if cents > largest_bet(put_in, seat, dead, limits).in_all]
