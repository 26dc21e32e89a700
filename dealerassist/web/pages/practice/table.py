"""The practice table. Its address says everything about a round, so even an answer changes nothing on the server."""

import secrets
from functools import partial
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, redirect, render_template, request, url_for
from marshmallow import EXCLUDE, Schema, fields, validate
from sqlalchemy import Connection
from werkzeug.wrappers import Response

from dealerassist.common.fields import load, read_json
from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.practice.table import own_table
from dealerassist.practice.table.coach import SAY, SHOW, Coach, Links
from dealerassist.practice.table.levels import LEVELS, Level, next_after
from dealerassist.practice.table.progress import Progress
from dealerassist.practice.table.script import script
from dealerassist.practice.table.steps import Answer, Choice
from dealerassist.screen.focus import Focus, read_focus
from dealerassist.screen.language import words
from dealerassist.screen.view import Button
from dealerassist.service import house_way_charts
from dealerassist.service.command_schemas import read_command_request
from dealerassist.store import table_state
from dealerassist.table.banked.state import BankedTable
from dealerassist.web.auth import requires, service

routes = Blueprint("table", __name__, url_prefix=f"/<table>/table/<any({', '.join(LEVELS)}):level>")

_MOST_SEEDS = 10**9 - 1  # which is the most that a number in an address can be
_PROGRESS = Schema.from_dict(
    {
        "step": fields.Integer(load_default=0, validate=validate.Range(0, 999)),
        "missed": fields.String(load_default="", validate=validate.Regexp(r"(?:[0-9]{1,3}\.){0,200}\Z")),
    }
)(unknown=EXCLUDE)


@routes.get("")
@requires("signed-in")
def deal(table: str, level: str) -> Response:
    return redirect(url_for(".page", table=table, level=level, seed=secrets.randbelow(_MOST_SEEDS) + 1))


@routes.get("/<int:seed>")
@requires("signed-in")
def page(table: str, level: str, seed: int) -> str:
    return _render("practice/table.html", table, LEVELS[level], seed)


@routes.get("/<int:seed>/screen")
@requires("signed-in")
def screen(table: str, level: str, seed: int) -> str:
    """After a tap. If that was an answer, it comes as `command` and `body`."""
    return _render("practice/table_screen.html", table, LEVELS[level], seed, request.args.get("command"))


def banked_table(conn: Connection, table_id: str) -> BankedTable:
    """The live one, which lends practice its rules and nothing else."""
    table = table_state.load(conn, table_id)
    if not isinstance(table, BankedTable):
        raise Refusal("not-found", say("Only a banked game has a practice table."))
    return table


def _render(template: str, table_id: str, level: Level, seed: int, command: str | None = None) -> str:
    progress, focus = _read_progress(), read_focus(request.args)
    with service().database.read() as conn:
        rules = banked_table(conn, table_id).rules
        context = own_table.context_of(partial(house_way_charts.find, conn))
        steps = script(rules, context, level, seed)
        progress = progress.within(steps)
        step = steps[progress.step]
        if not command and focus.seat and isinstance(step, Choice) and step.is_of_seats:
            progress, focus = progress.answered(steps, str(focus.seat), context), Focus()
        elif command:
            progress = progress.shown() if command == SHOW else progress.answered(steps, _answer(command), context)
            focus = Focus() if progress.last or steps[progress.step].table.dealing else focus
        place = urlencode({"step": progress.step, "missed": "".join(f"{step}." for step in progress.missed)})
        coach = Coach(steps, progress, level, context, _links(table_id, level, seed, place))
        drawn = coach.screen(focus)
    shown = {"coach": coach, "screen": drawn, "table": coach.step.table, "focus": focus, "place": place}
    return render_template(template, table_id=table_id, has_defective_deck=False, **shown)


def _read_progress() -> Progress:
    given = load(_PROGRESS, request.args.to_dict())
    return Progress(given["step"], tuple(int(step) for step in given["missed"].split(".") if step))


def _answer(command: str) -> Answer:
    body: Any = read_json(request.args.get("body", "{}").encode())
    given = body if isinstance(body, dict) else {}
    if command != SAY:
        return read_command_request(command, given | {"version": 0}).command  # the step is the table's version here
    answer = given.get("answer")
    if not isinstance(answer, int | str):
        raise Refusal("bad-request", say("An answer is an amount in cents, or one of the choices."))
    return answer


def _links(table_id: str, level: Level, seed: int, place: str) -> Links:
    here = f"{url_for('.page', table=table_id, level=level.id, seed=seed)}?{place}"
    harder = next_after(level)
    return Links(
        lesson=url_for("practice.lessons.page", table=table_id, round=here),
        again=url_for(".deal", table=table_id, level=level.id),
        harder=Button(words(harder.name), href=url_for(".deal", table=table_id, level=harder.id)) if harder else None,
    )
