"""Which kind of case to deal next, so that what a learner gets wrong comes back until they get it right.

A missed case comes back after one other question, and again a few later. Once it has been right both times, it is
asked once more on a later day. Another miss starts that over.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from random import Random

_RIGHT_ANSWERS_OWED = 2
_AFTER_A_MISS, _AFTER_A_RIGHT_ANSWER = 2, 4  # how many questions later it comes back


@dataclass(frozen=True, slots=True)
class Missed:
    case: str
    owed: int  # right answers. At 0 it only waits for a later day
    due: int  # the number of the question from which it is asked again
    day: date  # when it was last asked

    def is_due(self, number: int, today: date) -> bool:
        return today != self.day or (self.owed > 0 and number >= self.due)


def next_case(
    cases: Sequence[str], missed: Sequence[Missed], lately: Collection[str], number: int, today: date, luck: Random
) -> str:
    """The case that has been due the longest. With none due, any that has not been asked `lately`."""
    due = [each for each in missed if each.case in cases and each.is_due(number, today)]
    if due:
        return min(due, key=lambda each: each.due).case
    return luck.choice([case for case in cases if case not in lately] or cases)


def after(missed: Sequence[Missed], case: str, is_right: bool, number: int, today: date) -> tuple[Missed, ...]:
    """What is still to come back, once question `number` has been answered."""
    others = tuple(each for each in missed if each.case != case)
    if not is_right:
        return (*others, Missed(case, _RIGHT_ANSWERS_OWED, number + _AFTER_A_MISS, today))
    this = next((each for each in missed if each.case == case), None)
    if this is None or (this.owed == 0 and today != this.day):
        return others
    return (*others, replace(this, owed=max(0, this.owed - 1), due=number + _AFTER_A_RIGHT_ANSWER, day=today))
