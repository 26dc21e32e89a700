"""The practice pages. Each of them is closed to whoever holds a live table, and to the tablet that does."""

from flask import Blueprint, request

from dealerassist.service import practice_access, tablets
from dealerassist.web.auth import TABLET_COOKIE, actor, service
from dealerassist.web.pages.practice import drills, exams, games, lessons, table

routes = Blueprint("practice", __name__, url_prefix="/practice")


@routes.before_request
def _guard() -> None:
    with service().database.read() as conn:
        tablet = tablets.find(conn, request.cookies.get(TABLET_COOKIE, ""))
        practice_access.require_away_from_the_tables(conn, actor().id, actor().tablet, tablet.id if tablet else None)


routes.before_request(exams.lead_back_to_the_attempt)

for _module in (drills, exams, games, lessons, table):
    routes.register_blueprint(_module.routes)
