"""The floor's pages of exams: who has passed which game, each person's attempts, and their mistakes."""

from functools import partial

from flask import Blueprint
from sqlalchemy import Connection

from dealerassist.practice.drills import drills_for
from dealerassist.practice.exam_questions import ExamQuestions
from dealerassist.room.exams import ENDINGS, EXAM_GAMES, game_of
from dealerassist.service import exam_attempts, exams, house_way_charts, qualifications, staff
from dealerassist.store import exam_rows, table_state
from dealerassist.web.auth import requires, service
from dealerassist.web.pages.common import page, position

routes = Blueprint("exams", __name__, url_prefix="/floor/tests")


@routes.get("")
@requires("read")
def overview() -> str:
    with service().database.snapshot() as conn:
        return page(
            conn,
            "floor/exams",
            open_exams=exam_rows.open_exams(conn),
            people=qualifications.everyone_who_deals(conn),
            games=_games(conn),
            qualified={(each.staff, each.game): each for each in exam_rows.qualifications(conn)},
            attempts=exam_rows.attempts_made(conn),
        )


@routes.get("/new")
@requires("sign")
def new() -> str:
    with service().database.snapshot() as conn:
        return page(
            conn,
            "floor/new_exam",
            tables=[table for table in table_state.load_all(conn) if drills_for(table.next_rules or table.rules)],
            people=qualifications.everyone_who_deals(conn),
            chosen=position("staff"),
            usual={"questions": exams.QUESTIONS, "minutes": exams.MINUTES, "pass_mark": exams.PASS_MARK},
        )


@routes.get("/staff/<int:number>")
@requires("read")
def person(number: int) -> str:
    with service().database.snapshot() as conn:
        found = staff.by_id(conn, number)
        return page(
            conn,
            "floor/exam_person",
            person=found,
            deals=found in qualifications.everyone_who_deals(conn),
            games=_games(conn),
            qualified=[
                (each, qualifications.reason_for(conn, each)) for each in exam_rows.qualifications(conn, staff=found.id)
            ],
            results=exam_rows.results(conn, found.id),
            endings=ENDINGS,
        )


@routes.get("/staff/<int:number>/<int:exam_id>/<int:attempt>")
@requires("read")
def mistakes(number: int, exam_id: int, attempt: int) -> str:
    with service().database.snapshot() as conn:
        found, exam = staff.by_id(conn, number), exam_rows.find(conn, exam_id)
        result = exam_attempts.result_of(conn, exam, found.id, attempt)
        answers = exam_attempts.answers_of(conn, result)
        questions = ExamQuestions(exam, found.id, attempt, partial(house_way_charts.find, conn))
        return page(
            conn,
            "floor/exam_mistakes",
            person=found,
            result=result,
            answered=len(answers),
            mistakes=questions.mistakes(answers),
            endings=ENDINGS,
        )


def _games(conn: Connection) -> list[str]:
    """Those that a table has, or that someone is qualified for."""
    tables = table_state.load_all(conn)
    in_use = {game_of(rules) for table in tables for rules in (table.rules, table.next_rules) if rules}
    in_use |= {each.game for each in exam_rows.qualifications(conn)}
    return [game for game in EXAM_GAMES if game in in_use]
