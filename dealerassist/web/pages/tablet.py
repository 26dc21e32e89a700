"""The dealer's pages: choosing a table, its screen, and its taps."""

from dataclasses import dataclass
from uuid import uuid4

from flask import Blueprint, Response, redirect, render_template, request, url_for
from sqlalchemy import Connection
from werkzeug.wrappers import Response as BaseResponse

from dealerassist.common.fields import read_json
from dealerassist.common.refusal import Refusal
from dealerassist.screen.banked.panels import when_to_ask_about_paper
from dealerassist.screen.build import build
from dealerassist.screen.focus import read_focus
from dealerassist.screen.view import Page
from dealerassist.service import commands, decision_context, loose_ends, lost_records, patrons, queries, signing_keys
from dealerassist.service.command_schemas import read_command_request
from dealerassist.store import table_state
from dealerassist.store.projections import room_settings
from dealerassist.table.any_table import rule_card
from dealerassist.table.banked import rotation_clock
from dealerassist.table.banked.bonus_card import pay_rows
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.dispatch import require_authority
from dealerassist.table.seat_alerts import seat_alerts
from dealerassist.web.auth import actor, requires, service
from dealerassist.web.problems import problem

routes = Blueprint("tablet", __name__, url_prefix="/tables")


@routes.get("")
@requires("deal")
def choose() -> str:
    with service().database.read() as conn:
        return render_template(
            "table/choose.html", tables=table_state.load_all(conn), names=queries.names(conn), key=uuid4()
        )


@routes.post("/<table>/take")
@requires("deal")
def take(table: str) -> BaseResponse:
    reply = commands.submit(service(), actor(), table, read_command_request("take", {}), request.form.get("key", ""))
    if "error" in reply and reply["error"]["code"] != "no-change":
        refusal = Refusal(reply["error"]["code"], reply["error"]["detail"])
        refusal.is_counted = True
        raise refusal
    return redirect(url_for("tablet.page", table=table, hello=1), 303)


@routes.get("/<table>")
@requires("deal")
def page(table: str) -> BaseResponse:
    with service().database.read() as conn:
        room_id = signing_keys.first_origin(conn)  # the tablet keeps the versions that it has seen by room
    try:
        return _render("table/page.html", table, room_id=room_id)
    except Refusal as refusal:
        if refusal.code != "not-your-table":
            raise
    return redirect(url_for("rounds.listing", table=table) if actor().may("read") else url_for("tablet.choose"))


@routes.get("/<table>/screen")
@requires("deal")
def screen(table: str) -> Response:
    return _render("table/drawing.html", table, _client_view())


@routes.post("/<table>/commands/<name>")
@requires("deal")
def tap(table: str, name: str) -> Response:
    """Carries a command out, and answers with the screen that follows it."""
    read_focus(request.args)  # whatever can be refused is refused before the command is taken
    command_request = read_command_request(name, read_json(request.get_data()))
    key = request.headers.get("Idempotency-Key", "")
    reply = commands.submit(service(), actor(), table, command_request, key, _client_view().previous_key)
    return problem(**reply["error"]) if "error" in reply else _render("table/drawing.html", table)


@routes.get("/<table>/rule-card")
@requires("signed-in")
def card(table: str) -> str:
    with service().database.read() as conn:
        found = table_state.load(conn, table)
        room = room_settings(conn)
    sections = rule_card(found.rules, request.args.get("game"))
    return render_template(
        "table/rule_card.html", table=found, room=room, sections=sections, pay_rows=pay_rows(found.rules)
    )


@dataclass(frozen=True, slots=True)
class _RoomLookups:
    conn: Connection
    table_id: str

    def card_holder(self, card: str) -> patrons.PatronRecord | None:
        try:
            return patrons.by_card(self.conn, card)
        except Refusal:  # it is not a card's number at all
            return None

    def last_rounds(self, count: int) -> list[queries.RoundSummary]:
        return queries.last_dealt_first(queries.rounds_at_hand(self.conn, self.table_id, count))

    def address_of(self, page: Page) -> str:
        if page == "change-pin":
            return url_for("login.pin_form")
        return url_for("rounds.desk" if page == "floor-commands" else "rounds.listing", table=self.table_id)


def _client_view() -> lost_records.ClientView:
    """The furthest that the tablet has seen this table go, which it sends with each request."""

    def number(header: str) -> int | None:
        seen = request.headers.get(header, type=int)
        return seen if seen is not None and 0 <= seen < 2**53 else None

    previous_key = request.headers.get("Previous-Idempotency-Key")
    return lost_records.ClientView(number("X-Seen-Version"), number("X-Seen-Round"), previous_key)


def _render(template: str, table_id: str, seen: lost_records.ClientView | None = None, **more: str) -> Response:
    with service().database.read() as conn:
        table = table_state.load(conn, table_id)
        if seen:
            lost_records.require_client_not_ahead(service(), conn, actor(), table, seen)
        context = decision_context.context(service(), conn, actor(), table)
        require_authority(table, context)
        overdue = isinstance(table, BankedTable) and rotation_clock.overdue(table, context.now)
        tag = f"{table.version}-overdue" if overdue else str(table.version)
        tag += seat_alerts(table.seats, context.facts).key  # a bar or a link changes no table's version
        has_defective_deck = loose_ends.has_defective_deck(conn, table)
        tag += "-defective" if has_defective_deck else ""
        if request.if_none_match.contains_weak(tag):
            response = Response(status=304)
        else:
            focus = read_focus(request.args)
            names = queries.names(conn, table.seats.values())
            drawn = build(table, context, focus, names, _RoomLookups(conn, table.id))
            shown = {"ask_about_paper": when_to_ask_about_paper(table), "has_defective_deck": has_defective_deck}
            html = render_template(template, focus=focus, table=table, screen=drawn, tag=tag, **shown, **more)
            response = Response(html)
    response.set_etag(tag)
    return response
