"""Finding entries, newest first."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from dealerassist.audit.entry import Entry
from dealerassist.audit.entry_types import EVENT_TYPES
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.reports.paper_search import entered_afterwards
from dealerassist.room import naming
from dealerassist.service import patrons, staff
from dealerassist.store import entry_times, log, partial_room, search
from dealerassist.store.database import Database

MAX_UNINDEXED = 2000


@dataclass(frozen=True, slots=True)
class Query:
    table: str | None = None
    dealer: str | None = None  # a badge number
    patron: int | None = None
    card: str | None = None
    round: int | None = None
    amount: int | None = None
    kind: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    before: int | None = None


def find(database: Database, query: Query, limit: int) -> tuple[list[Entry], int | None]:
    """A page, and the `before` of the next if there may be one. A search that looks far may give a short page."""
    search.catch_up(database, leave=MAX_UNINDEXED)
    with database.snapshot() as conn:
        partial_room.require_whole(conn)
        start = entry_times.first_at(conn, query.since) if query.since else 0
        stop = entry_times.first_at(conn, query.until) if query.until else log.head(conn).size
        stop = stop if query.before is None else min(stop, query.before)
        found, onward = search.find_some(conn, _terms(conn, query), start, stop, limit + 1)
        if query.until:
            later = range(stop, log.head(conn).size if query.before is None else query.before)
            found = entered_afterwards(conn, _terms(conn, query), query.since, query.until, later, limit + 1) + found
    return found[:limit], found[limit - 1].seq if found[limit:] else onward


def patron_of(conn: Connection, patron: int | None, card: str | None) -> int | None:
    """A guest has no card, so "Guest 183" will do in a card's place."""
    if card and (guest := naming.guest_number(card)):
        return guest
    holder = patrons.by_card(conn, card) if card else None
    if card and holder is None:
        raise Refusal("not-found", f"No patron has card {quoted(card)}.", field="card")
    return holder.id if holder else patron


def _terms(conn: Connection, query: Query) -> list[list[str]]:
    if query.kind and query.kind not in EVENT_TYPES:
        raise Refusal("bad-request", f"There is no kind of entry {quoted(query.kind)}.")
    patron = patron_of(conn, query.patron, query.card)
    single = {
        "t": query.table and naming.table_id(query.table),
        "s": query.dealer and staff.by_badge(conn, query.dealer).id,
        "r": query.round,
        "a": query.amount,
        "k": query.kind,
    }
    people = [[f"p{each}" for each in patrons.ids_of(conn, patron)]] if patron else []
    return [[f"{letter}{value}"] for letter, value in single.items() if value] + people
