"""Refusals as RFC 9457 problems, or as pages for a browser."""

from http import HTTPStatus
from typing import Any

import orjson
from flask import Flask, Response, current_app, redirect, render_template, request, url_for
from sqlalchemy import exc
from werkzeug.exceptions import HTTPException, MethodNotAllowed
from werkzeug.wrappers import Response as BaseResponse

from dealerassist.audit.hash_checks import Fault
from dealerassist.common.messages import ENGLISH, say
from dealerassist.common.refusal import Refusal
from dealerassist.screen import language
from dealerassist.store.breaker import Busy
from dealerassist.web.auth import is_api, service

STATUSES = {
    400: ("bad-request", "page-expired"),
    401: ("sign-in-needed",),
    403: (
        "forbidden",
        "not-your-table",
        "wrong-secret",
        "not-enrolled",
        "needs-supervisor",
        "cannot-sign",
        "choose-secret",
        "at-a-table",
        "not-qualified",
    ),
    404: ("not-found",),
    405: ("method-not-allowed",),
    409: (
        "stale",
        "out-of-order",
        "bets-closed",
        "no-change",
        "seat-taken",
        "seat-empty",
        "cannot-bank",
        "backline-refused",
        "second-third-party",
        "barred",
        "on-hold",
        "more-than-the-tray",
        "house-way-off",
        "already-exists",
        "uses-schedule",
        "in-use",
        "retired",
        "last-admin",
        "real-room",
        "records-lost",
    ),
    412: ("stale-edit",),
    413: ("too-large",),
    422: (
        "impossible-hand",
        "illegal-draw",
        "bad-file",
        "too-many-rates",
        "name-needed",
        "not-lawful",
        "no-fee",
        "not-approved",
        "key-reused",
        "weak-secret",
    ),
    429: ("too-many-requests", "locked-out"),
    500: ("server-error",),
    503: ("unavailable", "no-room", "no-key", "still-restoring"),
}
STATUS = {code: status for status, codes in STATUSES.items() for code in codes}
_HTTP = {
    404: Refusal("not-found", say("There is nothing at this address.")),
    405: Refusal("method-not-allowed", "This address does not take that method."),
    500: Refusal("server-error", say("Something went wrong on the server, and nothing is confirmed.")),
}


def json_response(body: object, status: int = 200, mimetype: str = "application/json") -> Response:
    return Response(orjson.dumps(body), status, mimetype=mimetype)


def problem(code: str, detail: str, **more: Any) -> Response:
    status = STATUS[code]
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "code": code, "detail": detail}
    response = json_response(body | more, status, "application/problem+json")
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if status in (429, 503):
        response.headers["Retry-After"] = "5"
    return response


def count(refusal: Refusal) -> None:
    if not refusal.is_counted:
        service().unlogged_refusals.add(refusal.code)


def _refused(refusal: Refusal) -> BaseResponse:
    for_program = is_api() or request.blueprint == "health" or request.headers.get("X-Requested-With") == "fetch"
    if refusal.code == "sign-in-needed" and not for_program:
        return redirect(url_for("login.form", next=request.full_path if request.method == "GET" else None))
    count(refusal)
    if for_program:
        return problem(**refusal.as_json(language.current()))
    status = STATUS[refusal.code]
    title = HTTPStatus(status).phrase if language.current() is ENGLISH else language.tr("That did not work")
    title = language.tr("Not allowed") if status == HTTPStatus.FORBIDDEN else title
    page = render_template("problem.html", status=status, title=title, detail=language.words(refusal.message))
    return Response(page, status)


def _http(error: HTTPException) -> BaseResponse:
    if error.code == 413:
        return _refused(
            Refusal("too-large", f"This request may be at most {(request.max_content_length or 0) // 1024:,} KiB.")
        )
    response = _refused(_HTTP.get(error.code or 500) or Refusal("bad-request", "The request cannot be read."))
    if isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(sorted(error.valid_methods or ()))
    return response


def _storage_down(error: Exception) -> BaseResponse:
    current_app.logger.error("Storage failed: %r", getattr(error, "orig", error))
    return _refused(
        Refusal("unavailable", say("Not confirmed: the database did not answer. Send the same request again."))
    )


def install(app: Flask) -> None:
    app.register_error_handler(Fault, lambda fault: _refused(Refusal("unavailable", f"The log is damaged. {fault}")))
    app.register_error_handler(Refusal, _refused)
    # PostgreSQL calls some failed writes internal errors, and so too a write to a standby.
    for failure in (Busy, exc.OperationalError, exc.InterfaceError, exc.InternalError, exc.TimeoutError, OSError):
        app.register_error_handler(failure, _storage_down)
    app.register_error_handler(HTTPException, _http)
