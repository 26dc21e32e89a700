"""The page on which a supervisor changes a table's limits and fees."""

from flask import Blueprint

from dealerassist.service import table_limits
from dealerassist.store import table_state
from dealerassist.table import new_terms
from dealerassist.web.auth import requires, service
from dealerassist.web.pages.common import page

routes = Blueprint("table_limits", __name__)
routes.add_app_template_filter(new_terms.coming, "coming_terms")


@routes.get("/floor/tables/<table>/limits")
@requires("sign")
def choose(table: str) -> str:
    with service().database.snapshot() as conn:
        found = table_state.load(conn, table)
        offered = table_limits.choices(conn, found)
        return page(
            conn,
            "floor/limits",
            table=found,
            choices=offered,
            editable=table_limits.editable(found, offered),
            cards_may_be_out=new_terms.cards_may_be_out(found) and not found.opened,
        )
