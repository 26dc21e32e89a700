"""Where the pages' forms are sent. Each answers in JSON, so that a refusal leaves the form as it was typed."""

import re
from dataclasses import replace
from typing import Any

from flask import Blueprint, Response, request

from dealerassist.common.refusal import Refusal
from dealerassist.reports import house_way_sheets
from dealerassist.reports.definitions.trays import IN_THE_REPORT
from dealerassist.service import commands, house_way_charts
from dealerassist.service.command_schemas import SCHEMAS, read_command_request
from dealerassist.service.imports import box_counts
from dealerassist.table.event import read_event
from dealerassist.table.floor_commands import FloorCommand
from dealerassist.table.floor_events import Counted, TableClosed, TableOpened, TransferCorrected
from dealerassist.web import forms
from dealerassist.web.actions import ACTIONS
from dealerassist.web.actions.base import perform
from dealerassist.web.auth import actor, require_right, requires, service
from dealerassist.web.etags import if_match, seen_by_form
from dealerassist.web.imports import import_bar_list, import_box_counts, import_game_file, import_people
from dealerassist.web.problems import json_response, problem

routes = Blueprint("form_posts", __name__, url_prefix="/do")
_NEW_STATES = {TableOpened.type: "is open", TableClosed.type: "is closed"}


@routes.post("/<name>")
@requires("signed-in")
def act(name: str) -> Response:
    if name not in ACTIONS:
        raise Refusal("not-found", "There is no such form.")
    action = ACTIONS[name]
    require_right(action.right)
    in_path = {
        part: min(forms.number(request.args.get(part, ""), part), 2**31 - 1) if numeric else request.args.get(part, "")
        for numeric, part in re.findall(r"<(int:)?(\w+)>", action.where)
    }
    body = action.from_form(request.form) if action.from_form else forms.as_json(action.schema, request.form)
    key = request.headers.get("Idempotency-Key")
    seen = seen_by_form() if action.edits else None
    return json_response(perform(service(), actor(), name, in_path, body, key, seen))


@routes.post("/tables/<table>/<name>")
@requires("deal")
def command(table: str, name: str) -> Response:
    command_request = read_command_request(name, forms.as_json(SCHEMAS[name], request.form) if name in SCHEMAS else {})
    if isinstance(command_request.command, FloorCommand):
        command_request = replace(command_request, seen=seen_by_form())
    reply = commands.submit(service(), actor(), table, command_request, request.headers.get("Idempotency-Key", ""))
    if "error" in reply:
        return problem(**reply["error"])
    return json_response(_outcome(table, reply["events"]))


def _outcome(table: str, written: list[dict[str, Any]]) -> dict[str, Any]:
    """What a floor's command did, and whether that needs a second look."""
    events = [read_event(each["type"], each["data"]) for each in written if each["type"] in IN_THE_REPORT]
    counts = [event for event in events if isinstance(event, Counted | TransferCorrected)]
    done = next((_NEW_STATES[each["type"]] for each in written if each["type"] in _NEW_STATES), None)
    said = f"Table {table} {done}." if done else f"That is recorded for table {table}."
    is_off = any(isinstance(count, Counted) and count.expected not in (None, count.tray) for count in counts)
    return {"message": " ".join([said, *(count.finding for count in counts)]), "is_warning": is_off}


@routes.post("/import/staff")
@requires("set-up")
def import_staff() -> Response:
    return json_response(import_people("staff", request.get_data(), "preview" in request.args, request.args))


@routes.post("/import/patrons")
@requires("patrons")
def import_patrons() -> Response:
    return json_response(import_people("patrons", request.get_data(), "preview" in request.args, request.args))


@routes.post("/import/bars")
@requires("exclusions")
def import_bars() -> Response:
    return json_response(import_bar_list(request.get_data(), "preview" in request.args, request.args))


@routes.post("/import/chart")
@requires("set-up")
def import_chart() -> Response:
    chart = house_way_sheets.read(request.get_data())
    if "preview" not in request.args:
        house_way_charts.load(service(), actor(), request.args.get("name") or "House way", chart)
    return json_response({"message": house_way_sheets.summary(chart)})


@routes.post("/import/game")
@requires("set-up")
def import_game() -> Response:
    return json_response(
        import_game_file(request.args.get("name", ""), request.get_data(), "preview" in request.args, if_match())
    )


@routes.post("/import/counts")
@requires("count")
def import_counts() -> Response:
    reply = import_box_counts(request.get_data(), "preview" in request.args, request.args, if_match())
    return json_response(reply | {"rows": [*map(box_counts.in_dollars, reply["rows"])]})
