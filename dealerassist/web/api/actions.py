"""A REST route for each action, and for the imports."""

from collections.abc import Callable, Sequence
from typing import Any

from flask import request
from flask_smorest import Blueprint
from marshmallow import INCLUDE, Schema, fields

from dealerassist.common.fields import one_of
from dealerassist.reports.formats import spreadsheets
from dealerassist.reports.formats.headers import Column, with_parts
from dealerassist.reports.import_columns import BARS, COUNTS, PATRONS, STAFF
from dealerassist.room.bar_kinds import BAR_KINDS
from dealerassist.service.idempotency import Reply
from dealerassist.web.actions import ACTIONS
from dealerassist.web.actions.base import perform
from dealerassist.web.api.bodies import shallow
from dealerassist.web.api.routing import FILE, body, route
from dealerassist.web.api.schemas import anything, words
from dealerassist.web.api.tables import KEY
from dealerassist.web.auth import actor, service
from dealerassist.web.etags import IF_MATCH, if_match
from dealerassist.web.imports import import_bar_list, import_box_counts, import_people

routes = Blueprint("changes", __name__, description="Set-up, corrections and incidents.")


class ChangedSchema(Schema):
    message = words()
    secrets = anything("Shown once.", always=False)
    etag = words("With a preview: send it as `If-Match` with the file.", always=False)

    class Meta:
        unknown = INCLUDE


class ImportQuerySchema(Schema):
    preview = fields.Boolean(load_default=False, metadata={"description": "Only say what would be added."})


def _import_query(name: str, columns: Sequence[Column], **more: fields.Field[Any]) -> Schema:
    headings: dict[str, fields.Field[Any]] = {
        column.parameter: fields.String(metadata={"description": f"The file's own heading for {column.name}."})
        for column in with_parts(columns)
    }
    return ImportQuerySchema.from_dict(more | headings, name=f"{name}ImportQuerySchema")()


def _view(name: str) -> Callable[..., Reply]:
    def view(**in_path: Any) -> Reply:
        given = shallow(body()) if ACTIONS[name].schema.fields else {}
        return perform(service(), actor(), name, in_path, given, request.headers.get("Idempotency-Key"), if_match())

    view.__name__ = name
    view.__doc__ = ACTIONS[name].run.__doc__
    return view


for _name, _action in ACTIONS.items():
    _takes = _action.schema if _action.schema.fields else None
    _headers = [*([] if _action.secret else [KEY | {"required": False}]), *([IF_MATCH] if _action.edits else [])]
    route(routes, _action.where, _action.right, ChangedSchema, _takes, status=_action.status, parameters=_headers)(
        _view(_name)
    )


def _upload() -> bytes:
    request.max_content_length = spreadsheets.MAX_BYTES
    return request.get_data()


@route(routes, "POST /staff/import", "set-up", ChangedSchema, takes=FILE, query=_import_query("Staff", STAFF))
def import_staff(preview: bool, **headings: str) -> Reply:
    """Add staff from a CSV or XLSX body with Badge, Name and Role: all of them, or none."""
    return import_people("staff", _upload(), preview, headings)


@route(routes, "POST /patrons/import", "patrons", ChangedSchema, takes=FILE, query=_import_query("Patrons", PATRONS))
def import_patrons(preview: bool, **headings: str) -> Reply:
    """Add patrons from a CSV or XLSX body with Card and Name, and perhaps Company, Badge and Staff: all, or none."""
    return import_people("patrons", _upload(), preview, headings)


_BARS_QUERY = _import_query("Bars", BARS, kind=one_of(BAR_KINDS, "For the rows that give none."))


@route(routes, "POST /bars/import", "exclusions", ChangedSchema, takes=FILE, query=_BARS_QUERY)
def import_bars(preview: bool, **query: str) -> Reply:
    """Set bars from a CSV or XLSX body with Card or Name, and perhaps Kind, Until and Reason. A fault stops all."""
    return import_bar_list(_upload(), preview, query)


@route(
    routes,
    "POST /counts/import",
    "count",
    ChangedSchema,
    takes=FILE,
    query=_import_query("Counts", COUNTS),
    parameters=[IF_MATCH],
)
def import_counts(preview: bool, **headings: str) -> Reply:
    """Record counts from a CSV or XLSX body with Box, Count and Counters, and if need be Day, Table and Shift."""
    return import_box_counts(_upload(), preview, headings, if_match())
