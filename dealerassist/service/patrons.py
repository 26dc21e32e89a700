"""Patrons' identities. The log knows only their ids, because an entry can never be erased."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from sqlalchemy import Connection, select

from dealerassist.common.refusal import Refusal, quoted
from dealerassist.room import naming
from dealerassist.room.events import Affiliation, PatronAdded, PatronBarred, PatronIdentified
from dealerassist.service.auth.actors import Actor
from dealerassist.service.edit_versions import Editable, Seen
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store.models import Patron, core
from dealerassist.store.projections import BARS
from dealerassist.table.any_table import AnyTable
from dealerassist.table.banked.third_parties import company_key

PATRONS = core(Patron)


@dataclass(frozen=True, slots=True)
class PatronRecord:
    id: int
    card: str | None
    name: str | None
    same_as: int | None
    company: str | None
    badge: str | None
    is_staff: bool

    @property
    def label(self) -> str:
        return self.name or f"Guest {self.id}"


def get(conn: Connection, patron: int) -> PatronRecord:
    row = conn.execute(select(PATRONS).where(PATRONS.c.id == patron)).first()
    if row is None:
        raise Refusal("not-found", f"There is no patron {patron}.")
    return PatronRecord(**row._asdict())


def by_card(conn: Connection, card: str) -> PatronRecord | None:
    row = conn.execute(select(PATRONS).where(PATRONS.c.card == naming.card(card))).first()
    return PatronRecord(**row._asdict()) if row else None


def page(conn: Connection, after: int, limit: int | None, unidentified: bool = False) -> list[PatronRecord]:
    query = select(PATRONS).where(PATRONS.c.id > after).order_by(PATRONS.c.id).limit(limit)
    if unidentified:
        query = query.filter_by(name=None)
    return [PatronRecord(**row._asdict()) for row in conn.execute(query)]


def placeholder(tx: Transaction, at: AnyTable, round: int | None = None) -> int:
    patron: int = tx.conn.execute(PATRONS.insert().returning(PATRONS.c.id), {"is_staff": False}).scalar_one()
    tx.record(PatronAdded(patron, placeholder=True), at, round)
    return patron


def checked(record: PatronRecord) -> dict[str, Any]:
    if bool(record.company) != bool(record.badge):
        raise Refusal("bad-request", "A third-party player has both a company and a badge.")
    return {
        "name": naming.name(record.name or "", "a patron"),
        "card": naming.card(record.card) if record.card else None,
        "company": naming.name(record.company, "a company") if record.company else None,
        "badge": naming.name(record.badge, "a badge") if record.badge else None,
        "is_staff": record.is_staff,
    }


def add(service: Service, actor: Actor | None, **given: Any) -> PatronRecord:
    with service.transaction(actor, "patrons", whole_room=True) as tx:
        return enter(tx, **given)


def enter(tx: Transaction, **given: Any) -> PatronRecord:
    row = checked(replace(PatronRecord(0, None, None, None, None, None, False), **given))
    if row["card"] and (holder := by_card(tx.conn, row["card"])):
        raise Refusal("already-exists", f"That card is already patron {holder.id}'s.")
    inserted = tx.conn.execute(PATRONS.insert().returning(*PATRONS.c), row).one()
    record = PatronRecord(**inserted._asdict())
    tx.record(PatronAdded(record.id, placeholder=False))
    return record


def editable(conn: Connection, record: PatronRecord) -> Editable:
    """Their record, and whether they are barred."""
    return Editable(
        f"The record of patron {record.id}",
        {
            "the name": record.name or "empty",
            "the card": record.card or "empty",
            "the company": record.company or "empty",
            "the third party's badge": record.badge or "empty",
            "“works for the room”": "yes" if record.is_staff else "no",
            "the linked record": f"patron {record.same_as}" if record.same_as else "none",
            "the patron": "barred" if is_barred(conn, record.same_as or record.id) else "not barred",
        },
    )


def identify(service: Service, actor: Actor | None, patron: int, seen: Seen = None, **changes: Any) -> PatronRecord:
    """Fill a record in. A placeholder who turns out to hold a known card is linked to that card's record."""
    with service.transaction(actor, "patrons", whole_room=True) as tx:
        record = get(tx.conn, patron)
        editable(tx.conn, record).require_unchanged(seen)
        holder = by_card(tx.conn, changes["card"]) if changes.get("card") else None
        linked = holder if holder and holder.id != patron else None
        if linked and record.card:
            raise Refusal("already-exists", f"That card is already patron {linked.id}'s.")
        row = checked(replace(linked, card=None) if linked else replace(record, **changes))
        tx.conn.execute(
            PATRONS.update()
            .where(PATRONS.c.id == patron)
            .values(**row, same_as=linked.id if linked else record.same_as)
        )
        tx.conn.execute(PATRONS.update().where(PATRONS.c.same_as == patron).values(row | {"card": None}))
        was = asdict(record)
        changed = tuple(name for name in row if row[name] != was[name])
        if not changed:
            raise Refusal("no-change", "That changes nothing.")
        before, after = (Affiliation(each["company"], each["badge"], each["is_staff"]) for each in (was, row))
        tx.record(PatronIdentified(patron, linked.id if linked else None, changed, before, after))
        if linked and is_barred(tx.conn, patron) and not is_barred(tx.conn, linked.id):
            tx.record(PatronBarred(linked.id, barred=True, reason="", as_guest=patron))
        return get(tx.conn, patron)


def is_barred(conn: Connection, patron: int) -> bool:
    return conn.scalar(select(BARS.c.patron_id).filter_by(patron_id=patron)) is not None


def bar(service: Service, actor: Actor | None, patron: int, barred: bool, reason: str, seen: Seen = None) -> None:
    with service.transaction(actor, "sign", whole_room=True) as tx:
        record = get(tx.conn, patron)
        editable(tx.conn, record).require_unchanged(seen)
        person = record.same_as or patron
        if is_barred(tx.conn, person) == barred:
            raise Refusal("no-change", f"That patron is {'already' if barred else 'not'} barred.")
        tx.record(PatronBarred(person, barred, reason))


def matching(conn: Connection, text: str, limit: int) -> list[PatronRecord]:
    """By card, by id, or by part of a name."""
    number = int(text) if text.isdecimal() and len(text) < 10 else 0
    fits = (PATRONS.c.card == text) | (PATRONS.c.id == number) | PATRONS.c.name.icontains(text, autoescape=True)
    query = select(PATRONS).where(fits).order_by(PATRONS.c.id).limit(limit)
    return [PatronRecord(**row._asdict()) for row in conn.execute(query)]


def newest_placeholders(conn: Connection, limit: int) -> list[PatronRecord]:
    query = select(PATRONS).filter_by(name=None).order_by(PATRONS.c.id.desc()).limit(limit)
    return [PatronRecord(**row._asdict()) for row in conn.execute(query)]


def companies(conn: Connection) -> list[str]:
    """The banking companies on record, each in one of its spellings."""
    spellings = conn.scalars(select(PATRONS.c.company).where(PATRONS.c.company.is_not(None)).distinct())
    return sorted({company_key(name): name for name in sorted(spellings, reverse=True)}.values(), key=company_key)


def company_named(conn: Connection, typed: str) -> str:
    known = companies(conn)
    for name in known:
        if company_key(name) == company_key(typed):
            return name
    raise Refusal("not-found", f"No patron plays for {quoted(typed)}. The companies are: {'; '.join(known) or 'none'}.")
