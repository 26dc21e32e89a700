"""Who may practise. Practice shuffles and advises, which no device at a live table may (Penal Code 337v)."""

from sqlalchemy import Connection, or_, select

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.service.auth.actors import Actor
from dealerassist.store.table_state import TABLES


def require_away_from_the_tables(conn: Connection, actor: Actor, tablet: int | None) -> None:
    """`tablet` is the one that the request came from, if it is enrolled."""
    holds = [TABLES.c.dealer_id == actor.id, *(TABLES.c.tablet_id == each for each in {actor.tablet, tablet} if each)]
    held = conn.execute(select(TABLES.c.id, TABLES.c.dealer_id).where(or_(*holds)).order_by(TABLES.c.id)).first()
    if held is None:
        return
    if held.dealer_id == actor.id:
        why = say("You hold table {table}. Practice is closed to you until you leave it.", table=held.id)
    else:
        why = say("This tablet holds table {table}. Practise on another one.", table=held.id)
    raise Refusal("at-a-table", why)
