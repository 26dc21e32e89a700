"""Where each role starts, and the few addresses that need no login."""

from flask import Blueprint, Response, current_app, redirect, render_template, request, url_for
from sqlalchemy import select
from werkzeug.wrappers import Response as BaseResponse

from dealerassist.store import table_state
from dealerassist.store.projections import ROUNDS
from dealerassist.web.auth import actor, requires, service, speak_the_logins_language

routes = Blueprint("home", __name__)


@routes.get("/")
@requires("signed-in")
def start() -> BaseResponse:
    with service().database.read() as conn:
        held = [
            t
            for t in table_state.load_all(conn, table_state.TABLES.c.dealer_id == actor().id)
            if t.dealer == actor().dealer
        ]
        unused = actor().may("set-up") and conn.scalar(select(ROUNDS.c.seq).limit(1)) is None
    if held:
        hello = None if "back" in request.args else 1  # a dealer who only looked at another page needs no handover
        return redirect(url_for("tablet.page", table=held[0].id, hello=hello))
    return redirect(url_for("setup.room" if unused else "floor.tables" if actor().may("read") else "tablet.choose"))


@routes.get("/offline")
@requires("nothing")
def offline() -> str:
    speak_the_logins_language()
    return render_template("offline.html")


@routes.get("/worker.js")
@requires("nothing")
def worker() -> Response:
    """At the top, because a service worker looks after only the addresses below its own."""
    return current_app.send_static_file("worker.js")
