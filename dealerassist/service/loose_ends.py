"""What a table, or the room, has waiting for a supervisor besides a dealer's call."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, func, select

from dealerassist.store.prepared import Prepared, PreparedForMany
from dealerassist.store.projections import DEFECTIVE_DECKS, DIFFERENCES
from dealerassist.table.any_table import AnyTable
from dealerassist.table.commands import Context
from dealerassist.table.seat_alerts import SeatAlerts, seat_alerts

ROUNDS_LISTED = 20
_IS_DEFECTIVE = Prepared(select(DEFECTIVE_DECKS.c.deck).filter_by(deck=bindparam("deck")))
_DEFECTIVE_AMONG = PreparedForMany(
    lambda decks: select(DEFECTIVE_DECKS.c.deck).where(DEFECTIVE_DECKS.c.deck.in_(decks))
)


@dataclass(frozen=True, slots=True)
class UnsettledRound:
    table: str
    number: int
    differences: int


@dataclass(frozen=True, slots=True)
class LooseEnds:
    seats: SeatAlerts
    has_defective_deck: bool
    unsettled: list[UnsettledRound]


def of_table(conn: Connection, table: AnyTable, context: Context) -> LooseEnds:
    return LooseEnds(
        seat_alerts(table.seats, context.facts),
        has_defective_deck=has_defective_deck(conn, table),
        unsettled=unsettled_rounds(conn, table.id),
    )


def has_defective_deck(conn: Connection, table: AnyTable) -> bool:
    """The tablet asks at every tap."""
    return bool(table.box and table.deck and is_defective(conn, table.deck))


def defective_among(conn: Connection, decks: Collection[str]) -> set[str]:
    return {deck for (deck,) in _DEFECTIVE_AMONG.all(conn, list(decks))} if decks else set()


def is_defective(conn: Connection, deck: str) -> bool:
    return bool(_IS_DEFECTIVE.first(conn, {"deck": deck}))


def unsettled_rounds(conn: Connection, table_id: str | None = None) -> list[UnsettledRound]:
    """Those with a difference that is still open. The one that was corrected last comes first."""
    round = DIFFERENCES.c["table_id", "number"]
    query = select(*round, func.count().label("differences")).filter_by(resolution="open").group_by(*round)
    if table_id:
        query = query.filter_by(table_id=table_id)
    rows = conn.execute(query.order_by(func.max(DIFFERENCES.c.seq).desc()).limit(ROUNDS_LISTED))
    return [UnsettledRound(row.table_id, row.number, row.differences) for row in rows]
