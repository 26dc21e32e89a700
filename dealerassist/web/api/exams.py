"""Reading exams, their results, and who is qualified. The changes are in `web/actions/exams.py`."""

from typing import Annotated, Any, TypedDict

from flask_smorest import Blueprint

from dealerassist.service import staff
from dealerassist.store import exam_rows
from dealerassist.web.api.answer_schema import schema_of
from dealerassist.web.api.routing import list_schema, route
from dealerassist.web.auth import service

routes = Blueprint("tests", __name__, description="A supervisor's tests, and who may deal which game.")


class ExamAnswer(TypedDict):
    id: int
    game: Annotated[str, "A banked game's id, or `poker`."]
    staff: Annotated[int | None, "The one person that it is for, or null for everyone."]
    questions: int
    minutes: int
    pass_mark: Annotated[int, "In percent."]
    seed: int


@route(routes, "GET /exams", "read", list_schema(schema_of(ExamAnswer)))
def list_exams() -> dict[str, Any]:
    """The tests that are open."""
    with service().database.read() as conn:
        found = exam_rows.open_exams(conn)
    return {"items": [{name: getattr(exam, name) for name in ExamAnswer.__annotations__} for exam in found]}


@route(routes, "GET /qualifications", "read", list_schema(schema_of(exam_rows.Qualification)))
def list_qualifications() -> dict[str, Any]:
    """Who has a pass or an approval, for which game."""
    with service().database.read() as conn:
        return {"items": exam_rows.qualifications(conn)}


@route(routes, "GET /staff/<int:person>/exam-results", "read", list_schema(schema_of(exam_rows.Result)))
def list_exam_results(person: int) -> dict[str, Any]:
    """The result of each of someone's attempts, latest first."""
    with service().database.read() as conn:
        return {"items": exam_rows.results(conn, staff.by_id(conn, person).id)}
