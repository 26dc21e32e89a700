"""One learner's record in one drill of one game. No part of it grows without bound."""

from dataclasses import dataclass, replace
from datetime import date

from dealerassist.practice.progress import coming_back

QUESTIONS_A_RUN = 10
DAYS_KEPT = 30  # the latest on which the drill was practised
LONGEST_ANSWER_MS = 120_000  # anyone slower has probably been called away


@dataclass(frozen=True, slots=True)
class Sitting:
    """Where and when a run is made. If any of this changes, a new run begins."""

    table: str
    rules_version: int
    day: date


@dataclass(frozen=True, slots=True)
class Answered:
    number: int  # from 1, among all that the learner has answered in this drill
    case: str
    seed: int
    answer: str
    is_right: bool
    ms: int


@dataclass(frozen=True, slots=True)
class Score:
    asked: int = 0
    right: int = 0
    ms: int = 0

    def plus(self, answered: Answered) -> "Score":
        return Score(self.asked + 1, self.right + answered.is_right, self.ms + answered.ms)

    @property
    def percent(self) -> int:
        return 100 * self.right // self.asked

    @property
    def seconds_each(self) -> str:
        return f"{self.ms / self.asked / 1000:.1f}"


@dataclass(frozen=True, slots=True)
class Record:
    answered: int = 0
    sitting: Sitting | None = None  # of the latest run
    run: tuple[Answered, ...] = ()
    missed: tuple[coming_back.Missed, ...] = ()
    days: tuple[tuple[date, Score], ...] = ()  # in the order practised

    @property
    def next_number(self) -> int:
        return self.answered + 1

    def open_run(self, sitting: Sitting) -> tuple[Answered, ...]:
        """The answers so far in the run that the next question belongs to."""
        return self.run if sitting == self.sitting and len(self.run) < QUESTIONS_A_RUN else ()

    def run_by(self, sitting: Sitting) -> tuple[Answered, ...]:
        """The latest run, of any day, if these rules would deal its questions again."""
        return self.run if self.sitting and replace(self.sitting, day=sitting.day) == sitting else ()

    @property
    def score_of_the_run(self) -> Score:
        return Score(len(self.run), sum(each.is_right for each in self.run), sum(each.ms for each in self.run))

    def plus(self, answered: Answered, sitting: Sitting) -> "Record":
        days = dict(self.days)
        days[sitting.day] = days.pop(sitting.day, Score()).plus(answered)
        return Record(
            answered=answered.number,
            sitting=sitting,
            run=(*self.open_run(sitting), answered),
            missed=coming_back.after(self.missed, answered.case, answered.is_right, answered.number, sitting.day),
            days=tuple(days.items())[-DAYS_KEPT:],
        )
