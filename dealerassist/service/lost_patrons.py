"""Keeping the ids of the patrons whom a room has lost from being given to anyone else.

A guest's number is their id, and may be on a sheet. The room cannot know how many it lost, so it leaves a gap.
"""

from datetime import timedelta

from sqlalchemy import Connection, select

from dealerassist.common.refusal import Refusal
from dealerassist.service import sheets
from dealerassist.service.patrons import PATRONS
from dealerassist.service.restores import Restore
from dealerassist.store import id_counters

_GAP = 10_000
_MAX_GAP = 10_000_000


def skip_after_restore(conn: Connection, restore: Restore) -> None:
    """One more for each second of the backup's age, so that restoring the same backup again starts higher still."""
    seconds = max(0, (restore.restored_at - restore.backed_up_at) // timedelta(seconds=1))
    id_counters.skip_ids(conn, PATRONS.name, min(_GAP + seconds, _MAX_GAP))


def skip_after_failover(conn: Connection) -> None:
    id_counters.skip_ids(conn, PATRONS.name, _GAP)


def require_not_lost(conn: Connection, number: int) -> None:
    """For a guest or a patron whom a sheet names by their id."""
    if conn.scalar(select(PATRONS.c.id).filter_by(id=number)) is None and sheets.has_lost_records(conn):
        raise Refusal(
            "not-found",
            f"Nobody on record has the number {number}. If they came in the time that was lost, type new. "
            "For a card, type card and its number.",
        )
