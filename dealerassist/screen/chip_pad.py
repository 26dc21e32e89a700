"""The chips and preset amounts that a pad offers."""

from collections.abc import Iterable, Iterator
from math import lcm

from dealerassist.rules.limits import Limits

PRESETS = 16
FEWER_PRESETS = 12  # where a row of bets takes some of the room
ACTION_PRESETS = 12
POKER_PRESETS = 12
_ROUND_STEPS = (100_000, 50_000, 10_000, 5000, 2500, 1000, 500, 100)
_STAKES = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 50, 100)  # times the largest wager
_BONUS_BETS = (1, 2, 3, 4, 5, 10, 15, 20, 25, 50, 75, 100)  # in dollars, or in the smallest chip if that is more
_CHIPS = (25, 50, 100, 500, 2500, 10_000, 50_000, 100_000, 500_000, 2_500_000)


def chips(chip: int) -> list[int]:
    return [chip, *(cents for cents in _CHIPS if cents > chip and cents % chip == 0)][:6]


def _least(limits: Limits) -> int:
    return max(-(-limits.min // limits.chip) * limits.chip, limits.chip)


def wager_presets(limits: Limits, count: int = PRESETS) -> list[int]:
    """The roundest amounts within the limits. They depend on nothing else, so each keeps its place."""
    least = _least(limits)
    top = min(limits.max or 20 * least, 20 * least)

    def roundest_first() -> Iterator[int]:
        yield from (least, limits.max or top)
        for step in (*_ROUND_STEPS, limits.chip):
            yield from range(-(-least // step) * step, top + 1, step)[:PRESETS]

    in_chips = dict.fromkeys(cents for cents in roundest_first() if cents % limits.chip == 0)
    return sorted([*in_chips][:count])


def bonus_presets(chip: int, most: int | None) -> list[int]:
    unit = lcm(chip, 100)
    amounts = [unit * times for times in _BONUS_BETS if most is None or unit * times < most]
    return [*amounts[: FEWER_PRESETS - 1], most] if most else amounts


def action_presets(limits: Limits, seats: int, fee_changes: Iterable[int]) -> list[int]:
    """Round figures for a table's total action. Each amount from which the banker's fee changes is one of them."""
    least = _least(limits)
    most = seats * (limits.max or 20 * least)
    amounts = {least, *(-(-start // limits.chip) * limits.chip for start in fee_changes if start > least)}
    for step in _ROUND_STEPS:
        for cents in range(step, most + 1, step)[:PRESETS]:
            if len(amounts) < ACTION_PRESETS and cents > least and cents % limits.chip == 0:
                amounts.add(cents)
    return sorted(amounts)


def stake_presets(limits: Limits) -> list[int]:
    largest = limits.max or 10 * _least(limits)
    return [largest * times for times in _STAKES if largest * times % limits.chip == 0]
