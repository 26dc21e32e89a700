"""Patrons."""

from dataclasses import asdict, dataclass
from typing import Any

from flask import Response
from flask_smorest import Blueprint
from marshmallow import fields

from dealerassist.common.fields import text
from dealerassist.service import patrons
from dealerassist.web.api.answer_schema import schema_of
from dealerassist.web.api.routing import PageSchema, page_of, page_schema, route
from dealerassist.web.auth import require_right, service
from dealerassist.web.etags import with_etag
from dealerassist.web.floor_queries import position

routes = Blueprint("patrons", __name__, description="Who the ids in the log are.")


class PatronsQuerySchema(PageSchema):
    card = text(40, "Find the holder of this card. A dealer must give one.")
    placeholders = fields.Boolean(load_default=False, metadata={"description": "Only those still to be identified."})
    after = position("The `next` of the page before.")


_PAGE = page_schema(schema_of(patrons.PatronRecord), fields.Integer())


@route(routes, "GET /patrons", "signed-in", _PAGE, query=PatronsQuerySchema())
def list_patrons(limit: int, placeholders: bool, card: str = "", after: int = 0) -> dict[str, Any]:
    """Find a patron by card number, or list them."""
    if not card:
        require_right("read")
    with service().database.read() as conn:
        holder = patrons.by_card(conn, card) if card else None
        found = [holder] if holder else [] if card else patrons.page(conn, after, limit + 1, placeholders)
    return page_of(found, limit, lambda patron: patron.id)


@dataclass(frozen=True, slots=True)
class PatronAnswer(patrons.PatronRecord):
    barred: bool


@route(routes, "GET /patrons/<int:patron>", "read", schema_of(PatronAnswer), etag=True)
def get_patron(patron: int) -> Response:
    """One patron's record, and whether they are barred."""
    with service().database.snapshot() as conn:
        found = patrons.get(conn, patron)
        barred = patrons.is_barred(conn, found.same_as or found.id)
        return with_etag(PatronAnswer(**asdict(found), barred=barred), patrons.editable(conn, found))
