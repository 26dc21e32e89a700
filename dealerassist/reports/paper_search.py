"""Finding paper rounds by the time that they were dealt, which is earlier than their place in the log."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection

from dealerassist.audit.entry import Entry, stamp
from dealerassist.service import sheets
from dealerassist.store import log, search
from dealerassist.store.projections import ROUNDS


def entered_afterwards(
    conn: Connection,
    wanted: Sequence[Sequence[str]],
    since: datetime | None,
    until: datetime,
    seqs: range,
    limit: int,
) -> list[Entry]:
    """Those among these entries that were dealt between the two times, and have a term of each group. Newest first."""
    query = sheets.ENTERED.where(
        ROUNDS.c.played_at < stamp(until), ROUNDS.c.seq >= seqs.start, ROUNDS.c.seq < seqs.stop
    )
    if since:
        query = query.where(ROUNDS.c.played_at >= stamp(since))
    found: list[Entry] = []
    for seq in conn.scalars(query.with_only_columns(ROUNDS.c.seq).order_by(ROUNDS.c.seq.desc())).all():
        entry = log.entry_at(conn, seq)
        if search.has_terms(entry, wanted):
            found.append(entry)
        if len(found) == limit:
            break
    return found
