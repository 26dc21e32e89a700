"""What the floor reads: the live room, search, replay and patterns."""

from typing import Annotated, Any, TypedDict

from flask import Response
from flask_smorest import Blueprint
from marshmallow import Schema
from sqlalchemy import select

from dealerassist.common.fields import load, text
from dealerassist.common.json_forms import write_json
from dealerassist.common.messages import ENGLISH
from dealerassist.reports import patterns
from dealerassist.reports.table_status import TableStatus
from dealerassist.room.approved_limits import Spread
from dealerassist.room.sections import Section
from dealerassist.rules.fees import ScheduleLabel
from dealerassist.service import (
    corrections,
    defective_decks,
    difference_resolutions,
    queries,
    round_books,
    sections,
    table_limits,
)
from dealerassist.store import section_rows, table_state, trays
from dealerassist.store.projections import DIFFERENCES
from dealerassist.table.commands import Context
from dealerassist.table.parties import party_with_id
from dealerassist.table.tray import Tray
from dealerassist.web import floor_queries
from dealerassist.web.actions.correction_changes import ChangesSchema
from dealerassist.web.actions.rounds import difference_answer
from dealerassist.web.api import table_view
from dealerassist.web.api.answer_schema import schema_of
from dealerassist.web.api.fee_answers import FeeFields, fees_view
from dealerassist.web.api.log import ENTRIES, RoundsQuerySchema, entries_page
from dealerassist.web.api.routing import PageSchema, body, list_schema, route
from dealerassist.web.api.table_answers import RulingJson, TableAnswer
from dealerassist.web.auth import actor, service
from dealerassist.web.etags import etag, with_etag

routes = Blueprint("the floor", __name__, description="The room as a supervisor sees it.")
_ROUND = "/tables/<table>/rounds/<int:round>"


class SearchQuerySchema(floor_queries.SearchSchema, PageSchema):
    pass


class RoundDetailAnswer(TypedDict):
    round: queries.RoundSummary
    differences: Annotated[
        list[dict[str, Any]], "Those that no later correction has replaced, with how each was settled, and its `etag`."
    ]
    etag: Annotated[str, "The version of what has moved, for the `If-Match` of a correction or a void."]
    original: Annotated[dict[str, Any], "Its wagers, banks, collection, request and ruling, as it was played."]
    current: Annotated[dict[str, Any], "The same, as last corrected."]


class FrameAnswer(TypedDict):
    entries: Annotated[list[int], "Those of this step."]
    table: TableAnswer


class WhatIfAnswer(TypedDict):
    ruling: RulingJson | None
    differences: Annotated[list[dict[str, Any]], "Who would be `short`, or over if that is negative."]
    etag: Annotated[str, "The version of what has moved, for the `If-Match` of the correction."]


class ExpectedTrayAnswer(TypedDict):
    should_hold: Annotated[
        int | None, "Null before the first count, or if the house has banked with no payouts entered."
    ]
    since_last_count: Tray | None


class LimitsChoiceAnswer(FeeFields):
    fee_schedule: ScheduleLabel
    limits: Spread
    current: Annotated[bool, "The table has these, or will from its next round."]


class FloorQuerySchema(Schema):
    section = floor_queries.position("Only the tables of the section with this id.")


class DeckQuerySchema(RoundsQuerySchema):
    deck = text(40, required=True)


@route(routes, "GET /floor", "read", list_schema(schema_of(TableStatus)), query=FloorQuerySchema())
def live_floor(section: int | None = None) -> dict[str, Any]:
    """Every table at a glance, with what needs attention first."""
    with service().database.read() as conn:
        if section is not None:
            section_rows.find(conn, section)
        return {"items": [each for each in floor_queries.table_statuses(conn) if section in (None, each.section)]}


@route(routes, "GET /sections", "read", list_schema(schema_of(Section)), etag=True)
def list_sections() -> Response:
    """The sections, and the tables of each."""
    with service().database.snapshot() as conn:
        return with_etag({"items": section_rows.current(conn)}, sections.editable(conn))


@route(routes, "GET /tables/<table>/limits", "read", list_schema(schema_of(LimitsChoiceAnswer)), etag=True)
def list_limits(table: str) -> Response:
    """The limits and fees that a supervisor may give this table."""
    with service().database.snapshot() as conn:
        found = table_state.load(conn, table)
        offered = table_limits.choices(conn, found)
    items = [
        LimitsChoiceAnswer(
            fee_schedule=each.schedule.label,
            limits=each.spread,
            current=each.is_current,
            **fees_view(each.schedule.fees),
        )
        for each in offered
    ]
    return with_etag({"items": items}, table_limits.editable(found, offered))


@route(routes, "GET /search", "read", ENTRIES, query=SearchQuerySchema())
def search(limit: int, **query: Any) -> dict[str, Any]:
    """Find entries, newest first. Every filter that is given must hold.

    In a long log a page may be short or empty, and still have a `next`.
    """
    found, before = floor_queries.find(limit, **query)
    with service().database.read() as conn:
        return entries_page(conn, found, limit) | {"next": before}


@route(routes, f"GET {_ROUND}", "signed-in", schema_of(RoundDetailAnswer))
def get_round(table: str, round: int) -> RoundDetailAnswer:
    """A closed round, as it was played and as it stands. A dealer sees only the table that they hold."""
    with service().database.read() as conn:
        state = queries.table_for(conn, actor(), table)
        found = queries.closed_round(conn, state.id, round)
        books = corrections.books_of(conn, state, found)
        stored = conn.execute(select(DIFFERENCES).filter_by(table_id=found.table, number=round))
        rows = sorted(stored, key=lambda row: (row.seq, str(party_with_id(row.party))))
        differences = [
            {
                "correction": row.seq,
                "party": row.party,
                "who": str(party_with_id(row.party)),
                "short": row.short,
                "resolution": row.resolution,
                "etag": etag(difference_resolutions.editable_difference(party_with_id(row.party), row.resolution)),
            }
            for row in rows
        ]
        return RoundDetailAnswer(
            round=found,
            differences=differences,
            etag=etag(round_books.editable(books)),
            original=write_json(books.played, ENGLISH),
            current=write_json(corrections.figures_at(conn, found.latest), ENGLISH),
        )


@route(routes, f"GET {_ROUND}/replay", "read", list_schema(schema_of(FrameAnswer)))
def replay_round(table: str, round: int) -> dict[str, Any]:
    """The table after each step of a round."""
    with service().database.read() as conn:
        frames = corrections.frames(conn, queries.table_with_round(conn, table, round).id, round)
        names = queries.names(conn)
        items = [
            FrameAnswer(
                entries=[entry.seq for entry in frame.entries],
                table=table_view.view(frame.table, Context(None, frame.entries[0].time), names),
            )
            for frame in frames
        ]
    return {"items": items}


@route(routes, f"POST {_ROUND}/what-if", "signed-in", schema_of(WhatIfAnswer), takes=ChangesSchema())
def what_if(table: str, round: int) -> WhatIfAnswer:
    """Rule on a changed copy of a closed round, and store nothing."""
    changes = load(ChangesSchema(), body())
    with service().database.read() as conn:
        state = queries.table_for(conn, actor(), table)
        found = queries.closed_round(conn, state.id, round)
        books = corrections.books_of(conn, state, found)
        after = corrections.what_if(conn, found, books, changes)
    ruling = write_json(after.ruling, ENGLISH) if after.ruling else None
    return WhatIfAnswer(
        ruling=ruling,
        differences=[*map(difference_answer, books.differences(after))],
        etag=etag(round_books.editable(books)),
    )


@route(routes, "GET /decks", "read", schema_of(defective_decks.Touched), query=DeckQuerySchema())
def deck_history(deck: str, limit: int, before: int | None = None) -> defective_decks.Touched:
    """The rounds that a deck or tile set has touched, a page at a time, with the patrons of that page."""
    with service().database.read() as conn:
        return defective_decks.touched(conn, deck, limit, before)


@route(routes, "GET /patterns", "read", schema_of(patterns.Patterns), query=floor_queries.DaysSchema())
def get_patterns(**days: Any) -> patterns.Patterns:
    """Patterns worth a look, by default over the last seven gaming days."""
    with service().database.snapshot() as conn:
        return patterns.patterns(conn, *floor_queries.days(conn, **days, span=7))


@route(routes, "GET /tables/<table>/tray", "signed-in", schema_of(ExpectedTrayAnswer))
def get_tray(table: str) -> ExpectedTrayAnswer:
    """What the next count of the table's tray will be held against. A dealer sees only their own table's."""
    with service().database.read() as conn:
        tray = trays.of_table(conn, queries.table_for(conn, actor(), table).id)
    return ExpectedTrayAnswer(should_hold=tray.should_hold if tray else None, since_last_count=tray)
