"""How far a learner is through a round. It lives in the page's address."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from dealerassist.practice.table.steps import Answer, Done, Question, Step
from dealerassist.table.commands import Context


@dataclass(frozen=True, slots=True)
class Progress:
    step: int = 0
    missed: tuple[int, ...] = ()  # the steps that were answered wrongly, or given up on
    last: Literal["right", "wrong", "shown"] | None = None  # what came of the last tap

    def within(self, steps: Sequence[Step]) -> "Progress":
        """An address may have been typed, or kept from before the table's rules changed."""
        return self if self.step < len(steps) else Progress()

    def answered(self, steps: Sequence[Step], answer: Answer, context: Context) -> "Progress":
        step = steps[self.step]
        if isinstance(step, Done):
            return self
        if not step.takes(answer, context):
            return self._missing("wrong")
        return Progress(self.step + 1, self.missed, "right" if isinstance(step, Question) else None)

    def shown(self) -> "Progress":
        return self._missing("shown")

    def _missing(self, last: Literal["wrong", "shown"]) -> "Progress":
        return replace(self, missed=tuple(sorted({*self.missed, self.step})), last=last)

    def score(self, steps: Sequence[Step]) -> tuple[int, int]:
        """How many questions were right the first time, and how many there were."""
        questions = [number for number, step in enumerate(steps) if isinstance(step, Question)]
        return sum(number not in self.missed for number in questions), len(questions)
