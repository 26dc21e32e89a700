"""Patrons."""

from typing import Any

from flask_smorest import Blueprint
from marshmallow import Schema, fields

from dealerassist.rules.reading import load, text, yes_or_no
from dealerassist.service import patrons
from dealerassist.web.access import actor, need, service
from dealerassist.web.api.routing import PageSchema, body, page_of, page_schema, position, route
from dealerassist.web.api.schemas import flag, number, words

routes = Blueprint("patrons", __name__, description="Who the ids in the log are.")


class PatronSchema(Schema):
    id = number()
    card = words(null=True)
    name = words("Null for a placeholder.", null=True)
    same_as = number("For a placeholder who turned out to be on record.", null=True)
    company = words(null=True)
    badge = words(null=True)
    is_staff = flag()


class PatronsQuerySchema(PageSchema):
    card = text(40, "Find the holder of this card. A dealer must give one.")
    placeholders = fields.Boolean(load_default=False, metadata={"description": "Only those still to be identified."})
    after = position("The `next` of the page before.")


class IdentitySchema(Schema):
    name = text(200)
    card = text(40, "A card already on record links a placeholder to its holder.", allow_none=True)
    company = text(200, "The banking company that a third-party player works for.", allow_none=True)
    badge = text(200, "A third-party player's badge.", allow_none=True)
    is_staff = yes_or_no("They work for the room, and so may not bank in California.")


class NewPatronSchema(IdentitySchema):
    name = text(200, required=True)


@route(routes, "GET /patrons", "signed-in", page_schema(PatronSchema, fields.Integer()), query=PatronsQuerySchema())
def list_patrons(limit: int, placeholders: bool, card: str = "", after: int = 0) -> dict[str, Any]:
    """Find a patron by card number, or list them."""
    if not card:
        need("read")
    with service().database.read() as conn:
        holder = patrons.by_card(conn, card) if card else None
        found = [holder] if holder else [] if card else patrons.page(conn, after, limit + 1, placeholders)
    return page_of(found, limit, lambda patron: patron.id)


@route(routes, "POST /patrons", "patrons", PatronSchema, takes=NewPatronSchema(), status=201)
def add_patron() -> patrons.PatronRecord:
    """Add a patron."""
    return patrons.add(service(), actor(), **load(NewPatronSchema(), body()))


@route(routes, "PATCH /patrons/<int:patron>", "patrons", PatronSchema, takes=IdentitySchema())
def identify_patron(patron: int) -> patrons.PatronRecord:
    """Identify a placeholder, or correct a patron's record."""
    return patrons.identify(service(), actor(), patron, **load(IdentitySchema(), body()))
