"""Changes to one patron: their record, their link and their bars. Each is one transaction."""

from dataclasses import asdict, replace
from datetime import date, datetime
from typing import Any

from sqlalchemy import Connection

from dealerassist.common.refusal import Refusal
from dealerassist.room.bar_kinds import BarKind, kinds_in_words
from dealerassist.room.events import PatronIdentified
from dealerassist.room.naming import name_key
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
            raise Refusal(
                "no-change", f"{patrons.own_label(tx.conn, patron)} is already linked to {holder.label}.", field="card"
            )
        undoes_a_link = record.same_as is not None and "card" in changes
        if undoes_a_link:
            # A program may send back the record that it read, whose other fields are the holder's.
            changes = {name: value for name, value in changes.items() if value != getattr(record, name)}
            record = patron_links.unlink(tx, record)
        if holder and holder.id != patron:
            patron_links.link(tx, record, holder)
        elif not undoes_a_link or replace(record, **changes) != record:
            _edit(tx, actor, record, changes)
        return patrons.get(tx.conn, patron)


def correct_excluded(
    service: Service, actor: Actor | None, patron: int, seen: Seen = None, **changes: Any
) -> PatronRecord:
    """The name or card of someone under a self-exclusion or the state's bar. Compliance keeps no other records."""
    with service.transaction(actor, "exclusions", whole_room=True) as tx:
        person = patrons.get(tx.conn, _as_seen(tx, patron, seen).person)
        if not bars.exclusions_among(bars.of_person(tx.conn, patron, bars.time_now(service))):
            why = (
                f"{person.label} is under neither a self-exclusion nor the state's bar, so the floor keeps that record."
            )
            raise Refusal("bad-request", why)
        holder = patron_links.holder_of(tx.conn, changes["card"]) if changes.get("card") else None
        if holder and holder.id != person.id:
            raise _other_holder(person, holder)
        _edit(tx, actor, person, changes)
        return patrons.get(tx.conn, patron)


def _other_holder(record: PatronRecord, holder: PatronRecord | None) -> Refusal:
    if holder is None:
        return Refusal("not-found", "No patron has that card.", field="card")
    advice = "" if record.card else " If this is the same person, link them to that patron."
    return Refusal("already-exists", f"That card is {holder.label}'s, patron {holder.id}.{advice}", field="card")


def _edit(tx: Transaction, actor: Actor | None, record: PatronRecord, changes: dict[str, Any]) -> None:
    """Of the whole person, so that no id of theirs is under other rules than the rest."""
    person = patrons.get(tx.conn, record.person)
    after = replace(person, **patrons.checked(replace(person, **changes)))
    if record.same_as and after.name != person.name:  # if the link is a mistake, this would rename a stranger
        guest = patrons.own_label(tx.conn, record.id)
        detail = f"{guest} is linked to {person.label}. Undo the link, or rename patron {person.id}."
        raise Refusal("in-use", detail, field="name")
    changed = tuple(
        name
        for name in ("name", "card", "company", "badge", "is_staff")
        if getattr(after, name) != getattr(person, name)
    )
    if not changed:
        raise Refusal("no-change", "That changes nothing.")
    standing = bars.of_person(tx.conn, person.id, bars.time_now(tx.service))
    _require_still_known(actor, person, after, standing)
    tx.conn.execute(PATRONS.update().filter_by(id=person.id).values(asdict(after)))
    tx.conn.execute(PATRONS.update().filter_by(same_as=person.id).values(patron_links.shared_fields(after)))
    tx.record(
        PatronIdentified(
            person.id, None, changed, person.affiliation, after.affiliation, bars.kinds_of(standing) or None
        )
    )


def _require_still_known(
    actor: Actor | None, person: PatronRecord, after: PatronRecord, standing: list[bars.Bar]
) -> None:
    """A bar finds someone by their card and their name, so only those who may lift it may take either away."""
    protected = [kind for kind in bars.kinds_of(standing) if not bars.may_end_early(actor, kind)]
    is_lost = {
        "card": person.card and after.card != person.card,
        "name": person.name and name_key(after.name or "") != name_key(person.name),
    }
    for field, lost in is_lost.items():
        if protected and lost:
            why = f"{person.label} is under {kinds_in_words(protected)}, so only compliance may change their {field}."
            raise Refusal("forbidden", why, field=field)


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
