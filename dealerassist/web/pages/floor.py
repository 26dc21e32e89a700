"""The whole room: live, searched, and looked over for patterns."""

from flask import Blueprint, Response, request

from dealerassist.audit.entry import Entry
from dealerassist.audit.entry_types import EVENT_TYPES
from dealerassist.common.money import read_dollars
from dealerassist.common.refusal import Refusal
from dealerassist.reports import patterns as patterns_report
from dealerassist.reports.entry_wording import in_words
from dealerassist.service import queries, roster
from dealerassist.store import log
from dealerassist.web import floor_queries
from dealerassist.web.auth import requires, service
from dealerassist.web.pages.common import page, typed_in
from dealerassist.web.pages.floor_board import floor_page, live_part

routes = Blueprint("floor", __name__, url_prefix="/floor")
A_PAGE = 50


@routes.get("")
@requires("read")
def tables() -> Response:
    return floor_page()


@routes.get("/live")
@requires("read")
def live() -> Response:
    return live_part()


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
        reached = log.entry_at(conn, before).at if before and len(found) < A_PAGE else None
        shown = {"kinds": sorted(EVENT_TYPES), "staff": roster.everyone(conn), "head": log.head(conn)}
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
