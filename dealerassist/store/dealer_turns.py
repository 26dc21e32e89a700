"""Since when each table's dealer has held it, derived from the log."""

from sqlalchemy import Connection, select

from dealerassist.audit.entry import Entry
from dealerassist.store.models import DealerTurn, core
from dealerassist.table.event import Event
from dealerassist.table.events import DealerArrived, DealerLeft
from dealerassist.table.floor_events import TableOpened

TURNS = core(DealerTurn)


def project(conn: Connection, entry: Entry, event: Event) -> None:
    """A dealer who only changes tablets goes on with their turn. Time at a closed table does not count."""
    match event:
        case DealerArrived(staff) if staff != conn.scalar(select(TURNS.c.staff_id).filter_by(table_id=entry.table)):
            conn.execute(TURNS.delete().filter_by(table_id=entry.table))
            conn.execute(TURNS.insert().values(table_id=entry.table, staff_id=staff, since=entry.at))
        case DealerLeft():
            conn.execute(TURNS.delete().filter_by(table_id=entry.table))
        case TableOpened():
            conn.execute(TURNS.update().filter_by(table_id=entry.table).values(since=entry.at))
