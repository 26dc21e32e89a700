"""Reading the log: tables, their rounds, and each round's entries in plain words."""

from typing import Any

from flask import Blueprint, render_template, request
from sqlalchemy import Connection

from dealerassist.reports.story import tell
from dealerassist.service import facts, reading, rooms
from dealerassist.store import log
from dealerassist.store import tables as store
from dealerassist.table.prompt import prompt
from dealerassist.web.access import needs, service

routes = Blueprint("floor", __name__, url_prefix="/floor")
A_PAGE = 50
ENTRIES_A_PAGE = 500


def _page(conn: Connection, template: str, **context: Any) -> str:
    room = rooms.settings(conn)
    return render_template(f"floor/{template}.html", room=room, names=reading.names(conn), **context)


def _position(name: str) -> int | None:
    given = request.args.get(name, type=int)
    return given if given is not None and 0 <= given < 2**31 else None


@routes.get("")
@needs("read")
def tables() -> str:
    with service().database.read() as conn:
        context = facts.context(service(), conn, None)
        return _page(conn, "tables", tables=[(table, prompt(table, context)) for table in store.load_all(conn)])


@routes.get("/tables/<table>")
@needs("read")
def rounds(table: str) -> str:
    with service().database.read() as conn:
        found = store.load(conn, table)
        closed = reading.rounds(conn, found.id, A_PAGE, _position("before"))
        return _page(
            conn, "rounds", table=found, rounds=closed, prompt=prompt(found, facts.context(service(), conn, None))
        )


@routes.get("/tables/<table>/rounds/<int:number>")
@needs("read")
def round(table: str, number: int) -> str:
    with service().database.read() as conn:
        found = reading.table_with_round(conn, table, number)
        entries = log.entries(conn, _position("after") or -1, ENTRIES_A_PAGE, found.id, number)
        story, more = tell(entries, reading.names(conn)), len(entries) == ENTRIES_A_PAGE
        return _page(conn, "round", table=found, number=number, story=story, more=more)


@routes.get("/log")
@needs("read")
def entries() -> str:
    with service().database.read() as conn:
        story = tell(log.latest(conn, A_PAGE, _position("before")), reading.names(conn))
        return _page(conn, "log", story=story, head=log.head(conn))
