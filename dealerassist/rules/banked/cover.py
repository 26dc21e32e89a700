"""How much of the action each bank covered."""

from collections.abc import Sequence

from dealerassist.rules.banked.answer import Settlement
from dealerassist.rules.banked.banks import Banks


def covered_by_each_bank(stakes: Sequence[int], offsetting: bool, settlements: Sequence[Settlement]) -> list[int]:
    """The wagers that won, lost or pushed against each. A premium counts for nothing, since it was not wagered."""
    banks = Banks(stakes, offsetting)
    covered = [0] * len(stakes)
    for row in settlements:
        if row.cover == "none":
            continue
        first = banks.in_action
        before = banks.nets.copy()
        banks.settle(row.net + row.commission)
        left = row.in_play
        last = first
        for bank, (was, now) in enumerate(zip(before, banks.nets, strict=True)):
            if now != was:
                part = min(left, abs(now - was))
                covered[bank] += part
                left -= part
                last = bank
        if row.cover == "full":  # a push, or a win that pays less than even money
            covered[last] += left
    return covered
