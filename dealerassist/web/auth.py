"""Who is asking, and whether they may. A route that names no right is closed to everyone."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal, TypeVar

from flask import Flask, Request, current_app, g, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from flask_wtf.csrf import CSRFError, CSRFProtect
from werkzeug.wrappers import Response

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.reports.formats import spreadsheets
from dealerassist.room.roles import Right
from dealerassist.service.auth import logins, signatures
from dealerassist.service.auth.actors import Actor
from dealerassist.service.transaction import Service
from dealerassist.web import request_language, server_log

LOGIN_COOKIE = "dealerassist_login"
TABLET_COOKIE = "dealerassist_tablet"
_OPEN = ("static",)
View = TypeVar("View", bound=Callable[..., Any])


def requires(right: Right | Literal["nothing"]) -> Callable[[View], View]:
    def mark(view: View) -> View:
        vars(view)["right"] = right
        return view

    return mark


def service() -> Service:
    found: Service = current_app.extensions["service"]
    return found


def actor() -> Actor:
    found: Actor = g.actor
    return found


def address() -> str:
    return (request.remote_addr or "unknown")[:45]


def is_api() -> bool:
    return request.path.startswith("/api/")


def set_cookie(response: Response, name: str, value: str, seconds: int) -> None:
    secure = current_app.config["SESSION_COOKIE_SECURE"]
    response.set_cookie(name, value, max_age=seconds, httponly=True, secure=secure, samesite="Lax")


class _PagesOnly(SecureCookieSessionInterface):
    """The session cookie holds only what forms need, so the API and a page's polls do not decode it."""

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        polling = request.method == "GET" and request.environ.get("HTTP_X_REQUESTED_WITH") == "fetch"
        unused = request.path.startswith("/api/v1/") or (polling and request.path.endswith(("/screen", "/live")))
        return None if unused else super().open_session(app, request)


def install(app: Flask) -> None:
    app.session_interface = _PagesOnly()
    # A tablet's page stays open for a whole shift, so its token lasts as long as its cookie.
    app.config.update(WTF_CSRF_CHECK_DEFAULT=False, WTF_CSRF_TIME_LIMIT=None)
    csrf = CSRFProtect(app)

    @app.before_request
    def guard() -> None:
        endpoint = request.endpoint
        if endpoint is None or endpoint in _OPEN:
            return
        right = vars(app.view_functions[endpoint])["right"]
        try:
            if right != "nothing":
                g.actor = logins.authenticate(service(), _token())
                request.environ[server_log.STAFF] = actor().id
        finally:  # someone who is refused here is told so in their browser's language
            request_language.begin(actor().language if "actor" in g else None)
        if not is_api():  # the API takes no cookies, so no other site can borrow a login there
            try:
                if endpoint.startswith("form_posts.import"):  # a file's own limit, before anything reads it
                    request.max_content_length = spreadsheets.MAX_BYTES
                csrf.protect()
            except CSRFError:
                raise Refusal("page-expired", say("This page is out of date. Load it again.")) from None
        if right != "nothing":
            require_right(right)


def speak_the_logins_language() -> None:
    """For a page that needs no login, but is opened by a dealer who has one."""
    token = request.cookies.get(LOGIN_COOKIE)
    if token:
        with suppress(Refusal), service().database.read() as conn:
            request_language.begin(logins.authenticate_on(service(), conn, token).language)


def require_right(right: Right) -> None:
    try:
        actor().require(right)
    except Refusal as refusal:
        signatures.deny(service(), actor(), f"{request.method} {request.url_rule}", refusal)
        raise


def _token() -> str:
    if is_api():
        given = request.authorization
        token = given.token if given and given.type == "bearer" else None
    else:
        token = request.cookies.get(LOGIN_COOKIE)
    if not token:
        how = "Send a token, as Authorization: Bearer TOKEN." if is_api() else say("Sign in to go on.")
        raise Refusal("sign-in-needed", how)
    return token
