"""Rulings."""

from typing import Any

from flask_smorest import Blueprint

from dealerassist.rules import ruling
from dealerassist.rules.request_schema import RulingRequestSchema, read_request
from dealerassist.service import charts
from dealerassist.web.access import service
from dealerassist.web.api.routing import body, route
from dealerassist.web.api.schemas import RulingSchema

routes = Blueprint("rulings", __name__, description="Who gets what, for any round.")


@route(routes, "POST /rulings", "signed-in", RulingSchema, takes=RulingRequestSchema())
def rule() -> dict[str, Any]:
    """Rule on one round, and store nothing.

    With no seats, the answer is the banker's hand set the house way.
    """
    return ruling.rule(read_request(body()), _chart)


def _chart(chart_id: str) -> str | None:
    with service().database.read() as conn:
        return charts.find(conn, chart_id)
