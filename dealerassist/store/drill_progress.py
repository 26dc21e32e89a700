"""Each learner's record in each drill, as JSON. One row is written over, so practising does not add rows."""

from typing import Any

import orjson
from sqlalchemy import Connection, select

from dealerassist.store import copying
from dealerassist.store.models import DrillProgress, core

PROGRESS = core(DrillProgress)


def of_a_game(conn: Connection, staff: int, game: str) -> dict[str, Any]:
    """By drill."""
    rows = conn.execute(select(PROGRESS.c.drill, PROGRESS.c.record).filter_by(staff_id=staff, game=game))
    return {drill: orjson.loads(record) for drill, record in rows}


def save(conn: Connection, staff: int, game: str, drill: str, answered: int, record: Any) -> None:
    """The record after one more answer. Nothing changes if another request has saved that answer already."""
    key = {"staff_id": staff, "game": game, "drill": drill}
    values = {"answered": answered, "record": orjson.dumps(record).decode()}
    if answered == 1:
        copying.add_if_new(conn, PROGRESS, [key | values])
    else:
        conn.execute(PROGRESS.update().filter_by(**key, answered=answered - 1).values(values))
