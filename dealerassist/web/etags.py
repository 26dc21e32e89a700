"""How a version travels: as `ETag` and `If-Match` over REST, and as a form's hidden `seen`."""

from flask import Response, request

from dealerassist.common.refusal import Refusal
from dealerassist.service.edit_versions import Editable, Seen
from dealerassist.web.problems import json_response

IF_MATCH = {
    "in": "header",
    "name": "If-Match",
    "required": False,
    "description": "The `ETag` or `etag` that you read. If it has changed since, the answer is 412.",
    "schema": {"type": "string"},
}


def etag(editable: Editable) -> str:
    """For a list, whose items cannot each have a header."""
    return f'"{editable.version}"'


def with_etag(body: object, editable: Editable) -> Response:
    response = json_response(body)
    response.set_etag(editable.version)
    return response


def if_match() -> Seen:
    """A weak tag counts too, since a proxy that compresses a reply weakens its tag."""
    if "If-Match" not in request.headers or request.if_match.star_tag:
        return None
    return request.if_match.as_set(include_weak=True)


def seen_by_form() -> Seen:
    """Unlike a program, a page must always say what it showed."""
    if "seen" not in request.form:
        raise Refusal("page-expired", "This page is out of date. Load it again.")
    return [request.form["seen"]]
