"""The REST API, under /api/v1."""

from pathlib import Path

import flask_swagger_ui
from flask import Blueprint, Flask, Response, render_template, send_from_directory
from flask_smorest import Api

from dealerassist.audit import entry_types
from dealerassist.web.api import (
    actions,
    charts,
    exams,
    floor,
    games,
    log,
    patrons,
    proof,
    rulings,
    sessions,
    setup,
    sheets,
    tables,
)
from dealerassist.web.api.bodies import WholeRequest
from dealerassist.web.api.problem_schema import ProblemSchema
from dealerassist.web.auth import requires
from dealerassist.web.problems import json_response

PREFIX = "/api/v1"
docs = Blueprint("docs", __name__, url_prefix=f"{PREFIX}/docs")

_ABOUT = """Everything that the tablet does. Money is whole cents. Send `Authorization: Bearer TOKEN`.
Every command takes an `Idempotency-Key` and the table's `version`, and is safe to send again.
Errors are RFC 9457 problems, each with a stable `code`."""


class _Api(Api):  # type: ignore[misc]
    ERROR_SCHEMA = ProblemSchema
    DEFAULT_ERROR_RESPONSE_NAME = None

    def _register_error_handlers(self) -> None:
        """Ours, in `problems`, answer for the API too."""


@docs.get("")
@requires("nothing")
def page() -> str:
    return render_template("api_docs.html")


@docs.get("/<any('swagger-ui.css', 'swagger-ui-bundle.js'):name>")
@requires("nothing")
def asset(name: str) -> Response:
    return send_from_directory(Path(flask_swagger_ui.__file__).parent / "dist", name)


def install(app: Flask) -> None:
    app.request_class = WholeRequest
    app.config.update(
        API_TITLE="dealerassist",
        API_VERSION="1",
        OPENAPI_VERSION="3.1.0",
        API_SPEC_OPTIONS={"info": {"description": _ABOUT}, "security": [{"bearer": []}]},
    )
    api = _Api(app)
    api.spec.components.security_scheme("bearer", {"type": "http", "scheme": "bearer"})
    for module in (sessions, tables, rulings, log, floor, sheets, setup, patrons, charts, games, exams, actions, proof):
        api.register_blueprint(module.routes, url_prefix=PREFIX)
    app.register_blueprint(docs)

    @app.get(f"{PREFIX}/openapi.json")
    @requires("nothing")
    def openapi() -> Response:
        document = api.spec.to_dict()
        components = document["components"] | {"schemas": document["components"]["schemas"] | entry_types.schemas()}
        return json_response(document | {"components": components})
