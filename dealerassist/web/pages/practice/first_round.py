"""In a sample room, one tap from the sign-in page to a newcomer's first round."""

from flask import Blueprint, redirect, request, url_for
from sqlalchemy import select
from werkzeug.wrappers import Response

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.demo import sample
from dealerassist.service import practice_access, staff, staff_languages, tablets
from dealerassist.service.auth import sign_in
from dealerassist.store.projections import room_settings
from dealerassist.store.table_state import TABLES
from dealerassist.web.auth import TABLET_COOKIE, address, requires, service
from dealerassist.web.pages import login
from dealerassist.web.request_language import tag_in_address

routes = Blueprint("first_round", __name__)

# One player wins and the other loses, on plain points. A test holds it to that.
SEED = 496


@routes.post("/first-round")
@requires("nothing")
def start() -> Response:
    """It signs in as anyone could, with the published PIN of someone who holds no table."""
    token = request.cookies.get(TABLET_COOKIE, "")
    with service().database.read() as conn:
        if not room_settings(conn).sample:
            raise Refusal("real-room", say("Sign in to go on."))
        tablet = tablets.find(conn, token)
        dealing = set(conn.scalars(select(TABLES.c.dealer_id)))
        ids = {person.badge: staff.by_badge(conn, person.badge).id for person in sample.STAFF}
        with_a_pin = [person for person in sample.STAFF if person.secrets.pin]
        learner = min(with_a_pin, key=lambda person: ids[person.badge] in dealing)
        # Before signing in, which would take over the tablet's table.
        practice_access.require_away_from_the_tables(conn, ids[learner.badge], tablet.id if tablet else None)
    token = token if tablet else tablets.enrol(service(), login.sample_code(), address())
    issued = sign_in.with_pin(service(), learner.badge, learner.secrets.pin or "", token)
    if tapped := tag_in_address():
        staff_languages.choose(service(), issued.actor, tapped)
    response = redirect(url_for("practice.table.page", table=sample.EMPTY_TABLE, level="guided", seed=SEED), 303)
    return login.signed_in(response, issued.token, token)
