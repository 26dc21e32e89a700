"""What an operator watches: health, readiness, metrics, and a line for each request."""

import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Blueprint, Flask, Response, current_app
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from werkzeug.wsgi import ClosingIterator

from dealerassist.common.refusal import Refusal
from dealerassist.service.right_of_way import RightOfWay
from dealerassist.store import copying, deadline, schema
from dealerassist.store.breaker import Breaker
from dealerassist.store.database import Database
from dealerassist.web import metrics, server_log
from dealerassist.web.auth import requires, service
from dealerassist.web.problems import json_response

routes = Blueprint("health", __name__)
PASS_LASTS_SECONDS = 1
# How long a tap or a health check may wait for the database in all. It may first have queued as long again for a
# thread, and must still be answered within 15 seconds.
DATABASE_SECONDS = 7


class _HealthCheck:
    """Anyone may ask and the test commits a write, so it runs one at a time, and a pass stands for a second."""

    def __init__(self, test: Callable[[], None]) -> None:
        self._breaker = Breaker(test)
        self._passed_until = 0.0

    def require_pass(self) -> None:
        if time.monotonic() > self._passed_until:
            self._breaker.trip()
            with deadline.within(DATABASE_SECONDS):
                self._breaker.check()
            self._passed_until = time.monotonic() + PASS_LASTS_SECONDS


def _test_readiness(database: Database) -> None:
    with database.read() as conn:
        if schema.revision(conn) != schema.our_revision() or copying.moved_to(conn):
            raise Refusal("no-room", "The room has been upgraded or moved since this server started.")
    database.test_writing()


def install(app: Flask, meter: metrics.Meter) -> None:
    database: Database = app.extensions["service"].database
    right_of_way: RightOfWay = app.extensions["service"].right_of_way
    app.extensions["health"] = _HealthCheck(database.test_answering)
    app.extensions["readiness"] = _HealthCheck(partial(_test_readiness, database))
    app.extensions["meter"] = meter
    app.register_blueprint(routes)
    app.wsgi_app = _watched(app.wsgi_app, meter, right_of_way)  # type: ignore[method-assign, assignment]


def _watched(app: WSGIApplication, meter: metrics.Meter, right_of_way: RightOfWay) -> WSGIApplication:
    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def start(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            seconds = time.perf_counter() - started
            code = int(status[:3])
            meter.observe(is_tap, code, seconds)
            server_log.answered(environ, code, seconds)
            return start_response(status, [*headers, ("X-Request-ID", environ[server_log.REQUEST_ID])], *error)

        started = time.perf_counter()
        environ[server_log.REQUEST_ID] = server_log.request_id(environ)
        is_tap = "/commands/" in environ["PATH_INFO"]
        if not is_tap:
            return app(environ, start)
        with deadline.within(DATABASE_SECONDS), ExitStack() as until_sent:
            until_sent.enter_context(right_of_way.for_a_tap())
            return ClosingIterator(app(environ, start), until_sent.pop_all().close)

    return answer


@routes.get("/healthz")
@requires("nothing")
def health() -> Response:
    """The database answers."""
    current_app.extensions["health"].require_pass()
    return json_response({"status": "ok"})


@routes.get("/readyz")
@requires("nothing")
def ready() -> Response:
    """A tap would be taken."""
    current_app.extensions["readiness"].require_pass()
    return json_response({"status": "ready"})


@routes.get("/api/v1/metrics")
@requires("read")
def measured() -> Response:
    return Response(metrics.written(service(), current_app.extensions["meter"]), content_type=CONTENT_TYPE_PLAIN_0_0_4)
