"""Rulings."""

from typing import Any

from flask_smorest import Blueprint

from dealerassist.rules import registry
from dealerassist.rules.banked.request_schema import RulingRequestSchema
from dealerassist.rules.poker.chinese import ChineseRequestSchema
from dealerassist.rules.poker.pan import PanRequestSchema
from dealerassist.rules.poker.put_and_take import PutAndTakeRequestSchema
from dealerassist.rules.poker.showdown import PotRequestSchema
from dealerassist.screen import language
from dealerassist.service import games, house_way_charts
from dealerassist.web.api.routing import body, route
from dealerassist.web.api.schemas import RulingSchema
from dealerassist.web.auth import service

routes = Blueprint("rulings", __name__, description="Who gets what, for any round.")
_REQUESTS: dict[str, Any] = {
    "anyOf": [RulingRequestSchema, PotRequestSchema, PutAndTakeRequestSchema, ChineseRequestSchema, PanRequestSchema]
}


@route(routes, "POST /rulings", "signed-in", RulingSchema, takes=_REQUESTS)
def rule() -> dict[str, Any]:
    """Rule on one round, and store nothing.

    In a banked game with no seats, the answer is the banker's hand set the house way.
    """
    return registry.answer(body(), _chart, _own_game, language.current())


def _chart(chart_id: str) -> str | None:
    with service().database.read() as conn:
        return house_way_charts.find(conn, chart_id)


def _own_game(game_id: str) -> str | None:
    with service().database.read() as conn:
        return games.files(conn).get(game_id)
