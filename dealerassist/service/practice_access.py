"""Who may practise. Practice shuffles and advises, which no device at a live table may (Penal Code 337v)."""

from sqlalchemy import Connection, or_, select

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.store import table_state
from dealerassist.store.projections import TABLETS
from dealerassist.store.table_state import TABLES


def require_away_from_the_tables(conn: Connection, staff_id: int, *tablets: int | None) -> None:
    """`tablets` are the one that they signed in on, and the one that the request came from."""
    holds = [TABLES.c.dealer_id == staff_id, *(TABLES.c.tablet_id == each for each in tablets if each)]
    held = conn.execute(select(TABLES.c.id, TABLES.c.dealer_id).where(or_(*holds)).order_by(TABLES.c.id)).first()
    if held is None:
        _require_no_round_in_play(conn, [each for each in tablets if each])
        return
    if held.dealer_id == staff_id:
        why = say(
            "You hold table {table}, so practice is closed. Between rounds, tap More, then Leave the table.",
            table=held.id,
        )
    else:
        why = say("This tablet holds table {table}. Practise on another one.", table=held.id)
    raise Refusal("at-a-table", why)


def _require_no_round_in_play(conn: Connection, tablets: list[int]) -> None:
    """A tablet stays at its table when the dealer leaves."""
    stands_at = select(TABLETS.c.table_id).where(TABLETS.c.id.in_(tablets))
    for table in table_state.load_all(conn, TABLES.c.id.in_(stands_at)):
        if table.dealing:
            why = say("A round is in play at this tablet's table, {table}. Practise on another one.", table=table.id)
            raise Refusal("at-a-table", why)
