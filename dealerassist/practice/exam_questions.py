"""The questions of one attempt at an exam. They follow from the exam's seed, the person and the attempt."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from random import Random

from dealerassist.practice import drills
from dealerassist.practice.drills import Question
from dealerassist.room.exams import Exam
from dealerassist.rules.settings import Charts
from dealerassist.service.exam_attempts import Answer


@dataclass(frozen=True, slots=True)
class Mistake:
    place: int  # among the questions, from 0
    question: Question
    given: str


@dataclass(frozen=True, slots=True)
class ExamQuestions:
    exam: Exam
    staff: int
    attempt: int
    charts: Charts

    def at(self, place: int) -> Question:
        """The table's drills take turns, and so do the cases of each, in an order of this attempt's own."""
        rules = self.exam.rules
        every_drill = drills.drills_for(rules)
        self._luck("drills").shuffle(every_drill)
        turn, which = divmod(place, len(every_drill))
        drill = every_drill[which]
        cases = drills.cases_of(rules, drill, self.charts)
        case = self._luck(drill.id).sample(cases, len(cases))[turn % len(cases)]
        return drills.question(rules, drill, drills.seed_for(case, cases, self._luck(str(place))), self.charts)

    def judge(self, place: int, sent: Sequence[str]) -> Answer:
        """`sent` is a form's `answer` fields. What is no answer at all is refused."""
        question = self.at(place)
        given = question.read(sent)
        return Answer(given, question.accepts(given), _fingerprint(question))

    def mistakes(self, answers: Sequence[Answer]) -> list[Mistake]:
        """A later version may deal other questions from the same seed. Those are left out, since nobody saw them."""
        wrong = [(place, self.at(place), answer) for place, answer in enumerate(answers) if not answer.is_right]
        return [
            Mistake(place, question, answer.given)
            for place, question, answer in wrong
            if _fingerprint(question) == answer.fingerprint
        ]

    def _luck(self, purpose: str) -> Random:
        return Random(f"{self.exam.seed} {self.staff} {self.attempt} {purpose}")


def _fingerprint(question: Question) -> str:
    hands = [each.hand.text for each in question.hands]
    return sha256(repr((question.answered_by, hands, question.dice, question.right_answer)).encode()).hexdigest()[:8]
