"""Changes to one patron: their record, their link and their bars. Each is one transaction."""

from dataclasses import asdict, replace
from datetime import date, datetime
from typing import Any

from sqlalchemy import Connection

from dealerassist.common.refusal import Refusal
from dealerassist.room.bar_kinds import BarKind
from dealerassist.room.events import PatronIdentified
from dealerassist.service import bars, patron_links, patrons
from dealerassist.service.auth.actors import Actor
from dealerassist.service.edit_versions import Editable, Seen
from dealerassist.service.patrons import PATRONS, PatronRecord
from dealerassist.service.transaction import Service, Transaction


def editable(conn: Connection, record: PatronRecord, now: datetime) -> Editable:
    """Their record, and the bars that they are under."""
    standing = bars.of_person(conn, record.id, now)
    return Editable(
        f"The record of patron {record.id}",
        {
            "the name": record.name or "empty",
            "the card": record.card or "empty",
            "the company": record.company or "empty",
            "the third party's badge": record.badge or "empty",
            "“works for the room”": "yes" if record.is_staff else "no",
            "the linked record": f"patron {record.same_as}" if record.same_as else "none",
            "the patron": f"barred ({bars.listed(standing)})" if standing else "not barred",
        },
    )


def _as_seen(tx: Transaction, patron: int, seen: Seen) -> PatronRecord:
    record = patrons.get(tx.conn, patron)
    editable(tx.conn, record, bars.time_now(tx.service)).require_unchanged(seen)
    return record


def identify(service: Service, actor: Actor | None, patron: int, seen: Seen = None, **changes: Any) -> PatronRecord:
    """Fill a record in. A card that is on record links a guest to its holder.

    A linked guest who is given another card, or None, has that link undone first. If `holder` is given, it is the id
    of the only patron whom the card may link to, or None for nobody.
    """
    with service.transaction(actor, "patrons", whole_room=True) as tx:
        record = _as_seen(tx, patron, seen)
        holder = patron_links.holder_of(tx.conn, changes["card"]) if changes.get("card") else None
        linked_to = holder.id if holder and holder.id != patron else None
        if changes.pop("holder", linked_to) != linked_to:
            raise _other_holder(record, holder)
        if record.same_as and holder and holder.id == record.same_as:
            raise Refusal("no-change", f"Guest {patron} is already linked to {holder.label}.", field="card")
        undoes_a_link = record.same_as is not None and "card" in changes
        if undoes_a_link:
            # A program may send back the record that it read, whose other fields are the holder's.
            changes = {name: value for name, value in changes.items() if value != getattr(record, name)}
            record = patron_links.unlink(tx, record)
        if holder and holder.id != patron:
            patron_links.link(tx, record, holder)
        elif not undoes_a_link or replace(record, **changes) != record:
            _edit(tx, record, changes)
        return patrons.get(tx.conn, patron)


def _other_holder(record: PatronRecord, holder: PatronRecord | None) -> Refusal:
    if holder is None:
        return Refusal("not-found", "No patron has that card.", field="card")
    advice = "" if record.card else " If this is the same person, link them to that patron."
    return Refusal("already-exists", f"That card is {holder.label}'s, patron {holder.id}.{advice}", field="card")


def _edit(tx: Transaction, record: PatronRecord, changes: dict[str, Any]) -> None:
    """Of the whole person, so that no id of theirs is under other rules than the rest."""
    person = patrons.get(tx.conn, record.person)
    after = replace(person, **patrons.checked(replace(person, **changes)))
    if record.same_as and after.name != person.name:  # if the link is a mistake, this would rename a stranger
        detail = f"Guest {record.id} is linked to {person.label}. Undo the link, or rename patron {person.id}."
        raise Refusal("in-use", detail, field="name")
    changed = tuple(
        name
        for name in ("name", "card", "company", "badge", "is_staff")
        if getattr(after, name) != getattr(person, name)
    )
    if not changed:
        raise Refusal("no-change", "That changes nothing.")
    tx.conn.execute(PATRONS.update().filter_by(id=person.id).values(asdict(after)))
    tx.conn.execute(PATRONS.update().filter_by(same_as=person.id).values(patron_links.shared_fields(after)))
    tx.record(PatronIdentified(person.id, None, changed, person.affiliation, after.affiliation))


def bar(
    service: Service,
    actor: Actor | None,
    patron: int,
    reason: str,
    kind: BarKind = "room",
    until: date | None = None,
    seen: Seen = None,
) -> None:
    with service.transaction(actor, "bar", whole_room=True) as tx:
        bars.set_bar(tx, actor, _as_seen(tx, patron, seen).id, kind, until, reason)


def lift_bar(
    service: Service, actor: Actor | None, patron: int, reason: str, kind: BarKind = "room", seen: Seen = None
) -> list[bars.Bar]:
    """Returns the bars of other kinds, which still stand."""
    with service.transaction(actor, "bar", whole_room=True) as tx:
        bars.lift(tx, actor, _as_seen(tx, patron, seen).id, kind, reason)
        return [each for each in bars.of_person(tx.conn, patron, bars.time_now(service)) if each.kind != kind]
