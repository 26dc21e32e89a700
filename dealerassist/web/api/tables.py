"""Tables and their commands."""

from collections.abc import Callable
from typing import Any

from flask import Response, request
from flask_smorest import Blueprint
from marshmallow import fields

from dealerassist.common.fields import text
from dealerassist.common.refusal import Refusal
from dealerassist.screen import language
from dealerassist.service import commands, decision_context, queries
from dealerassist.service.command_schemas import COMMANDS, SCHEMAS, read_command_request
from dealerassist.service.idempotency import Reply
from dealerassist.store import table_state
from dealerassist.table.any_table import rule_card
from dealerassist.web.api import table_view
from dealerassist.web.api.answer_schema import schema_of
from dealerassist.web.api.routing import PageSchema, body, page_of, page_schema, route
from dealerassist.web.api.schemas import DoneSchema
from dealerassist.web.api.table_answers import RuleCardAnswer, TableAnswer, TableSummaryAnswer
from dealerassist.web.auth import actor, service
from dealerassist.web.problems import json_response, problem
from dealerassist.web.request_language import without_its_language

routes = Blueprint("tables", __name__, description="Live tables, and every command that a tablet sends.")

KEY = {
    "in": "header",
    "name": "Idempotency-Key",
    "required": True,
    "description": "New for each command, and the same for each repeat of it. It is yours for seven days.",
    "schema": {"type": "string", "pattern": "^[!-~]{1,128}$"},
}
PREVIOUS_KEY: dict[str, Any] = KEY | {
    "name": "Previous-Idempotency-Key",
    "required": False,
    "description": "The key of your last command that was confirmed. If the server has lost it, you are told.",
}


class TablesQuerySchema(PageSchema):
    after = text(12, "The `next` of the page before.")
    retired = fields.Boolean(load_default=False, metadata={"description": "List the retired tables instead."})


_PAGE = page_schema(schema_of(TableSummaryAnswer), fields.String())


@route(routes, "GET /tables", "signed-in", _PAGE, query=TablesQuerySchema())
def list_tables(limit: int, retired: bool, after: str = "") -> dict[str, Any]:
    """List the tables that are in service."""
    with service().database.read() as conn:
        found = [
            table
            for table in (table_state.load_retired(conn) if retired else table_state.load_all(conn))
            if table_state.floor_order(table.id) > table_state.floor_order(after)
        ]
    return page_of([*map(table_view.summary, found[: limit + 1])], limit, lambda table: table["id"])


@route(routes, "GET /tables/<table>", "signed-in", schema_of(TableAnswer))
def get_table(table: str) -> Response:
    """A table as it stands, with what to do next.

    A dealer sees only the table that they hold.
    """
    return json_response(_view(table))


@route(routes, "GET /tables/<table>/rule-card", "signed-in", schema_of(RuleCardAnswer))
def get_rule_card(table: str) -> RuleCardAnswer:
    """The table's rules and fees in plain words."""
    with service().database.read() as conn:
        rules = table_state.load(conn, table).rules
    return RuleCardAnswer(rules=table_view.rules_view(rules), sections=rule_card(rules, language=language.current()))


def _view(table_id: str) -> TableAnswer:
    with service().database.read() as conn:
        table = queries.table_for(conn, actor(), table_id)
        context = decision_context.context(service(), conn, actor(), table)
        return table_view.view(table, context, queries.names(conn, table.seats.values()))


def _command_view(name: str) -> Callable[[str], Reply | Response]:
    def view(table: str) -> Reply | Response:
        command_request = read_command_request(name, body())
        key = request.headers.get("Idempotency-Key", "")
        previous = request.headers.get(PREVIOUS_KEY["name"])
        reply = without_its_language(commands.submit(service(), actor(), table, command_request, key, previous))
        if "error" not in reply:
            return reply
        try:
            now = {"table": _view(table)} if reply["error"]["code"] in ("stale", "records-lost") else {}
        except Refusal:  # the sender has since lost the table
            now = {}
        return problem(**reply["error"] | now)

    view.__name__ = name.replace("-", "_")
    view.__doc__ = COMMANDS[name].__doc__
    return view


for _name, _schema in SCHEMAS.items():
    _where = f"POST /tables/<table>/commands/{_name}"
    route(routes, _where, "deal", DoneSchema, takes=_schema, parameters=[KEY, PREVIOUS_KEY])(_command_view(_name))
