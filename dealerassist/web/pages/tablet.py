"""The dealer's pages: choosing a table, its screen, and its taps."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from gettext import NullTranslations
from uuid import uuid4

from flask import Blueprint, Response, redirect, render_template, request, url_for
from sqlalchemy import Connection
from werkzeug.wrappers import Response as BaseResponse

from dealerassist.common.fields import read_json
from dealerassist.common.refusal import Refusal
from dealerassist.room.exams import game_of
from dealerassist.screen import language
from dealerassist.screen.banked.panels import when_to_ask_about_paper
from dealerassist.screen.build import build
from dealerassist.screen.focus import Focus, read_focus
from dealerassist.screen.view import Page
from dealerassist.service import (
    commands,
    decision_context,
    exams,
    loose_ends,
    lost_records,
    patrons,
    qualifications,
    queries,
    screen_tags,
    signing_keys,
)
from dealerassist.service.command_schemas import read_command_request
from dealerassist.store import table_state
from dealerassist.store.projections import room_settings
from dealerassist.table.any_table import rule_card
from dealerassist.table.banked.bonus_card import pay_rows
from dealerassist.table.dispatch import require_authority
from dealerassist.web.auth import actor, requires, service
from dealerassist.web.polls import client_view
from dealerassist.web.problems import problem
from dealerassist.web.request_language import tag_in_address, translations, without_its_language

routes = Blueprint("tablet", __name__, url_prefix="/tables")
MAX_REMEMBERED = 4096  # drawings by one macro, which is more than the seats of 300 tables


@routes.get("")
@requires("deal")
def choose() -> str:
    with service().database.read() as conn:
        tables = table_state.load_all(conn)
        needs_a_pass = qualifications.needing_a_pass(conn, actor(), tables)
        tested = {exam.game for exam in exams.still_to_pass(conn, actor().id)} if needs_a_pass else set()
        return render_template(
            "table/choose.html",
            tables=tables,
            needs_a_pass=needs_a_pass,
            has_a_test={table.id for table in tables if game_of(table.rules) in tested},
            names=queries.names(conn),
            key=uuid4(),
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
        return _render("table/page.html", table, read_focus(request.args), room_id=room_id)
    except Refusal as refusal:
        if refusal.code != "not-your-table":
            raise
    return redirect(url_for("rounds.listing", table=table) if actor().may("read") else url_for("tablet.choose"))


@routes.get("/<table>/screen")
@requires("deal")
def screen(table: str) -> Response:
    """A poll that finds nothing new does not get this far: see `web/polls.py`."""
    return _render("table/drawing.html", table, read_focus(request.args), client_view(request))


@routes.post("/<table>/commands/<name>")
@requires("deal")
def tap(table: str, name: str) -> Response:
    """Carries a command out, and answers with the screen that follows it."""
    focus = read_focus(request.args)  # whatever can be refused is refused before the command is taken
    command_request = read_command_request(name, read_json(request.get_data()))
    key = request.headers.get("Idempotency-Key", "")
    reply = commands.submit(service(), actor(), table, command_request, key, client_view(request).previous_key)
    if "error" in reply:
        return problem(**without_its_language(reply)["error"])
    try:
        return _render("table/drawing.html", table, focus)
    except Refusal as refusal:
        refusal.is_counted = name == "release"  # a dealer who leaves has no screen, but has been refused nothing
        raise


@routes.get("/<table>/rule-card")
@requires("signed-in")
def card(table: str) -> str:
    with service().database.read() as conn:
        found = table_state.load(conn, table)
        room = room_settings(conn)
    players_language = _players_language()
    spoken = translations(players_language)
    sections = rule_card(found.rules, request.args.get("game"), spoken)
    rows = {heading.words(spoken): rows for heading, rows in pay_rows(found.rules).items()}
    shown = {"sections": sections, "pay_rows": rows, "players_language": players_language}
    return render_template("table/rule_card.html", table=found, room=room, **shown)


def _players_language() -> str:
    """What a reason or the rule card is shown in. The rest of the page stays in the dealer's language."""
    return tag_in_address() or language.current_tag()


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
        return queries.last_dealt_first(queries.rounds(self.conn, self.table_id, count))

    def address_of(self, page: Page) -> str:
        if page == "change-pin":
            return url_for("login.pin_form")
        return url_for("rounds.desk" if page == "floor-commands" else "rounds.listing", table=self.table_id)


@routes.app_template_filter()
def remembered(macro: Callable[..., str]) -> Callable[..., str]:
    """For a macro that depends on nothing but its arguments. A tap leaves most seats and buttons as they were."""

    @lru_cache(maxsize=MAX_REMEMBERED)
    def in_language(_: NullTranslations, *arguments: object, **named: object) -> str:
        return macro(*arguments, **named)

    return lambda *arguments, **named: in_language(language.current(), *arguments, **named)


def _render(
    template: str, table_id: str, focus: Focus, seen: lost_records.ClientView | None = None, **more: str
) -> Response:
    with service().database.read() as conn:
        table = table_state.load(conn, table_id)
        if seen:
            lost_records.require_client_not_ahead(service(), conn, actor(), table, seen)
        context = decision_context.context(service(), conn, actor(), table)
        require_authority(table, context)
        has_defective_deck = loose_ends.has_defective_deck(conn, table)
        tag = screen_tags.tag(table, context, has_defective_deck, language.current_tag())
        drawn = build(table, context, focus, queries.names(conn, table.seats.values()), _RoomLookups(conn, table.id))
        shown = {"ask_about_paper": when_to_ask_about_paper(table), "has_defective_deck": has_defective_deck}
        more["players_language"] = _players_language()
        response = Response(render_template(template, focus=focus, table=table, screen=drawn, tag=tag, **shown, **more))
    response.set_etag(tag)
    return response
