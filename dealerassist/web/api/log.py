"""Rounds and entries."""

from collections.abc import Sequence
from typing import Any

import orjson
from flask_smorest import Blueprint
from marshmallow import Schema, fields
from sqlalchemy import Connection

from dealerassist.audit.entry import Entry
from dealerassist.service import queries
from dealerassist.store import log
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


ENTRIES = page_schema(EntrySchema, fields.Integer())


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
        found = queries.rounds(conn, queries.table_for(conn, actor(), table).id, limit + 1, before)
    return page_of(found, limit, lambda round: round.seq)


@route(routes, "GET /tables/<table>/rounds/<int:round>/entries", "read", ENTRIES, query=EntriesQuerySchema())
def list_round_entries(table: str, round: int, limit: int, after: int = -1) -> dict[str, Any]:
    """One round's entries, oldest first."""
    with service().database.read() as conn:
        found = log.entries(conn, after, limit + 1, queries.table_with_round(conn, table, round).id, round)
        return entries_page(conn, found, limit)


@route(routes, "GET /entries", "read", ENTRIES, query=EntriesQuerySchema())
def list_entries(limit: int, after: int = -1) -> dict[str, Any]:
    """The whole log, oldest first."""
    with service().database.read() as conn:
        return entries_page(conn, log.entries(conn, after, limit + 1), limit)


@route(routes, "GET /head", "read", HeadSchema)
def get_head() -> dict[str, Any]:
    """The log's size and root."""
    with service().database.read() as conn:
        tree = log.head(conn)
    return {"size": tree.size, "root": tree.root().hex()}
