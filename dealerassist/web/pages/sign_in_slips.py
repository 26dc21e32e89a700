"""Choosing who gets a sign-in slip, and the sheet of them."""

from flask import Blueprint, Response, request

from dealerassist.common.refusal import Refusal
from dealerassist.service.auth import slips
from dealerassist.web import problems
from dealerassist.web.actions.base import perform
from dealerassist.web.actions.people import slips_form
from dealerassist.web.auth import actor, requires, service
from dealerassist.web.pages.common import page

routes = Blueprint("slips", __name__, url_prefix="/staff/slips")


@routes.get("")
@requires("set-up")
def choose(refusal: Refusal | None = None) -> str:
    with service().database.snapshot() as conn:
        without_a_code = slips.waiting(conn, again=False)
        ids = {person.id for person in without_a_code}
        with_a_code = [person for person in slips.waiting(conn, again=True) if person.id not in ids]
        shown = {"without_a_code": without_a_code, "with_a_code": with_a_code, "most": slips.MAX_SLIPS}
        return page(conn, "setup/choose_slips", refusal=refusal, **shown)


@routes.post("")
@requires("set-up")
def sheet() -> Response:
    """The codes are in this answer and nowhere else, so it is the page itself that is printed."""
    try:
        made = perform(service(), actor(), "make_slips", {}, slips_form(request.form), key_text=None)
    except Refusal as refusal:
        problems.count(refusal)
        return Response(choose(refusal), problems.STATUS[refusal.code])
    with service().database.read() as conn:
        return Response(page(conn, "setup/slips", made=made))
