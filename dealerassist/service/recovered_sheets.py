"""Putting lost sheets back on record. That goes by someone's word, so it can be done again until they are entered."""

from sqlalchemy import Connection, select

from dealerassist.common.refusal import Refusal
from dealerassist.room.round_events import SheetsRecovered
from dealerassist.store import log, search
from dealerassist.store.projections import ROUNDS, SHEETS
from dealerassist.table.closing import PAPER


def require_free(conn: Connection, table_id: str, first: int, last: int) -> None:
    """Any of these sheets that is on record already must have been only recovered, and not entered."""
    on_record = select(SHEETS).where(SHEETS.c.number.between(first, last)).order_by(SHEETS.c.number)
    known = conn.execute(on_record).all()
    if not known:
        return
    changes_nothing = len(known) == last - first + 1 and all(sheet.table_id == table_id for sheet in known)
    recovered = _ever_recovered(conn)
    for sheet in known:
        if changes_nothing or sheet.number not in recovered:
            raise Refusal("already-exists", f"Sheet {sheet.number} is on record already, for table {sheet.table_id}.")
        if conn.scalar(select(ROUNDS.c.seq).filter_by(table_id=sheet.table_id, number=PAPER + sheet.number)):
            why = f"Sheet {sheet.number} has been entered already, for table {sheet.table_id}."
            raise Refusal("already-exists", why)


def _ever_recovered(conn: Connection) -> set[int]:
    size = log.head(conn).size
    entries = search.find(conn, [[f"k{SheetsRecovered.type}"]], 0, size, limit=size)
    return {number for entry in entries for number in range(entry.data["first"], entry.data["last"] + 1)}
