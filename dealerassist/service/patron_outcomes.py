"""What someone is told once they have added a patron or changed a record."""

from collections.abc import Callable
from dataclasses import dataclass

from dealerassist.service import bars, namesakes, patron_links, patrons
from dealerassist.service.namesakes import Namesake
from dealerassist.service.patrons import PatronRecord
from dealerassist.service.transaction import Service


@dataclass(frozen=True, slots=True)
class Outcome:
    record: PatronRecord
    message: str
    namesakes: list[Namesake]  # who are barred


def warned(service: Service, record: PatronRecord, *said: str) -> Outcome:
    """Those sentences, and then a warning of any barred namesake."""
    with service.database.read() as conn:
        found = namesakes.of_patron(conn, record, bars.time_now(service))
    return Outcome(record, " ".join(filter(None, [*said, namesakes.warning(found)])), found)


def of_change(service: Service, patron: int, change: Callable[[], PatronRecord]) -> Outcome:
    """Makes the change, and says what it did to links and bars."""
    now = bars.time_now(service)
    with service.database.read() as conn:
        before, own_label = patrons.get(conn, patron), patrons.own_label(conn, patron)
        freed = patron_links.what_undoing_frees(conn, before, now) if before.same_as else ""
    after = change()
    with service.database.read() as conn:
        standing = bars.of_person(conn, patron, now)
    said = []
    if before.same_as and after.same_as != before.same_as:
        said.append(f"{own_label} is no longer linked to {before.label}.")
        if freed:
            said.append(f"That takes {freed}, and is among the exceptions.")
    if after.same_as and after.same_as != before.same_as:
        said.append(f"{own_label} is linked to {after.label}.")
        if standing:
            said.append(f"Both are barred: {bars.listed(standing)}.")
    if not said:
        said.append("The record is saved.")
        if standing and before.card and after.card != before.card:
            said.append(f"They are still barred, but card {before.card} no longer is.")
    return warned(service, after, *said)
