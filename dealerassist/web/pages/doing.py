"""Where the pages' forms are sent. Each answers in JSON, so that a refusal leaves the form as it was typed."""

import re
from dataclasses import replace

from flask import Blueprint, Response, request

from dealerassist.reports import charts as files
from dealerassist.rules.refusal import Refusal
from dealerassist.service import charts, play
from dealerassist.service.orders import SCHEMAS, read_order
from dealerassist.table.floor_commands import FloorCommand
from dealerassist.web import forms
from dealerassist.web.access import actor, need, needs, service
from dealerassist.web.actions import ACTIONS
from dealerassist.web.actions.base import perform
from dealerassist.web.imports import bring_in, bring_in_counts, bring_in_game
from dealerassist.web.problems import json_response, problem
from dealerassist.web.versions import if_match, seen_by_form

routes = Blueprint("doing", __name__, url_prefix="/do")


@routes.post("/<name>")
@needs("signed-in")
def act(name: str) -> Response:
    if name not in ACTIONS:
        raise Refusal("not-found", "There is no such form.")
    action = ACTIONS[name]
    need(action.right)
    in_path = {
        part: min(forms.number(request.args.get(part, ""), part), 2**31 - 1) if numeric else request.args.get(part, "")
        for numeric, part in re.findall(r"<(int:)?(\w+)>", action.where)
    }
    body = action.from_form(request.form) if action.from_form else forms.as_json(action.schema, request.form)
    key, seen = request.headers.get("Idempotency-Key"), seen_by_form() if action.edits else None
    return json_response(perform(service(), actor(), name, in_path, body, key, seen))


@routes.post("/tables/<table>/<name>")
@needs("deal")
def command(table: str, name: str) -> Response:
    order = read_order(name, forms.as_json(SCHEMAS[name], request.form) if name in SCHEMAS else {})
    if isinstance(order.command, FloorCommand):
        order = replace(order, seen=seen_by_form())
    reply = play.submit(service(), actor(), table, order, request.headers.get("Idempotency-Key", ""))
    return problem(**reply["error"]) if "error" in reply else json_response({"message": "That is recorded."})


@routes.post("/import/staff")
@needs("set-up")
def import_staff() -> Response:
    return json_response(bring_in("staff", request.get_data(), "preview" in request.args))


@routes.post("/import/patrons")
@needs("patrons")
def import_patrons() -> Response:
    return json_response(bring_in("patrons", request.get_data(), "preview" in request.args))


@routes.post("/import/chart")
@needs("set-up")
def import_chart() -> Response:
    chart = files.read(request.get_data())
    if "preview" not in request.args:
        charts.load(service(), actor(), request.args.get("name") or "House way", chart)
    return json_response({"message": files.summary(chart)})


@routes.post("/import/game")
@needs("set-up")
def import_game() -> Response:
    return json_response(
        bring_in_game(request.args.get("name", ""), request.get_data(), "preview" in request.args, if_match())
    )


@routes.post("/import/counts")
@needs("count")
def import_counts() -> Response:
    return json_response(bring_in_counts(request.get_data(), "preview" in request.args, if_match()))
