"""A tablet's poll that finds nothing new, answered before Flask sees it.

Most requests are such polls, and Flask's own work on one would be most of its cost. This only ever answers 304. Any
other answer, whether a screen, a refusal or a failure, is left to the route in `pages/tablet.py`.
"""

import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask
from sqlalchemy.exc import SQLAlchemyError
from werkzeug.http import quote_etag
from werkzeug.wrappers import Request

from dealerassist.common.refusal import Refusal
from dealerassist.service import screen_tags
from dealerassist.service.lost_records import ClientView
from dealerassist.service.transaction import Service
from dealerassist.store.breaker import Busy
from dealerassist.web.auth import LOGIN_COOKIE
from dealerassist.web.request_language import browsers_tag

_SCREEN = re.compile(r"/tables/([^/]+)/screen")
GIVE_WAY_SECONDS = 0.02


def install(app: Flask) -> None:
    app.wsgi_app = _answering_polls(app.wsgi_app, app.extensions["service"])  # type: ignore[method-assign, assignment]


def _answering_polls(app: WSGIApplication, service: Service) -> WSGIApplication:
    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        is_conditional = environ["REQUEST_METHOD"] == "GET" and "HTTP_IF_NONE_MATCH" in environ
        if is_conditional and (path := _SCREEN.fullmatch(environ["PATH_INFO"])):
            service.right_of_way.giving_way(GIVE_WAY_SECONDS)()
            if tag := _unchanged_tag(service, Request(environ, populate_request=False), path[1]):
                start_response("304 NOT MODIFIED", [("ETag", quote_etag(tag)), ("Vary", "Accept-Language")])
                return []
        return app(environ, start_response)

    return answer


def _unchanged_tag(service: Service, request: Request, table_id: str) -> str | None:
    token = request.cookies.get(LOGIN_COOKIE, "")
    try:
        with service.database.read() as conn:
            tag = screen_tags.current(service, conn, token, table_id, client_view(request), browsers_tag(request))
    except (Refusal, Busy, SQLAlchemyError, OSError):  # the route meets it again, and says why
        return None
    return tag if tag and request.if_none_match.contains_weak(tag) else None


def client_view(request: Request) -> ClientView:
    """The furthest that the tablet has seen this table go, which it sends with each request."""

    def number(header: str) -> int | None:
        seen = request.headers.get(header, type=int)
        return seen if seen is not None and 0 <= seen < 2**53 else None

    return ClientView(number("X-Seen-Version"), number("X-Seen-Round"), request.headers.get("Previous-Idempotency-Key"))
