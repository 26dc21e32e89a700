"""Choosing what to practise. A game is practised by the rules of one of the room's own tables."""

from dataclasses import replace

from flask import Blueprint, render_template

from dealerassist.practice.progress.learner import records_of
from dealerassist.practice.table.levels import LEVELS
from dealerassist.store import table_state
from dealerassist.table.any_table import AnyTable
from dealerassist.web.auth import actor, requires, service

routes = Blueprint("games", __name__)


@routes.get("")
@requires("signed-in")
def listing() -> str:
    with service().database.read() as conn:
        return render_template("practice/games.html", alike=_by_rules(table_state.load_all(conn)))


@routes.get("/<table>")
@requires("signed-in")
def game(table: str) -> str:
    with service().database.read() as conn:
        found = table_state.load(conn, table)
        drill_records = records_of(conn, actor().id, found.rules)
        return render_template("practice/game.html", table=found, levels=LEVELS.values(), drill_records=drill_records)


def _by_rules(tables: list[AnyTable]) -> list[list[AnyTable]]:
    """Tables that are dealt alike are offered once."""
    groups: dict[str, list[AnyTable]] = {}
    for table in tables:
        rules = replace(table.rules, approval=None) if table.rules.kind == "banked" else table.rules
        groups.setdefault(repr(replace(rules, version=0, fee_schedule=None)), []).append(table)
    return [*groups.values()]
