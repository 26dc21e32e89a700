"""What an operator watches: health, readiness, metrics, and a line for each request."""

import time
from collections.abc import Iterable
from contextlib import nullcontext
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Blueprint, Flask, Response, current_app
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from dealerassist.service.traffic import Traffic
from dealerassist.store import copying, log, schema
from dealerassist.web import logs, metrics
from dealerassist.web.access import needs, service
from dealerassist.web.problems import json_response, problem

routes = Blueprint("watching", __name__)
READY_SECONDS = 1


def install(app: Flask, meter: metrics.Meter) -> None:
    app.extensions["meter"] = meter
    app.register_blueprint(routes)
    app.wsgi_app = _watched(app.wsgi_app, meter, app.extensions["service"].traffic)  # type: ignore[method-assign, assignment]


def _watched(app: WSGIApplication, meter: metrics.Meter, traffic: Traffic) -> WSGIApplication:
    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def start(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            seconds, code = time.perf_counter() - started, int(status[:3])
            meter.observe(is_tap, code, seconds)
            logs.answered(environ, code, seconds)
            return start_response(status, [*headers, ("X-Request-ID", environ[logs.REQUEST_ID])], *error)

        started, environ[logs.REQUEST_ID] = time.perf_counter(), logs.request_id(environ)
        is_tap = "/commands/" in environ["PATH_INFO"]
        with traffic if is_tap else nullcontext():
            return app(environ, start)

    return answer


@routes.get("/healthz")
@needs("nothing")
def health() -> Response:
    with service().database.read() as conn:
        log.head(conn)
    return json_response({"status": "ok"})


@routes.get("/readyz")
@needs("nothing")
def ready() -> Response:
    """It takes a turn to write, so a stranger gets one such turn a second and no more."""
    if time.monotonic() > current_app.extensions.get("ready until", 0):
        with service().database.write() as conn:
            if schema.revision(conn) != schema.our_revision() or copying.moved_to(conn):
                return problem("no-room", "The room has been upgraded or moved since this server started.")
        current_app.extensions["ready until"] = time.monotonic() + READY_SECONDS
    return json_response({"status": "ready"})


@routes.get("/api/v1/metrics")
@needs("read")
def measured() -> Response:
    return Response(metrics.written(service(), current_app.extensions["meter"]), content_type=CONTENT_TYPE_PLAIN_0_0_4)
