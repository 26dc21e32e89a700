"""Signing in and out, choosing one's own secrets, and enrolling a tablet."""

import re
from typing import Any

from flask import Blueprint, Response, has_request_context, redirect, render_template, request, url_for
from marshmallow import EXCLUDE, Schema
from werkzeug.wrappers import Response as BaseResponse

from dealerassist.common.fields import load, text
from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.screen import language
from dealerassist.service import roster, staff, staff_languages, tablets
from dealerassist.service.auth import credentials, logins, sign_in
from dealerassist.service.auth.credentials import Secrets
from dealerassist.store.projections import room_settings
from dealerassist.web import problems, request_language
from dealerassist.web.auth import (
    LOGIN_COOKIE,
    TABLET_COOKIE,
    actor,
    address,
    requires,
    service,
    set_cookie,
    speak_the_logins_language,
)
from dealerassist.web.pages.common import page

routes = Blueprint("login", __name__)

_TABLET_SECONDS = 400 * 86_400  # the longest that Chromium keeps a cookie; each sign-in renews it
MAX_SAMPLE_TABLETS = 500
_DO_NOT_MATCH = {
    "pin": say("The two new PINs do not match. Type it again."),
    "password": say("The two new passwords do not match. Type it again."),
}
_BOXES = ("badge", "pin", "password", "code", "new_pin", "new_pin_again", "new_password", "new_password_again")
_BOXES_FOR_CHOOSING = ("current_pin", "name", "pin_origin")
_FORM = Schema.from_dict({name: text(200, least=0, load_default="") for name in _BOXES + _BOXES_FOR_CHOOSING})(
    unknown=EXCLUDE
)


@routes.before_request
def _speak_the_language_tapped() -> None:
    if tapped := request_language.tag_in_address():
        request_language.begin(tapped)
    elif request.endpoint in ("login.pin_form", "login.change_pin"):
        speak_the_logins_language()


@routes.url_defaults
def _keep_the_language_tapped(_endpoint: str, values: dict[str, Any]) -> None:
    """It goes from page to page in the address. A cookie would pass it on to the next dealer at this tablet."""
    if has_request_context() and request.blueprint == routes.name:
        values.setdefault("language", request_language.tag_in_address())


def _door(template: str, refusal: Refusal | None, **context: Any) -> Response:
    with service().database.read() as conn:
        room = room_settings(conn)
        tablet = tablets.find(conn, request.cookies.get(TABLET_COOKIE, ""))
    html = render_template(
        template,
        room=room,
        tablet=tablet,
        error=refusal and language.words(refusal.message),
        next=request.args.get("next"),
        returning=LOGIN_COOKIE in request.cookies,
        **context,
    )
    if refusal:
        problems.count(refusal)
    return Response(html, problems.STATUS[refusal.code] if refusal else 200)


@routes.get("/login")
@requires("nothing")
def form(refusal: Refusal | None = None) -> Response:
    return _door("login.html", refusal, chosen_way=request.args.get("with"))


def _new_secrets(given: dict[str, str]) -> Secrets:
    for secret, why in _DO_NOT_MATCH.items():
        if given[f"new_{secret}"] != given[f"new_{secret}_again"]:
            raise Refusal("bad-request", why)
    return Secrets(given["new_pin"] or None, given["new_password"] or None)


def _choose(given: dict[str, str], refusal: Refusal | None, name: str, pin_origin: str | None) -> Response:
    """The second step of a first sign-in. Its form carries the one-time secret, so no session is needed for it."""
    secret = "pin" if "pin" in request.form else "password"
    shown = {"badge": given["badge"], "name": name, "pin_origin": pin_origin}
    return _door("choose.html", refusal, secret=secret, one_time=given[secret], **shown)


def _name_and_pin_origin(badge: str) -> tuple[str, str | None]:
    with service().database.read() as conn:
        person = staff.by_badge(conn, badge)
        return person.name, roster.origins(conn, person.id)[person.id].pin


@routes.post("/login")
@requires("nothing")
def submit() -> BaseResponse:
    tablet_token = request.cookies.get(TABLET_COOKIE, "")
    given = None
    try:
        given = load(_FORM, request.form.to_dict())
        badge = given["badge"]
        new = _new_secrets(given)
        if "pin" in request.form:
            issued = sign_in.with_pin(service(), badge, given["pin"], tablet_token, new)
        else:
            issued = sign_in.with_password(
                service(), badge, given["password"], address(), tablet_token, new, given["current_pin"]
            )
    except Refusal as refusal:
        if given and refusal.code == "choose-secret":
            return _choose(given, None, *_name_and_pin_origin(given["badge"]))
        if given and refusal.code in ("weak-secret", "bad-request"):
            # The secret may not have been checked yet, so nothing is looked up: the form is shown as it was sent.
            return _choose(given, refusal, given["name"], given["pin_origin"])
        return form(refusal)
    if tapped := request_language.tag_in_address():
        staff_languages.choose(service(), issued.actor, tapped)
    wanted = request.args.get("next", "")
    follow = issued.actor.may("read") and re.fullmatch(r"/\w[\w/?&=%.,:+-]*", wanted, re.ASCII)
    return signed_in(redirect(wanted if follow else url_for("home.start"), 303), issued.token, tablet_token)


def signed_in(response: BaseResponse, token: str, tablet_token: str) -> BaseResponse:
    set_cookie(response, LOGIN_COOKIE, token, int(logins.SESSION.total_seconds()))
    if tablet_token:
        set_cookie(response, TABLET_COOKIE, tablet_token, _TABLET_SECONDS)
    return response


@routes.get("/pin")
@requires("nothing")
def pin_form() -> Response:
    """On an enrolled tablet anyone can change their PIN, and whoever is signed in there stays so."""
    return _door("change_pin.html", None, badge="", done=False)


@routes.post("/pin")
@requires("nothing")
def change_pin() -> Response:
    try:
        given = load(_FORM, request.form.to_dict())
        tablet = sign_in.enrolled_tablet(service(), request.cookies.get(TABLET_COOKIE, ""))
        credentials.change_pin_on_tablet(service(), tablet, given["badge"], given["pin"], _new_secrets(given).pin or "")
    except Refusal as refusal:
        return _door("change_pin.html", refusal, badge=request.form.get("badge", ""), done=False)
    return _door("change_pin.html", None, badge="", done=True)


@routes.get("/account")
@requires("signed-in")
@request_language.always_english
def account() -> str:
    with service().database.read() as conn:
        return page(conn, "floor/account", origins=roster.origins(conn, actor().id)[actor().id])


@routes.post("/enrol")
@requires("nothing")
def enrol() -> BaseResponse:
    try:
        code = sample_code() if "sample" in request.form else load(_FORM, request.form.to_dict())["code"]
        token = tablets.enrol(service(), code, address())
    except Refusal as refusal:
        return form(refusal)
    response = redirect(url_for("login.form"), 303)
    set_cookie(response, TABLET_COOKIE, token, _TABLET_SECONDS)
    return response


def sample_code() -> str:
    with service().database.read() as conn:
        sample = room_settings(conn).sample
        number = tablets.next_id(conn)
    if not sample or number > MAX_SAMPLE_TABLETS:
        raise Refusal("not-enrolled", say("A tablet in this room is enrolled by a one-time code."))
    return tablets.add(service(), None, f"Sample tablet {number}")[1]


@routes.post("/logout")
@requires("signed-in")
def logout() -> BaseResponse:
    logins.sign_out(service(), actor())
    response = redirect(url_for("login.form"), 303)
    response.delete_cookie(LOGIN_COOKIE)
    return response
