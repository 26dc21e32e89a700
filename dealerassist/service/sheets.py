"""The numbers of the paper sheets: whose each is, whether it has been entered, and which comes next."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, func, select

from dealerassist.audit.entry import stamp
from dealerassist.common.refusal import Refusal
from dealerassist.room.round_events import SheetsPrinted
from dealerassist.service import queries, recovered_sheets, restores
from dealerassist.store import log, search
from dealerassist.store.projections import ALARMS, ROUNDS, SHEETS
from dealerassist.store.table_state import TABLES
from dealerassist.table.closing import MAX_SHEET, PAPER

MAX_AT_ONCE = 200
# A room that has lost records cannot know which numbers it issued in that time, so it leaves a gap. The gap grows
# with the backup's age, so that restoring the same backup again, later, starts higher still.
_GAP = 10_000
_GAP_AN_HOUR = 1_000
_MAX_GAP = 1_000_000


@dataclass(frozen=True, slots=True)
class Sheet:
    number: int
    table: str
    round: queries.RoundSummary | None  # none until it is entered


def find(conn: Connection, number: int) -> Sheet | None:
    table = conn.scalar(select(SHEETS.c.table_id).filter_by(number=number))
    if table is None:
        return None
    entered = queries.summaries(conn, select(ROUNDS).filter_by(table_id=table, number=PAPER + number))
    return Sheet(number, table, entered[0] if entered else None)


def get(conn: Connection, number: int) -> Sheet:
    if sheet := find(conn, number):
        return sheet
    if may_be_lost(conn, number):
        why = f"Sheet {number} is not on record. If it was printed in the time that was lost, put it back on record."
        raise Refusal("not-found", why, field="sheet")
    raise Refusal("not-found", f"No sheet {number} has been issued.", field="sheet")


def next_number(conn: Connection) -> int:
    highest: int = conn.scalar(select(func.max(SHEETS.c.number))) or 0
    if not has_lost_records(conn):
        return highest + 1
    issues = search.find(conn, [[f"k{SheetsPrinted.type}"]], 0, log.head(conn).size, 1)
    issued_at, last_issued = (issues[0].seq, issues[0].data["last"]) if issues else (0, 0)
    gaps = [_gap_after(each) for each in restores.every_restore(conn) if each.seq > issued_at]
    if (_last_loss_alarm(conn) or 0) > issued_at:
        gaps.append(_GAP)
    if not gaps:
        return highest + 1
    thousands = -(-(last_issued + sum(gaps)) // 1000)  # rounded up, for a number that is easy to read
    return max(highest, thousands * 1000) + 1


def _gap_after(restore: restores.Restore) -> int:
    hours = max(0, (restore.restored_at - restore.backed_up_at) // timedelta(hours=1))
    return min(_GAP + hours * _GAP_AN_HOUR, _MAX_GAP)


def _last_loss_alarm(conn: Connection) -> int | None:
    """As after a failover to a standby that lagged."""
    seq: int | None = conn.scalar(select(func.max(ALARMS.c.seq)).filter_by(kind="loss"))
    return seq


def has_lost_records(conn: Connection) -> bool:
    return bool(restores.every_restore(conn)) or _last_loss_alarm(conn) is not None


def may_be_lost(conn: Connection, number: int) -> bool:
    """Of a number that is not on record: whether it lies in a gap that was left for lost sheets."""
    return 1 <= number < next_number(conn)


def to_issue(conn: Connection, count: int) -> range:
    first = next_number(conn)
    if first + count - 1 > MAX_SHEET:
        raise Refusal("too-large", f"Sheets are numbered only up to {MAX_SHEET:,}.", field="count")
    return range(first, first + count)


def require_lost(conn: Connection, table_id: str, first: int, last: int) -> None:
    if not first <= last < first + MAX_AT_ONCE:
        why = f"The last sheet is the first or a later one, with at most {MAX_AT_ONCE} in all."
        raise Refusal("bad-request", why, field="last")
    recovered_sheets.require_free(conn, table_id, first, last)
    if not may_be_lost(conn, last):
        raise Refusal("not-found", f"Sheet {last} cannot have been issued in any time that was lost.", field="last")


def unused(conn: Connection, table_id: str) -> list[tuple[int, int]]:
    """The first and last of each run of the table's sheets that have not been entered."""
    entered = set(conn.scalars(select(ROUNDS.c.number).filter_by(table_id=table_id).where(ROUNDS.c.number > PAPER)))
    runs: list[tuple[int, int]] = []
    for number in conn.scalars(select(SHEETS.c.number).filter_by(table_id=table_id).order_by(SHEETS.c.number)):
        if PAPER + number in entered:
            continue
        if runs and runs[-1][1] == number - 1 and number - runs[-1][0] < MAX_AT_ONCE:
            runs[-1] = (runs[-1][0], number)
        else:
            runs.append((number, number))
    return runs


# Naming every table lets the database go by its primary key, straight to the rounds that were on paper.
ENTERED = select(ROUNDS).where(ROUNDS.c.table_id.in_(select(TABLES.c.id)), ROUNDS.c.number > PAPER)


def dealt_after(conn: Connection, table_id: str, moment: datetime) -> list[int]:
    """The first few of a table's entered sheets that were dealt later."""
    later = ENTERED.filter_by(table_id=table_id).where(ROUNDS.c.played_at > stamp(moment))
    return [row.number - PAPER for row in conn.execute(later.order_by(ROUNDS.c.played_at).limit(5))]


def latest_entered(conn: Connection, limit: int, table_id: str | None = None) -> list[queries.RoundSummary]:
    """The one that was dealt last comes first."""
    query = ENTERED.filter_by(table_id=table_id) if table_id else ENTERED
    return queries.summaries(conn, query.order_by(ROUNDS.c.played_at.desc(), ROUNDS.c.number.desc()).limit(limit))
