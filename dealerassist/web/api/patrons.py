"""Patrons, and the bars that they are under."""

from dataclasses import asdict, dataclass
from typing import Any

from flask import Response
from flask_smorest import Blueprint
from marshmallow import fields

from dealerassist.common.fields import text
from dealerassist.service import bars, namesakes, patron_changes, patrons
from dealerassist.service.bars import Bar
from dealerassist.web.api.answer_schema import schema_of
from dealerassist.web.api.routing import PageSchema, page_of, page_schema, route
from dealerassist.web.auth import require_right, service
from dealerassist.web.etags import with_etag
from dealerassist.web.floor_queries import position

routes = Blueprint("patrons", __name__, description="Who the ids in the log are.")


class PatronsQuerySchema(PageSchema):
    card = text(40, "Find the holder of this card. A dealer must give one.")
    q = text(80, "Find by parts of a name, a card, or `Guest 183`.")
    placeholders = fields.Boolean(load_default=False, metadata={"description": "Only those still to be identified."})
    after = position("The `next` of the page before.")


@dataclass(frozen=True, slots=True)
class ListedPatron(patrons.PatronRecord):
    """A dealer may read this, so it does not say what kind of bar."""

    barred: bool


_PAGE = page_schema(schema_of(ListedPatron), fields.Integer())


@route(routes, "GET /patrons", "signed-in", _PAGE, query=PatronsQuerySchema())
def list_patrons(limit: int, placeholders: bool, card: str = "", q: str = "", after: int = 0) -> dict[str, Any]:
    """Find a patron by card number or by name, or list them."""
    if not card:
        require_right("read")
    with service().database.read() as conn:
        if card:
            holder = patrons.by_card(conn, card)
            found = [holder] if holder else []
        elif q:
            found = patrons.matching(conn, q, limit + 1, after)
        else:
            found = patrons.page(conn, after, limit + 1, placeholders)
        barred = bars.barred_among(conn, [each.id for each in found], bars.time_now(service()))
    listed = [ListedPatron(**asdict(each), barred=each.id in barred) for each in found]
    return page_of(listed, limit, lambda patron: patron.id)


@dataclass(frozen=True, slots=True)
class PatronAnswer(ListedPatron):
    ids: list[int]  # all of this person's, with the card holder's first
    bars: list[Bar]  # in force, on any of those
    barred_namesakes: list[int]  # other people of the same name


@route(routes, "GET /patrons/<int:patron>", "read", schema_of(PatronAnswer), etag=True)
def get_patron(patron: int) -> Response:
    """One patron's record, the ids that are linked to it, and the bars that they are under."""
    now = bars.time_now(service())
    with service().database.snapshot() as conn:
        found = patrons.get(conn, patron)
        standing = bars.of_person(conn, patron, now)
        alike = namesakes.with_namesakes(conn, [found], now).get(patron, [])
        answer = PatronAnswer(
            **asdict(found),
            barred=bool(standing),
            ids=patrons.ids_of(conn, patron),
            bars=standing,
            barred_namesakes=alike,
        )
        return with_etag(answer, patron_changes.editable(conn, found, now))


class BarsQuerySchema(PageSchema):
    q = text(80, "Only those of someone found by parts of a name, a card, or `Guest 183`.")
    after = position("The `next` of the page before.", 2**53)


@route(routes, "GET /bars", "read", page_schema(schema_of(Bar), fields.Integer()), query=BarsQuerySchema())
def list_bars(limit: int, q: str = "", after: int = 0) -> dict[str, Any]:
    """The bars in force, oldest first."""
    with service().database.read() as conn:
        found = bars.page(conn, bars.time_now(service()), after, limit + 1, q)
    return page_of(found, limit, lambda bar: bar.entry)
