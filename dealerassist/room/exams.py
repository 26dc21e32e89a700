"""A supervisor's exams, which users know as tests, and who is qualified to deal which game.

No entry here is filed under a table, so none is in a table's reports or in a packet for some tables.
"""

from dataclasses import dataclass
from typing import Literal

from dealerassist.common.messages import Message, say
from dealerassist.rules.banked.games import GAMES
from dealerassist.table.event import Event, Names, TypedText
from dealerassist.table.events import AnyRules

POKER = "poker"  # every poker game counts as this one
EXAM_GAMES = (*GAMES, POKER)

# How an attempt ended. Only one in which every question was answered can pass.
Ending = Literal["answered", "out-of-time", "gave-up"]
ENDINGS: dict[Ending, str] = {"answered": "", "out-of-time": "ran out of time", "gave-up": "gave up"}


def game_of(rules: AnyRules) -> str:
    """The game that someone is qualified for, to deal by these rules."""
    return POKER if rules.kind == "poker" else rules.game_id


def game_name(game: str) -> Message:
    return say("Poker") if game == POKER else GAMES[game].label


@dataclass(frozen=True, slots=True)
class Exam:
    id: int
    rules: AnyRules  # as they were when it was set
    staff: int | None  # the one person that it is for; none for everyone
    questions: int
    minutes: int
    pass_mark: int  # a percentage
    seed: int

    @property
    def game(self) -> str:
        return game_of(self.rules)

    @property
    def needed(self) -> int:
        """The fewest right answers that pass."""
        return -(-self.questions * self.pass_mark // 100)

    def is_for(self, staff: int) -> bool:
        return self.staff in (None, staff)


@dataclass(frozen=True)
class ExamSet(Event, logged_as="exam.set"):
    exam: Exam

    def words(self, names: Names) -> str:
        exam = self.exam
        who = "everyone" if exam.staff is None else names.staff(exam.staff)
        return (
            f"Test {exam.id}, in {game_name(exam.game)}, is set for {who}. Questions {exam.questions}, "
            f"minutes {exam.minutes}, pass mark {exam.pass_mark}%, seed {exam.seed}."
        )


@dataclass(frozen=True)
class ExamWithdrawn(Event, logged_as="exam.withdrawn"):
    exam: int

    def words(self, names: Names) -> str:
        return f"Test {self.exam} is withdrawn."


@dataclass(frozen=True)
class ExamFinished(Event, logged_as="exam.finished"):
    """The result of one attempt. A pass qualifies the person for the game, and a fail takes nothing away."""

    exam: int
    staff: int
    attempt: int  # this person's, at this exam, from 1
    game: str
    seed: int
    questions: int
    score: int  # how many were right
    pass_mark: int
    seconds: int
    ending: Ending
    passed: bool

    def words(self, names: Names) -> str:
        why = f" They {ENDINGS[self.ending]}." if ENDINGS[self.ending] else ""
        return (
            f"{names.staff(self.staff)} {'passes' if self.passed else 'fails'} test {self.exam}, in "
            f"{game_name(self.game)}, with {self.score} of {self.questions} in {minutes_and_seconds(self.seconds)}. "
            f"Attempt {self.attempt}, pass mark {self.pass_mark}%, seed {self.seed}.{why}"
        )


@dataclass(frozen=True)
class QualificationGiven(Event, logged_as="qualification.given"):
    """By a supervisor's say-so, in place of a pass."""

    staff: int
    game: str
    reason: TypedText

    def words(self, names: Names) -> str:
        return f"{names.staff(self.staff)} is approved to deal {game_name(self.game)}: {self.reason}"


@dataclass(frozen=True)
class QualificationRemoved(Event, logged_as="qualification.removed"):
    staff: int
    game: str
    reason: TypedText

    def words(self, names: Names) -> str:
        return f"{names.staff(self.staff)} loses their pass or approval for {game_name(self.game)}: {self.reason}"


ExamEvent = ExamSet | ExamWithdrawn | ExamFinished | QualificationGiven | QualificationRemoved


def minutes_and_seconds(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"
