"""What the pages and the API read: names, rounds and the tree."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import orjson
from sqlalchemy import Connection, Select, bindparam, select

from dealerassist.rules.refusal import Refusal
from dealerassist.service.core import STAFF, Actor
from dealerassist.service.patrons import PATRONS
from dealerassist.service.tablets import TABLETS
from dealerassist.store import tables
from dealerassist.store.prepared import Prepared
from dealerassist.store.projections import ROUNDS
from dealerassist.table.any_table import AnyTable
from dealerassist.table.closing import round_name
from dealerassist.table.event import Names
from dealerassist.table.handling import need_to_hold


@dataclass(frozen=True, slots=True)
class RoundSummary:
    table: str
    number: int
    seq: int
    latest: int
    at: str
    played_at: str | None
    day: str
    shift: str
    status: str
    dealer: int | None
    banker_seat: int | None
    banker: int | None
    box: int | None
    deck: str | None
    undos: int
    waivers: int
    wagered: int
    bank_net: int
    collection: int
    seats: dict[str, int | None]


_PATRON, _STAFF, _TABLET = (
    Prepared(select(rows.c.name).where(rows.c.id == bindparam("id"))) for rows in (PATRONS, STAFF, TABLETS)
)


def names(conn: Connection) -> Names:
    """Looks each name up once, for as long as the connection is open."""

    def look_up(name: Prepared, otherwise: str) -> Callable[[int], str]:
        return lru_cache(10_000)(lambda id: (name.first(conn, {"id": id}) or [None])[0] or f"{otherwise} {id}")

    return Names(look_up(_PATRON, "Guest"), look_up(_STAFF, "Staff member"), look_up(_TABLET, "Tablet"))


def table_for(conn: Connection, actor: Actor, table_id: str) -> AnyTable:
    """A dealer sees only the table that they hold."""
    table = tables.load(conn, table_id)
    if not actor.may("read"):
        need_to_hold(table, actor.dealer)
    return table


def table_with_round(conn: Connection, table_id: str, round: int) -> AnyTable:
    table = tables.load(conn, table_id)
    if round > table.number:
        closed_round(conn, table.id, round)
    return table


def summaries(conn: Connection, query: Select[Any]) -> list[RoundSummary]:
    rows = conn.execute(query.with_only_columns(*ROUNDS.c[:-2]))
    return [RoundSummary(*(*row[:-1], orjson.loads(row.seats))) for row in rows]


def rounds(conn: Connection, table_id: str, limit: int, before: int | None = None) -> list[RoundSummary]:
    """Closed rounds, newest first, from before an entry."""
    query = select(ROUNDS).filter_by(table_id=table_id).order_by(ROUNDS.c.seq.desc()).limit(limit)
    return summaries(conn, query if before is None else query.where(ROUNDS.c.seq < before))


def closed_round(conn: Connection, table_id: str, number: int) -> RoundSummary:
    if found := summaries(conn, select(ROUNDS).filter_by(table_id=table_id, number=number)):
        return found[0]
    raise Refusal("not-found", f"Table {table_id} has no closed {round_name(number)}.")
