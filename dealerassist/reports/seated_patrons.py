"""Where patrons sit now, and which of those seats need the floor."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from dealerassist.service.decision_context import facts_of
from dealerassist.store import table_state
from dealerassist.table.any_table import AnyTable
from dealerassist.table.commands import Facts
from dealerassist.table.payouts import seats_in_words
from dealerassist.table.seat_alerts import SeatAlerts, seat_alerts


@dataclass(frozen=True, slots=True)
class Seated:
    table: str
    seat: int

    def __str__(self) -> str:
        return f"table {self.table}, seat {self.seat}"


def seats_of(conn: Connection, ids: Collection[int]) -> list[Seated]:
    return [seat for patron, seats in seats_by_patron(conn).items() if patron in ids for seat in seats]


def seats_by_patron(conn: Connection) -> dict[int, list[Seated]]:
    found: dict[int, list[Seated]] = {}
    for table in table_state.load_all(conn):
        for seat, patron in sorted(table.seats.items()):
            found.setdefault(patron, []).append(Seated(table.id, seat))
    return found


def alerts_by_table(conn: Connection, tables: Iterable[AnyTable], now: datetime) -> dict[str, SeatAlerts]:
    """In one query, for the whole floor."""
    seats = {table.id: table.seats for table in tables}
    everyone = list({patron for each in seats.values() for patron in each.values()})
    facts = facts_of(conn, everyone, now) if everyone else {}
    return {table: seat_alerts(each, lambda patron: facts.get(patron, Facts())) for table, each in seats.items()}


def note_on(alerts: SeatAlerts) -> str:
    """Which seats, for the floor's page."""
    barred = [f"Barred in {seats_in_words(alerts.barred)}."] if alerts.barred else []
    return " ".join([*barred, *(f"One patron has {seats_in_words(seats)}." for seats in alerts.doubled)])
