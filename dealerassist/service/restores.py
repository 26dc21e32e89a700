"""The stretches of time of which the log knows nothing, because the room was restored from a backup."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, select

from dealerassist.audit.entry import stamp
from dealerassist.room.proof_events import OriginStarted
from dealerassist.store import entry_times, log
from dealerassist.store.projections import ORIGINS, ROUNDS
from dealerassist.table.closing import PAPER

# A table stays on paper for a while after a restore, until it has been opened again and its players seated.
_TIME_TO_CATCH_UP = timedelta(hours=24)


@dataclass(frozen=True, slots=True)
class Restore:
    seq: int  # of its entry
    backed_up_at: datetime
    restored_at: datetime


def every_restore(conn: Connection) -> list[Restore]:
    """Oldest first."""
    found = []
    for seq in conn.scalars(select(ORIGINS.c.seq).filter_by(why="restored").order_by(ORIGINS.c.seq)).all():
        entry = log.entry_at(conn, seq)
        event = entry.event
        assert isinstance(event, OriginStarted)
        size_of_backup = event.earlier.size if event.earlier else seq
        found.append(Restore(seq, entry_times.of_entry(conn, size_of_backup - 1), entry.time))
    return found


def that_lost(conn: Connection, table_id: str, moment: datetime) -> Restore | None:
    """The restore, if any, because of which the log may be wrong about this table at that time."""
    for restore in reversed(every_restore(conn)):
        is_near = restore.backed_up_at < moment <= restore.restored_at + _TIME_TO_CATCH_UP
        if is_near and not _has_dealt_again(conn, table_id, restore, moment):
            return restore
    return None


def _has_dealt_again(conn: Connection, table_id: str, restore: Restore, moment: datetime) -> bool:
    """A misdeal does not count, since that is how a round that was open at the backup is cleared away."""
    since = select(ROUNDS.c.seq).filter_by(table_id=table_id).where(ROUNDS.c.seq > restore.seq)
    dealt = since.where(ROUNDS.c.number < PAPER, ROUNDS.c.status != "misdeal", ROUNDS.c.at <= stamp(moment))
    return conn.scalar(dealt.limit(1)) is not None
