"""What an operator watches: health, readiness, metrics, and a line for each request."""

import time

from flask import Blueprint, Flask, Response, current_app, g, request
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from dealerassist.store import copying, log, schema
from dealerassist.web import logs, metrics
from dealerassist.web.access import needs, service
from dealerassist.web.problems import json_response, problem

routes = Blueprint("watching", __name__)
READY_SECONDS = 1


def install(app: Flask, meter: metrics.Meter) -> None:
    """Before anything that may refuse a request, so that every one is timed."""
    app.extensions["meter"] = meter
    app.register_blueprint(routes)

    @app.before_request
    def start() -> None:
        g.started = time.perf_counter()

    @app.after_request
    def finish(response: Response) -> Response:
        seconds = time.perf_counter() - g.started
        meter.observe("/commands/" in request.path, response.status_code, seconds)
        logs.answered(response, seconds)
        return response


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
