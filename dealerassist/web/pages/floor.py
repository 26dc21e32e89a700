"""The whole room: live, searched, and looked over for patterns."""

from flask import Blueprint, Response, request
from marshmallow import Schema

from dealerassist.audit.entry import Entry
from dealerassist.audit.entry_types import EVENT_TYPES
from dealerassist.common.fields import load, text
from dealerassist.common.money import read_dollars
from dealerassist.common.refusal import Refusal
from dealerassist.reports import patterns as patterns_report
from dealerassist.reports.entry_wording import in_words
from dealerassist.service import defective_decks, paper_rounds, queries, staff
from dealerassist.store import log, table_state
from dealerassist.store.projections import room_settings
from dealerassist.web import floor_queries
from dealerassist.web.auth import requires, service
from dealerassist.web.forms import Moment
from dealerassist.web.pages.common import page, position, typed_in
from dealerassist.web.pages.floor_board import board

routes = Blueprint("floor", __name__, url_prefix="/floor")
A_PAGE = 50
_WORDS = Schema.from_dict({"q": text(80), "deck": text(40)})
_WHEN = Schema.from_dict({"played_at": Moment()})


@routes.get("")
@requires("read")
def tables() -> str:
    drawn = board().draw()
    with service().database.read() as conn:
        return page(conn, "floor/tables", drawn=drawn)


@routes.get("/live")
@requires("read")
def live() -> Response:
    html, tag = board().shared()
    response = Response(status=304) if request.if_none_match.contains_weak(tag) else Response(html)
    response.set_etag(tag)
    return response


@routes.get("/search")
@requires("read")
def search() -> str:
    found = list[Entry]()
    before = None
    fault = None
    try:
        amount = request.args.get("amount", "").strip()
        found, before = floor_queries.find(
            A_PAGE, **typed_in(floor_queries.SearchSchema, **({"amount": read_dollars(amount)} if amount else {}))
        )
    except Refusal as refusal:
        fault = refusal
    onward = {**request.args.to_dict(), "before": before} if before else None
    with service().database.read() as conn:
        story = in_words(found, queries.names(conn))
        reached = log.entries(conn, before - 1, 1)[0].at if before and len(found) < A_PAGE else None
        shown = {"kinds": sorted(EVENT_TYPES), "staff": staff.everyone(conn), "head": log.head(conn)}
        return page(conn, "floor/search", story=story, fault=fault, onward=onward, reached=reached, **shown)


@routes.get("/patterns")
@requires("read")
def patterns() -> str:
    with service().database.snapshot() as conn:
        try:
            first, last = floor_queries.days(conn, **typed_in(floor_queries.DaysSchema), span=7)
        except Refusal as refusal:
            return page(conn, "floor/patterns", found=None, refusal=refusal, first="", last="")
        shown = {"measures": patterns_report.MEASURES, "first": first, "last": last, "refusal": None}
        return page(conn, "floor/patterns", found=patterns_report.patterns(conn, first, last), **shown)


@routes.get("/incidents")
@requires("read")
def incidents() -> str:
    deck = typed_in(_WORDS).get("deck")
    with service().database.read() as conn:
        touched = defective_decks.touched(conn, deck) if deck else None
        return page(conn, "floor/incidents", touched=touched, tables=table_state.load_all(conn))


@routes.get("/sheets")
@requires("sign")
def sheets() -> str:
    first = position("first") or 1
    last = min(position("last") or first, first + 199)
    with service().database.read() as conn:
        tables = {n: table_state.load(conn, paper_rounds.sheet_table(conn, n)) for n in range(first, last + 1)}
        return page(conn, "floor/sheets", tables=tables)


@routes.get("/sheets/enter")
@requires("sign")
def enter_sheet() -> str:
    """Asks when the round was dealt, and then for what the game of that time needs."""
    sheet = position("sheet") or 0
    rules = None
    fault = None
    with service().database.read() as conn:
        table = paper_rounds.sheet_table(conn, sheet)
        try:
            if typed := request.args.get("played_at"):
                moment = room_settings(conn).at(load(_WHEN(), {"played_at": typed})["played_at"])
                rules, _ = paper_rounds.table_then(conn, table, moment, service().clock())
        except Refusal as refusal:
            fault = refusal.detail
        return page(conn, "floor/paper", sheet=sheet, table_id=table, rules=rules, fault=fault)
