"""The games that a table can deal, and a room's own."""

from typing import Annotated, Any, TypedDict

from flask import Response, request
from flask_smorest import Blueprint
from marshmallow import Schema, fields

from dealerassist.common.fields import text
from dealerassist.common.json_forms import write_json
from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.banked.bets.base import BonusBet
from dealerassist.rules.banked.bets.offered import PayTableSchema
from dealerassist.service import games, room_games
from dealerassist.service.idempotency import Reply
from dealerassist.web.api.actions import ChangedSchema, ImportQuerySchema
from dealerassist.web.api.answer_schema import schema_of
from dealerassist.web.api.routing import FILE, list_schema, route
from dealerassist.web.auth import service
from dealerassist.web.etags import IF_MATCH, if_match
from dealerassist.web.imports import import_game_file

routes = Blueprint("games", __name__, description="What a table can deal.")


class GameQuerySchema(ImportQuerySchema):
    name = text(60, "The game's id.", required=True)


class GamesQuerySchema(Schema):
    all = fields.Boolean(load_default=False, metadata={"description": "List those that it does not spread, too."})


@route(routes, "GET /games", "signed-in", list_schema(schema_of(games.ListedGame)), query=GamesQuerySchema())
def list_games(all: bool) -> dict[str, Any]:
    """List the games that the room spreads. Until it has chosen, that is every game."""
    with service().database.read() as conn:
        return {"items": games.listed(conn) if all else room_games.spread(conn)}


class StartingPointAnswer(TypedDict):
    id: str
    name: str
    game: str
    options: dict[str, Any]


@route(routes, "GET /starting-points", "signed-in", list_schema(schema_of(StartingPointAnswer)))
def list_starting_points() -> dict[str, Any]:
    """List the other names that the room's games go by, with their settings. A table takes one as its `game`."""
    with service().database.read() as conn:
        points = room_games.starting_points(conn, room_games.spread(conn))
    items = [StartingPointAnswer(id=each.id, name=each.name, game=each.game, options=each.options) for each in points]
    return {"items": items}


class ListedBetAnswer(TypedDict):
    id: str
    name: str
    games: list[str]
    rule: str
    lines: Annotated[dict[str, str], "Each line's id and name, the rarest first."]
    common: Annotated[dict[str, Any], PayTableSchema]


@route(routes, "GET /bets", "signed-in", list_schema(schema_of(ListedBetAnswer)))
def list_bets() -> dict[str, Any]:
    """List the bonus bets that a table can offer, each with its common pay table."""
    return {"items": [*map(_bet_view, BETS.values())]}


def _bet_view(bet: BonusBet) -> ListedBetAnswer:
    lines = {line: str(name) for line, name in bet.lines.items()}
    return ListedBetAnswer(
        id=bet.id,
        name=str(bet.name),
        games=[*bet.games],
        rule=str(bet.rule),
        lines=lines,
        common=write_json(bet.common),
    )


@route(routes, "GET /games/<game>/file", "signed-in", FILE)
def get_game_file(game: str) -> Response:
    """A pot game's TOML file."""
    with service().database.read() as conn:
        return Response(games.file(conn, game), mimetype="text/plain")


@route(routes, "POST /games", "set-up", ChangedSchema, takes=FILE, query=GameQuerySchema(), parameters=[IF_MATCH])
def load_game(name: str, preview: bool) -> Reply:
    """Load a pot game of the room's own from a TOML body. A faulty one is refused with its cause."""
    return import_game_file(name, request.get_data(), preview, if_match())
