"""The dealer's pages: choosing a table, its screen, and its taps."""

from uuid import uuid4

from flask import Blueprint, Response, redirect, render_template, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from dealerassist.rules.reading import read_json
from dealerassist.rules.refusal import Refusal
from dealerassist.service import facts, keys, losses, play, reading
from dealerassist.service.orders import read_order
from dealerassist.store import tables
from dealerassist.store.projections import room_settings
from dealerassist.table import clock
from dealerassist.table.any_table import rule_card
from dealerassist.table.handling import need_standing
from dealerassist.table.state import Table
from dealerassist.web.access import actor, needs, service, taps
from dealerassist.web.problems import problem
from dealerassist.web.screen.build import build
from dealerassist.web.screen.focus import read_focus
from dealerassist.web.screen.poker import build as poker
from dealerassist.web.screen.poker.view import PokerView
from dealerassist.web.screen.view import View

routes = Blueprint("tablet", __name__, url_prefix="/tables")


@routes.get("")
@needs("deal")
def choose() -> str:
    with service().database.read() as conn:
        return render_template(
            "table/choose.html", tables=tables.load_all(conn), names=reading.names(conn), key=uuid4()
        )


@routes.post("/<table>/take")
@needs("deal")
def take(table: str) -> BaseResponse:
    reply = play.submit(service(), actor(), table, read_order("take", {}), request.form.get("key", ""))
    if "error" in reply and reply["error"]["code"] != "no-change":
        raise Refusal(**reply["error"])
    return redirect(url_for("tablet.page", table=table, hello=1), 303)


@routes.get("/<table>")
@needs("deal")
def page(table: str) -> BaseResponse:
    with service().database.read() as conn:
        room_id = keys.first_origin(conn)  # so that a tablet does not hold one room's tables against another's
    try:
        return _render("table/page.html", table, room_id=room_id)
    except Refusal as refusal:
        if refusal.code != "not-your-table":
            raise
    return redirect(url_for("rounds.listing", table=table) if actor().may("read") else url_for("tablet.choose"))


@routes.get("/<table>/screen")
@needs("deal")
def screen(table: str) -> Response:
    return _render("table/screen.html", table)


@routes.post("/<table>/commands/<name>")
@needs("deal")
@taps
def tap(table: str, name: str) -> Response:
    """Carries a command out, and answers with the screen that follows it."""
    read_focus(request.args)  # whatever can be refused is refused before the command is taken
    order = read_order(name, read_json(request.get_data()))
    reply = play.submit(service(), actor(), table, order, request.headers.get("Idempotency-Key", ""))
    return problem(**reply["error"]) if "error" in reply else _render("table/screen.html", table)


@routes.get("/<table>/rule-card")
@needs("signed-in")
def card(table: str) -> str:
    with service().database.read() as conn:
        found, room = tables.load(conn, table), room_settings(conn)
    return render_template(
        "table/rule_card.html", table=found, room=room, sections=rule_card(found.rules, request.args.get("game"))
    )


def _seen(what: str) -> int | None:
    """The furthest that the tablet has seen this table go, which it sends with each look at its screen."""
    seen = request.headers.get(f"X-Seen-{what}", type=int)
    return seen if seen is not None and 0 <= seen < 2**53 else None


def _render(template: str, table_id: str, **more: str) -> Response:
    with service().database.read() as conn:
        table = tables.load(conn, table_id)
        losses.require_client_not_ahead(service(), actor(), table, _seen("Version"), _seen("Round"))
        context = facts.context(service(), conn, actor(), table)
        need_standing(table, context)
        tag = f"{table.version}{'-overdue' if isinstance(table, Table) and clock.overdue(table, context.now) else ''}"
        if request.if_none_match.contains_weak(tag):
            response = Response(status=304)
        else:
            seen = context, read_focus(request.args), reading.names(conn, table.seats.values())
            drawn = (
                build(View(conn, table, *seen))
                if isinstance(table, Table)
                else poker.build(PokerView(conn, table, *seen))
            )
            response = Response(render_template(template, focus=seen[1], table=table, screen=drawn, tag=tag, **more))
    response.set_etag(tag)
    return response
