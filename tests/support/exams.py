"""Someone who takes a supervisor's exam, through its pages."""

import re

from dealerassist.common.money import dollars
from dealerassist.practice.exam_questions import ExamQuestions
from dealerassist.rules.settings import no_charts
from tests.support.client import Client, app_for


def right_and_wrong(question):
    """What the form sends for a right answer, and for a wrong one."""
    if question.answered_by == "amount":
        return [[dollars(cents).removeprefix("$").replace(",", "")] for cents in (question.cents, question.cents + 100)]
    if question.answered_by == "choice":
        return [question.key], [next(key for key in question.choices if key != question.key)]
    return question.right_answer.split(), next(each for each in question.makes if not question.accepts(each)).split()


class Learner:
    def __init__(self, room, exam, badge="101"):
        self.exam, self.id = exam, room.record(badge).id
        self.client = Client(app_for(room), room.token(badge).token)
        self.attempt = 0

    @property
    def address(self):
        return f"/practice/tests/{self.exam.id}/{self.attempt}"

    def question(self, place):
        return ExamQuestions(self.exam, self.id, self.attempt, no_charts).at(place)

    def start(self):
        self.attempt += 1
        assert self.client.post(f"{self.address}/start").location == self.address
        return self

    def page(self):
        response = self.client.get(self.address)
        assert response.status_code == 200, response.text
        return response.text

    def place(self):
        """Of the question on the page."""
        return int(re.search(r'name="place" value="(\d+)"', self.page())[1])

    def answer(self, place, is_right=True):
        right, wrong = right_and_wrong(self.question(place))
        return self.client.post(self.address, data={"place": place, "answer": right if is_right else wrong})

    def take(self, wrong=()):
        """A whole attempt, with a mistake at each of these places."""
        self.start()
        for place in range(self.exam.questions):
            assert self.answer(place, place not in wrong).status_code == 303
        return self
