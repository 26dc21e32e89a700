"""Choosing what to practise. A game is practised by the rules of one of the room's own tables."""

from flask import Blueprint, render_template

from dealerassist.store import table_state
from dealerassist.web.auth import requires, service

routes = Blueprint("games", __name__)


@routes.get("")
@requires("signed-in")
def listing() -> str:
    with service().database.read() as conn:
        return render_template("practice/games.html", tables=table_state.load_all(conn))


@routes.get("/<table>")
@requires("signed-in")
def game(table: str) -> str:
    with service().database.read() as conn:
        return render_template("practice/game.html", table=table_state.load(conn, table))


@routes.get("/<table>/lesson")
@requires("signed-in")
def lesson(table: str) -> str:
    return ""
