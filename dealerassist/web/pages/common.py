"""What the floor's and the admin's pages share."""

from typing import Any

from flask import render_template, request
from marshmallow import EXCLUDE, Schema
from sqlalchemy import Connection

from dealerassist.common.fields import load
from dealerassist.service import queries
from dealerassist.store.projections import room_settings


def page(conn: Connection, template: str, **context: Any) -> str:
    return render_template(f"{template}.html", room=room_settings(conn), names=queries.names(conn), **context)


def position(name: str) -> int | None:
    given = request.args.get(name, type=int)
    return given if given is not None and 0 <= given < 2**31 else None


def typed_in(schema: type[Schema], **instead: Any) -> dict[str, Any]:
    """The filters in the address. A form sends its empty boxes too."""
    given = {name: value.strip() for name, value in request.args.items() if value.strip()}
    loaded: dict[str, Any] = load(schema(unknown=EXCLUDE), given | instead)
    return loaded
