"""What a table's decisions are told of the rest of the room."""

from functools import cache, partial

from sqlalchemy import Connection, bindparam, select

from dealerassist.service import charts, rooms
from dealerassist.service.core import Actor, Service
from dealerassist.service.orders import NEW_PATRON
from dealerassist.service.patrons import PATRONS
from dealerassist.table.commands import Context, Facts
from dealerassist.table.state import ThirdParty

_PATRON = select(PATRONS.c.company, PATRONS.c.badge, PATRONS.c.is_staff, PATRONS.c.same_as).where(
    PATRONS.c.id == bindparam("id")
)


def context(service: Service, conn: Connection, actor: Actor | None, signer: int | None = None) -> Context:
    """Looks things up only when asked, and only once, for as long as the connection is open."""

    @cache
    def facts(patron: int) -> Facts:
        row = conn.execute(_PATRON, {"id": patron}).first() if patron < NEW_PATRON else None
        if row is None:
            return Facts()
        third_party = ThirdParty(patron, row.company, row.badge) if row.company else None
        return Facts(third_party, row.is_staff and rooms.settings(conn).jurisdiction == "california", row.same_as)

    dealer = actor.dealer if actor and actor.may("deal") else None
    return Context(dealer, service.clock(), facts, cache(partial(charts.find, conn)), signer)
