"""Rounds and entries."""

from collections.abc import Sequence
from typing import Any

import orjson
from flask_smorest import Blueprint
from marshmallow import Schema, fields, validate
from sqlalchemy import Connection

from dealerassist.audit.entry import Entry
from dealerassist.audit.entry_types import EVENT_TYPES
from dealerassist.common.fields import text
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.service import queries
from dealerassist.store import following, log, partial_room, table_state
from dealerassist.web.api.answer_schema import schema_of
from dealerassist.web.api.routing import PageSchema, page_of, page_schema, route
from dealerassist.web.api.schemas import EntrySchema, number, words
from dealerassist.web.auth import actor, service
from dealerassist.web.floor_queries import position

routes = Blueprint("log", __name__, description="What has happened.")


class HeadSchema(Schema):
    size = number()
    root = words("The RFC 6962 root, in hex.")


class RoundsQuerySchema(PageSchema):
    before = position("The `next` of the page before.", 2**53)


class EntriesQuerySchema(PageSchema):
    after = position("The `next` of the page before.", 2**53)


class LogQuerySchema(EntriesQuerySchema):
    cursor = fields.String(
        validate=validate.Regexp(following.CURSOR_PATTERN, error="Not a cursor that this route gave."),
        metadata={"description": "The `cursor` of the page before, in place of `after`."},
    )
    table = text(2000, "Only the entries of these tables, with commas between them.")
    type = text(2000, "Only the entries of these types, with commas between them.")


ENTRIES = page_schema(EntrySchema, fields.Integer())
FOLLOWED = ENTRIES.from_dict({"cursor": words("Where to go on from. The last page has one too.")}, name="FollowedPage")


def entries_page(conn: Connection, entries: Sequence[Entry], limit: int) -> dict[str, Any]:
    names = queries.names(conn)
    items = [
        orjson.loads(entry.line)
        | {
            "words": entry.event.words(names),
            "notes": {name: {"text": note.text, "salt": note.salt.hex()} for name, note in (entry.notes or {}).items()},
        }
        for entry in entries
    ]
    return page_of(items, limit, lambda entry: entry["seq"])


@route(
    routes,
    "GET /tables/<table>/rounds",
    "signed-in",
    page_schema(schema_of(queries.RoundSummary), fields.Integer()),
    query=RoundsQuerySchema(),
)
def list_rounds(table: str, limit: int, before: int | None = None) -> dict[str, Any]:
    """A table's closed rounds, newest first.

    A dealer sees only the table that they hold.
    """
    with service().database.read() as conn:
        is_restoring = partial_room.first(conn) > 0
        found = queries.rounds(conn, queries.table_for(conn, actor(), table).id, limit + 1, before)
    if is_restoring and len(found) <= limit:  # it would seem to be the last page
        raise partial_room.not_yet()
    return page_of(found, limit, lambda round: round.seq)


@route(routes, "GET /tables/<table>/rounds/<int:round>/entries", "read", ENTRIES, query=EntriesQuerySchema())
def list_round_entries(table: str, round: int, limit: int, after: int = -1) -> dict[str, Any]:
    """One round's entries, oldest first."""
    with service().database.read() as conn:
        filed = log.of_rounds(conn, queries.table_with_round(conn, table, round).id, [round])
        found = [entry for entry in filed if entry.seq > after][: limit + 1]
        return entries_page(conn, found, limit)


@route(routes, "GET /entries", "read", FOLLOWED, query=LogQuerySchema())
def list_entries(
    limit: int, after: int = -1, cursor: str | None = None, table: str = "", type: str = ""
) -> dict[str, Any]:
    """The log, oldest first.

    With a filter, a page may be short or empty, and still have a `next`.
    """
    if cursor and after >= 0:
        raise Refusal("bad-request", "Give either a cursor or `after`, and not both.")
    types = _listed(type, "type")
    if unknown := types - EVENT_TYPES.keys():
        raise Refusal("bad-request", f"There is no type of entry {quoted(min(unknown))}.")
    with service().database.read() as conn:
        tables = [table_state.load(conn, name).id for name in _listed(table, "table")]
        found = following.page(conn, following.seq_of(conn, cursor) if cursor else after, limit, tables, types)
        return entries_page(conn, found.entries, limit) | {"next": found.next, "cursor": found.cursor}


def _listed(typed: str, what: str) -> set[str]:
    names = set(typed.replace(",", " ").split())
    if typed and not names:
        raise Refusal("bad-request", f"{quoted(typed)} names no {what}. For every {what}, leave the filter out.")
    return names


@route(routes, "GET /head", "read", HeadSchema)
def get_head() -> dict[str, Any]:
    """The log's size and root."""
    with service().database.read() as conn:
        tree = log.head(conn)
    return {"size": tree.size, "root": tree.root().hex()}
