"""What the pages and the API read: names, rounds and the tree."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import orjson
from sqlalchemy import Connection, Select, Table, bindparam, func, select

from dealerassist.common.refusal import Refusal
from dealerassist.service.auth.actors import STAFF, Actor
from dealerassist.service.patrons import PATRONS, own_label
from dealerassist.service.tablets import TABLETS
from dealerassist.store import log, partial_room, table_state
from dealerassist.store.prepared import PreparedForMany
from dealerassist.store.projections import ROUNDS
from dealerassist.table.any_table import AnyTable
from dealerassist.table.closing import RoundKind, round_name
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
    kind: RoundKind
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
    even: list[int]  # the seats that won as much as they lost, which is no push


_MAX_NAMES = 10_000
_SUMMARY = [column for column in ROUNDS.c if column.name not in ("fees", "state")]
_NO_END = 2**62
_RESTORED_FROM = func.coalesce(select(partial_room.MARK.c.first).scalar_subquery(), 0)
_NEWEST = (  # built only once, since a tablet asks between every two rounds
    select(*_SUMMARY)
    .filter_by(table_id=bindparam("table"))
    .where(ROUNDS.c.seq >= _RESTORED_FROM, ROUNDS.c.seq < bindparam("before"))
    .order_by(ROUNDS.c.seq.desc())
    .limit(bindparam("most"))
)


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
                wanted = list({id, *likely} - known.keys())
                found = dict(self._find.all(conn, wanted))
                known.update({each: found.get(each) for each in wanted})
            return known[id] or f"{self._otherwise} {id}"

        return name


_PATRON = _Named(PATRONS, "Guest")
_STAFF = _Named(STAFF, "Staff member")
_TABLET = _Named(TABLETS, "Tablet")


def names(conn: Connection, likely: Iterable[int] = ()) -> Names:
    """Looks each name up once, while the connection is open. The `likely` patrons are fetched in one query."""
    return Names(_PATRON.over(conn, likely), _STAFF.over(conn), _TABLET.over(conn), partial(own_label, conn))


def who_made(conn: Connection, seq: int, names: Names) -> str:
    return log.entry_at(conn, seq).who(names)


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
    """The closed rounds that a query of `ROUNDS` selects, without their bulky columns."""
    return [_summary(row) for row in conn.execute(query.with_only_columns(*_SUMMARY))]


def _summary(row: Any) -> RoundSummary:
    return RoundSummary(
        table=row.table_id,
        number=row.number,
        seq=row.seq,
        latest=row.latest,
        at=row.at,
        played_at=row.played_at,
        day=row.day,
        shift=row.shift,
        kind=row.kind,
        status=row.status,
        dealer=row.dealer_id,
        banker_seat=row.banker_seat,
        banker=row.banker_id,
        box=row.box,
        deck=row.deck,
        undos=row.undos,
        waivers=row.waivers,
        wagered=row.wagered,
        even=orjson.loads(row.even or b"[]"),
        bank_net=row.bank_net,
        collection=row.collection,
        seats=orjson.loads(row.seats),
    )


def rounds(conn: Connection, table_id: str, limit: int, before: int | None = None) -> list[RoundSummary]:
    """Closed rounds, newest first, from before an entry. During a restore, only those that have come."""
    asked = {"table": table_id, "most": limit, "before": _NO_END if before is None else before}
    return [_summary(row) for row in conn.execute(_NEWEST, asked)]


def last_dealt_first(found: list[RoundSummary]) -> list[RoundSummary]:
    """Paper sheets may have been entered in any order."""
    if not any(round.played_at for round in found):
        return found
    return sorted(found, key=lambda round: round.played_at or round.at, reverse=True)


def closed_round(conn: Connection, table_id: str, number: int) -> RoundSummary:
    if found := summaries(conn, select(ROUNDS).filter_by(table_id=table_id, number=number)):
        return found[0]
    if number < table_state.load(conn, table_id).number:
        partial_room.require_whole(conn)
    raise Refusal("not-found", f"Table {table_id} has no closed {round_name(number)}.")
