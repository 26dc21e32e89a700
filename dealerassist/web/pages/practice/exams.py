"""Taking a supervisor's exam. An attempt has one address, which shows its next question and in the end its result.

So a reload, Back or a second tab always shows where the attempt stands. No page holds a seed.
"""

from functools import partial
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from sqlalchemy import Connection
from werkzeug.wrappers import Response

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.practice.exam_questions import ExamQuestions
from dealerassist.room.exams import Exam, game_of
from dealerassist.service import exam_attempts, exams, house_way_charts
from dealerassist.service.exam_attempts import Attempt
from dealerassist.store import exam_rows
from dealerassist.table.events import AnyRules
from dealerassist.web.auth import actor, requires, service

routes = Blueprint("exams", __name__, url_prefix="/tests/<int:exam_id>/<int:number>")


def lead_back_to_the_attempt() -> Response | None:
    """While an attempt is under way, the rest of practice is closed, so that it cannot be asked for an answer."""
    attempt = exam_attempts.under_way(service(), actor())
    if attempt is None or request.view_args == {"exam_id": attempt.exam.id, "number": attempt.number}:
        return None
    if request.headers.get("X-Requested-With") == "fetch":
        raise Refusal("out-of-order", say("Finish your test first."))
    return _to_attempt(attempt.exam.id, attempt.number)


@routes.app_template_global()
def exams_and_passes(rules: AnyRules | None = None) -> dict[str, Any]:
    """For `practice/exam_list.html`: the learner's, in every game or only in the game of these rules."""
    if not actor().may("deal"):
        return {"to_pass": [], "passes": []}
    with service().database.read() as conn:
        to_pass = [exam for exam in exams.still_to_pass(conn, actor().id) if not rules or exam.game == game_of(rules)]
        passes = exam_rows.qualifications(conn, staff=actor().id)
        return {
            "to_pass": [(exam, exam_attempts.next_number(conn, exam, actor().id)) for exam in to_pass],
            "passes": [each for each in passes if not rules or each.game == game_of(rules)],
        }


@routes.post("/start")
@requires("deal")
def start(exam_id: int, number: int) -> Response:
    exam_attempts.start(service(), actor(), exam_id, number)
    return _to_attempt(exam_id, number)


@routes.get("")
@requires("deal")
def page(exam_id: int, number: int) -> str:
    if attempt := _under_way(exam_id, number):
        return _ask(attempt)
    with service().database.read() as conn:
        exam = exam_rows.find(conn, exam_id)
        result = exam_attempts.result_of(conn, exam, actor().id, number)
        mistakes = _questions(conn, exam, number).mistakes(exam_attempts.answers_of(conn, result))
    return render_template("practice/exam_result.html", exam=exam, result=result, mistakes=mistakes)


@routes.post("")
@requires("deal")
def answer(exam_id: int, number: int) -> Response | tuple[str, int]:
    """The form names its question, so an answer that is sent twice cannot land on the next one."""
    attempt = _under_way(exam_id, number)
    if attempt and request.form.get("place") == str(len(attempt.answers)):
        try:
            with service().database.read() as conn:
                questions = _questions(conn, attempt.exam, number)
                judged = questions.judge(len(attempt.answers), request.form.getlist("answer"))
        except Refusal as refusal:
            return _ask(attempt, refusal), 400
        exam_attempts.answer(service(), actor(), attempt, judged)
    return _to_attempt(exam_id, number)


@routes.post("/give-up")
@requires("deal")
def give_up(exam_id: int, number: int) -> Response:
    exam_attempts.give_up(service(), actor(), exam_id, number)
    return _to_attempt(exam_id, number)


def _under_way(exam_id: int, number: int) -> Attempt | None:
    attempt = exam_attempts.under_way(service(), actor())
    return attempt if attempt and (attempt.exam.id, attempt.number) == (exam_id, number) else None


def _ask(attempt: Attempt, refusal: Refusal | None = None) -> str:
    with service().database.read() as conn:
        question = _questions(conn, attempt.exam, attempt.number).at(len(attempt.answers))
    left = attempt.seconds_left(service().clock())
    return render_template("practice/exam.html", attempt=attempt, question=question, left=left, refusal=refusal)


def _questions(conn: Connection, exam: Exam, number: int) -> ExamQuestions:
    return ExamQuestions(exam, actor().id, number, partial(house_way_charts.find, conn))


def _to_attempt(exam_id: int, number: int) -> Response:
    return redirect(url_for("practice.exams.page", exam_id=exam_id, number=number), 303)
