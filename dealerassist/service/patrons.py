"""Patrons' identities. The log knows only their ids, because an entry can never be erased."""

import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, case, func, select

from dealerassist.common.refusal import Refusal, about_field, quoted
from dealerassist.room import naming
from dealerassist.room.events import Affiliation, PatronAdded
from dealerassist.service.auth.actors import Actor
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store.models import Patron, RecordBeforeLink, core
from dealerassist.table.any_table import AnyTable
from dealerassist.table.banked.third_parties import company_key

PATRONS = core(Patron)
PUT_ASIDE = core(RecordBeforeLink)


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

    @property
    def with_card(self) -> str:
        """Enough to tell them from a namesake."""
        return f"{self.label} (card {self.card})" if self.card else f"{self.label} (patron {self.id}, no card)"

    @property
    def person(self) -> int:
        """One id for all that are linked: that of the card's holder."""
        return self.same_as or self.id

    @property
    def affiliation(self) -> Affiliation:
        return Affiliation(self.company, self.badge, self.is_staff)


def get(conn: Connection, patron: int) -> PatronRecord:
    row = conn.execute(select(PATRONS).where(PATRONS.c.id == patron)).first()
    if row is None:
        raise Refusal("not-found", f"There is no patron {patron}.")
    return PatronRecord(**row._asdict())


def own_label(conn: Connection, patron: int) -> str:
    """What tells this record from the others of one person: its number, and any name that it had before a link."""
    own_name = case((PATRONS.c.same_as.is_(None), PATRONS.c.name), else_=PUT_ASIDE.c.name)
    with_put_aside = PATRONS.outerjoin(PUT_ASIDE, PUT_ASIDE.c.patron_id == PATRONS.c.id)
    name = conn.scalar(select(own_name).select_from(with_put_aside).where(PATRONS.c.id == patron))
    return f"{name} (patron {patron})" if name else f"Guest {patron}"


def card_number(typed: str) -> str:
    with about_field("card"):
        return naming.card(typed)


def by_card(conn: Connection, card: str) -> PatronRecord | None:
    row = conn.execute(select(PATRONS).where(PATRONS.c.card == card_number(card))).first()
    return PatronRecord(**row._asdict()) if row else None


def ids_of(conn: Connection, patron: int) -> list[int]:
    """All of one person's ids: the card holder's, and then those of the guests who are linked to them."""
    person = get(conn, patron).person
    return [person, *conn.scalars(select(PATRONS.c.id).filter_by(same_as=person).order_by(PATRONS.c.id))]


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
        raise Refusal(
            "bad-request",
            "A third-party player has both a company and a badge.",
            field="badge" if record.company else "company",
        )
    with about_field("name"):
        name = naming.name(record.name or "", "a patron")
    return {
        "name": name,
        "card": card_number(record.card) if record.card else None,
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
        raise Refusal("already-exists", f"That card is already patron {holder.id}'s.", field="card")
    inserted = tx.conn.execute(PATRONS.insert().returning(*PATRONS.c), row).one()
    record = PatronRecord(**inserted._asdict())
    tx.record(PatronAdded(record.id, placeholder=False))
    return record


def matching(conn: Connection, text: str, limit: int | None, after: int = 0) -> list[PatronRecord]:
    """By "Guest 183", by card, by id, or by parts of a name in any order."""
    query = select(PATRONS).where(_fits(text), PATRONS.c.id > after).order_by(PATRONS.c.id).limit(limit)
    return [PatronRecord(**row._asdict()) for row in conn.execute(query)]


def _fits(text: str) -> ColumnElement[bool]:
    if guest := naming.guest_number(text):
        return PATRONS.c.id == guest
    try:
        card = naming.card(text)
    except Refusal:  # it is not a number
        named_before_a_link = select(PUT_ASIDE.c.patron_id).where(_has_words(PUT_ASIDE.c.name, text))
        return _has_words(PATRONS.c.name, text) | PATRONS.c.id.in_(named_before_a_link)
    number = int(text) if text.isdecimal() and len(text) < 10 else 0
    return (PATRONS.c.card == card) | (PATRONS.c.id == number) | PATRONS.c.name.icontains(text, autoescape=True)


def _has_words(name: ColumnElement[str], text: str) -> ColumnElement[bool]:
    words = unicodedata.normalize("NFC", text).replace(",", " ").split() or [text]
    return and_(*(name.icontains(word, autoescape=True) for word in words))


def ids_of_matching(text: str) -> Select[Any]:
    """A query for every id of each person whom `matching` finds."""
    person = func.coalesce(PATRONS.c.same_as, PATRONS.c.id)
    found = select(person).where(_fits(text)).correlate(None)
    return select(PATRONS.c.id).where(person.in_(found))


def newest_placeholders(conn: Connection, limit: int, first: Collection[int] = ()) -> list[PatronRecord]:
    """Any that are among `first` come before the rest."""
    newest = select(PATRONS).filter_by(name=None).order_by(PATRONS.c.id.desc()).limit(limit)
    among_first = PATRONS.c.id.in_(first)
    rows = [*conn.execute(newest.where(among_first)), *conn.execute(newest.where(~among_first))]
    return [PatronRecord(**row._asdict()) for row in rows[:limit]]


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
