"""One decorator for an API route: its right, its input, and its line in the OpenAPI document."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, Literal, TypeVar

from flask import Response, request
from flask_smorest import Blueprint
from marshmallow import Schema, fields, validate

from dealerassist.common.fields import load, read_json
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.room.roles import RIGHTS, Right
from dealerassist.web.api.problem_schema import ProblemSchema
from dealerassist.web.auth import requires
from dealerassist.web.etags import IF_MATCH
from dealerassist.web.problems import json_response

MAX_A_PAGE = 500
FILE = {"type": "string", "format": "binary"}
T = TypeVar("T")


class PageSchema(Schema):
    limit = fields.Integer(load_default=100, validate=validate.Range(1, MAX_A_PAGE))


def page_of(items: Sequence[T], limit: int, key: Callable[[T], object]) -> dict[str, Any]:
    """A page from up to `limit + 1` items: the extra one only shows that there is more."""
    return {"items": items[:limit], "next": key(items[limit - 1]) if len(items) > limit else None}


def page_schema(item: type[Schema], key: fields.Field[Any]) -> type[Schema]:
    key.allow_none = True
    key.metadata = {"description": "Where the next page starts; null on the last."}
    name = item.__name__.removesuffix("Schema") + "Page"
    return Schema.from_dict({"items": fields.List(fields.Nested(item), required=True), "next": key}, name=name)


def list_schema(item: type[Schema]) -> type[Schema]:
    name = item.__name__.removesuffix("Schema") + "List"
    return Schema.from_dict({"items": fields.List(fields.Nested(item), required=True)}, name=name)


def body() -> Any:
    """Whatever its Content-Type says, since the API takes nothing but JSON."""
    return read_json(request.get_data())


def _content(schema: object) -> dict[str, Any]:
    return {"*/*" if schema is FILE else "application/json": {"schema": schema}}


def route(
    routes: Blueprint,
    where: str,
    right: Right | Literal["nothing"],
    answer: type[Schema] | dict[str, str] | None,
    takes: Schema | dict[str, str] | None = None,
    query: Schema | None = None,
    status: int = 200,
    parameters: Sequence[dict[str, Any]] = (),
    etag: bool = False,
) -> Callable[[Callable[..., Any]], None]:
    """`where` is a method and a path. The view gets the query as keywords, and reads `takes` itself."""
    method, path = where.split()
    roles = [role for role, rights in RIGHTS.items() if right in rights]
    problem: dict[str, Any] = {
        "description": "A refusal.",
        "content": {"application/problem+json": {"schema": ProblemSchema}},
    }
    success: dict[str, Any] = {"description": "Done."} | ({"content": _content(answer)} if answer else {})
    if etag:
        success["headers"] = {
            "ETag": {"description": "Send it as `If-Match` with an edit.", "schema": {"type": "string"}}
        }
    stale = {"412": problem | {"description": "It has changed since that version."}} if IF_MATCH in parameters else {}
    doc: dict[str, Any] = {
        "responses": {str(status): success, **stale, "4XX": problem, "503": problem},
        "parameters": [*parameters, *([{"in": "query", "schema": type(query)}] if query else [])],
        **({"x-roles": roles} if roles else {"security": []}),
        **({"requestBody": {"required": True, "content": _content(takes)}} if takes else {}),
    }

    def register(view: Callable[..., Any]) -> None:
        @wraps(view)
        def answered(**in_path: Any) -> Response:
            result = view(**in_path, **(load(query, _query()) if query else {}))
            if result is None:
                return Response(status=status)
            return result if isinstance(result, Response) else json_response(result, status)

        documented = routes.doc(operationId=view.__name__, **doc)(requires(right)(answered))
        routes.route(path, methods=[method])(documented)

    return register


def _query() -> dict[str, str]:
    for name, values in request.args.lists():
        if len(set(values)) > 1:
            raise Refusal(
                "bad-request", f"{quoted(name)} is given more than once. Separate several values with commas."
            )
    return request.args.to_dict()
