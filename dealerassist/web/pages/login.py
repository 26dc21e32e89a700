"""Signing in and out, and enrolling a tablet."""

import re

from flask import Blueprint, Response, redirect, render_template, request, url_for
from marshmallow import EXCLUDE, Schema
from werkzeug.wrappers import Response as BaseResponse

from dealerassist.rules.reading import load, text
from dealerassist.rules.refusal import Refusal
from dealerassist.service import logins, sign_in, tablets
from dealerassist.store.projections import room_settings
from dealerassist.web import problems
from dealerassist.web.access import LOGIN_COOKIE, TABLET_COOKIE, actor, address, needs, service, set_cookie

routes = Blueprint("login", __name__)

_TABLET_SECONDS = 400 * 86_400  # the longest that Chromium keeps a cookie; each sign-in renews it
MOST_SAMPLE_TABLETS = 500
_FORM = Schema.from_dict({name: text(200, least=0, load_default="") for name in ("badge", "pin", "password", "code")})(
    unknown=EXCLUDE
)


@routes.get("/login")
@needs("nothing")
def form(refusal: Refusal | None = None) -> Response:
    with service().database.read() as conn:
        room, tablet = room_settings(conn), tablets.find(conn, request.cookies.get(TABLET_COOKIE, ""))
    way = request.args.get("with", "pin" if tablet else "password")
    page = render_template(
        "login.html",
        room=room,
        tablet=tablet,
        way=way if way in ("code", "password") or (tablet and way == "pin") else "password",
        error=refusal and refusal.detail,
        next=request.args.get("next"),
        returning=LOGIN_COOKIE in request.cookies,
    )
    if refusal:
        problems.count(refusal)
    return Response(page, problems.STATUS[refusal.code] if refusal else 200)


@routes.post("/login")
@needs("nothing")
def submit() -> BaseResponse:
    tablet_token = request.cookies.get(TABLET_COOKIE, "")
    try:
        given = load(_FORM, request.form.to_dict())
        if "pin" in request.form:
            issued = sign_in.with_pin(service(), given["badge"], given["pin"], tablet_token)
        else:
            issued = sign_in.with_password(service(), given["badge"], given["password"], address(), tablet_token)
    except Refusal as refusal:
        return form(refusal)
    wanted = request.args.get("next", "")
    follow = issued.actor.may("read") and re.fullmatch(r"/\w[\w/?&=%.,:+-]*", wanted, re.ASCII)
    response = redirect(wanted if follow else url_for("home.start"), 303)
    set_cookie(response, LOGIN_COOKIE, issued.token, int(logins.SESSION.total_seconds()))
    if tablet_token:
        set_cookie(response, TABLET_COOKIE, tablet_token, _TABLET_SECONDS)
    return response


@routes.post("/enrol")
@needs("nothing")
def enrol() -> BaseResponse:
    try:
        code = _sample_code() if "sample" in request.form else load(_FORM, request.form.to_dict())["code"]
        token = tablets.enrol(service(), code, address())
    except Refusal as refusal:
        return form(refusal)
    response = redirect(url_for("login.form"), 303)
    set_cookie(response, TABLET_COOKIE, token, _TABLET_SECONDS)
    return response


def _sample_code() -> str:
    with service().database.read() as conn:
        sample, number = room_settings(conn).sample, tablets.next_id(conn)
    if not sample or number > MOST_SAMPLE_TABLETS:
        raise Refusal("not-enrolled", "A tablet in this room is enrolled by a one-time code.")
    return tablets.add(service(), None, f"Sample tablet {number}")[1]


@routes.post("/logout")
@needs("signed-in")
def logout() -> BaseResponse:
    logins.sign_out(service(), actor())
    response = redirect(url_for("login.form"), 303)
    response.delete_cookie(LOGIN_COOKIE)
    return response
