"""A drill's pages. Its own address always shows the question that is next, so Back and reload lose nothing."""

from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from marshmallow import EXCLUDE, Schema, fields, validate
from werkzeug.wrappers import Response

from dealerassist.common.fields import load
from dealerassist.common.messages import Message, say
from dealerassist.common.refusal import Refusal
from dealerassist.practice.progress.learner import Learner
from dealerassist.practice.progress.record import QUESTIONS_A_RUN
from dealerassist.web.auth import actor, requires, service

routes = Blueprint("drills", __name__, url_prefix="/<table>/drills/<drill>")

_FORM = Schema.from_dict(
    {
        "number": fields.Integer(required=True, validate=validate.Range(1, 10**9 - 1)),
        "mark": fields.String(required=True),
        "shown_at": fields.Integer(required=True),
    }
)(unknown=EXCLUDE)


@routes.get("")
@requires("signed-in")
def ask(table: str, drill: str) -> str:
    notice = say("That question was out of date, and was not counted.") if "stale" in request.args else None
    return _asking(_learner(table, drill), _now_in_ms(), notice)


@routes.post("")
@requires("signed-in")
def answer(table: str, drill: str) -> Response | tuple[str, int]:
    learner, form = _learner(table, drill), load(_FORM, request.form.to_dict())
    if form["mark"] == learner.mark:
        try:
            learner.answer(service(), request.form.getlist("answer"), _now_in_ms() - form["shown_at"])
        except Refusal as refusal:
            if refusal.code != "bad-request":
                raise
            return _asking(learner, form["shown_at"], refusal.message), 400
    elif all(each.number != form["number"] for each in learner.record.run_by(learner.sitting)):
        return redirect(url_for(".ask", table=table, drill=drill, stale=1), 303)
    else:
        return redirect(url_for(".explain", table=table, drill=drill, number=form["number"], again=1), 303)
    return redirect(url_for(".explain", table=table, drill=drill, number=form["number"]), 303)


@routes.get("/answers/<int:number>")
@requires("signed-in")
def explain(table: str, drill: str, number: int) -> Response | str:
    learner = _learner(table, drill)
    run = learner.record.run_by(learner.sitting)
    for place, answered in enumerate(run):
        if answered.number == number:
            shown = {"question": learner.question(answered.seed), "answer": answered.answer, "place": place}
            return _render("drill_answer.html", learner, run=run, **shown)
    return redirect(url_for(".ask", table=table, drill=drill))


@routes.get("/progress")
@requires("signed-in")
def progress(table: str, drill: str) -> str:
    learner = _learner(table, drill)
    return _render("drill_progress.html", learner, run=learner.record.run_by(learner.sitting))


def _learner(table: str, drill: str) -> Learner:
    return Learner.at(service(), actor().id, table, drill)


def _now_in_ms() -> int:
    return int(service().clock().timestamp() * 1000)


def _asking(learner: Learner, shown_at: int, notice: Message | str | None) -> str:
    _, seed = learner.next_up()
    run = learner.record.open_run(learner.sitting)
    shown = {"question": learner.question(seed), "shown_at": shown_at, "notice": notice, "place": len(run)}
    return _render("drill_question.html", learner, run=run, **shown)


def _render(template: str, learner: Learner, **shown: Any) -> str:
    at = {"table": learner.sitting.table, "drill": learner.drill.id}
    return render_template(f"practice/{template}", learner=learner, at=at, run_length=QUESTIONS_A_RUN, **shown)
