"""What the pages and the API read: names, rounds and the tree."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import orjson
from sqlalchemy import Connection, Select, Table, select

from dealerassist.common.refusal import Refusal
from dealerassist.service.auth.actors import STAFF, Actor
from dealerassist.service.patrons import PATRONS
from dealerassist.service.tablets import TABLETS
from dealerassist.store import log, table_state
from dealerassist.store.prepared import PreparedForMany
from dealerassist.store.projections import ROUNDS
from dealerassist.table.any_table import AnyTable
from dealerassist.table.closing import round_name
from dealerassist.table.dispatch import require_to_hold
from dealerassist.table.event import Names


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


_MAX_NAMES = 10_000


class _Named:
    def __init__(self, rows: Table, otherwise: str) -> None:
        self._find = PreparedForMany(lambda ids: select(rows.c.id, rows.c.name).where(rows.c.id.in_(ids)))
        self._otherwise = otherwise

    def over(self, conn: Connection, likely: Iterable[int] = ()) -> Callable[[int], str]:
        known: dict[int, str | None] = {}

        def name(id: int) -> str:
            if id not in known:
                if len(known) > _MAX_NAMES:
                    known.clear()
                wanted = dict.fromkeys({id, *likely} - known.keys())
                known.update(wanted | dict(self._find.all(conn, [*wanted])))
            return known[id] or f"{self._otherwise} {id}"

        return name


_PATRON, _STAFF, _TABLET = _Named(PATRONS, "Guest"), _Named(STAFF, "Staff member"), _Named(TABLETS, "Tablet")


def names(conn: Connection, likely: Iterable[int] = ()) -> Names:
    """Looks each name up once, for as long as the connection is open; those of the `likely` patrons, together."""
    return Names(_PATRON.over(conn, likely), _STAFF.over(conn), _TABLET.over(conn))


def who_made(conn: Connection, seq: int, names: Names) -> str:
    return log.entries(conn, seq - 1, 1)[0].who(names)


def table_for(conn: Connection, actor: Actor, table_id: str) -> AnyTable:
    """A dealer sees only the table that they hold."""
    table = table_state.load(conn, table_id)
    if not actor.may("read"):
        require_to_hold(table, actor.dealer)
    return table


def table_with_round(conn: Connection, table_id: str, round: int) -> AnyTable:
    table = table_state.load(conn, table_id)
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
