"""The app factory."""

from collections.abc import Iterable, Sequence
from ipaddress import IPv4Network, IPv6Network, ip_address
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask
from jinja2 import StrictUndefined
from werkzeug.exceptions import Forbidden
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.routing import IntegerConverter

from dealerassist.common.fields import MAX_BYTES
from dealerassist.paths import TEMPLATES
from dealerassist.service.transaction import Service
from dealerassist.web import api, auth, health, pages, polls, problems, request_language
from dealerassist.web.metrics import Meter
from dealerassist.web.round_names import RoundConverter

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; worker-src 'self'; manifest-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "strict-origin",  # with no query, which may hold a card number
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_SECURE_HEADERS = _HEADERS | {"Strict-Transport-Security": "max-age=31536000"}


class _Id(IntegerConverter):
    """A number that both databases can hold."""

    regex = r"[1-9][0-9]{0,8}"


def create_app(
    service: Service,
    cookie_key: bytes,
    secure: bool = False,
    proxies: Sequence[IPv4Network | IPv6Network] = (),
    meter: Meter | None = None,
) -> Flask:
    app = Flask(__name__, template_folder=TEMPLATES)
    app.config.update(
        SECRET_KEY=cookie_key,
        MAX_CONTENT_LENGTH=MAX_BYTES,
        SESSION_COOKIE_NAME="dealerassist_csrf",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=secure or bool(proxies),
    )
    app.extensions["service"] = service
    app.url_map.converters["int"] = _Id
    app.url_map.converters["round"] = RoundConverter
    app.url_map.merge_slashes = False
    app.jinja_env.undefined = StrictUndefined
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    polls.install(app)  # first, so that its answers are measured and get their headers like any other
    health.install(app, meter or Meter())
    request_language.install(app)
    auth.install(app)
    problems.install(app)
    api.install(app)
    pages.install(app)
    app.wsgi_app = _with_headers(app.wsgi_app)  # type: ignore[method-assign, assignment]
    if proxies:
        app.wsgi_app = _BehindProxy(app.wsgi_app, proxies)  # type: ignore[method-assign]
    return app


def _with_headers(app: WSGIApplication) -> WSGIApplication:
    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def start(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            usual = _SECURE_HEADERS if environ["wsgi.url_scheme"] == "https" else _HEADERS
            own = dict(headers)
            return start_response(status, [*headers, *(each for each in usual.items() if each[0] not in own)], *error)

        return app(environ, start)

    return answer


class _BehindProxy:
    """Believes forwarded headers, and so answers nobody but the proxy."""

    def __init__(self, app: Any, proxies: Sequence[IPv4Network | IPv6Network]) -> None:
        self._app = ProxyFix(app, x_for=1, x_proto=1)
        self._proxies = proxies

    def __call__(self, environ: Any, start_response: Any) -> Iterable[bytes]:
        peer = ip_address(environ["REMOTE_ADDR"])
        if any(peer in proxy for proxy in self._proxies):
            return self._app(environ, start_response)
        return Forbidden("This server answers only through its proxy.")(environ, start_response)
