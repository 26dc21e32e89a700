"""Patrons' identities. The log knows only their ids, because an entry can never be erased."""

from dataclasses import dataclass

from sqlalchemy import Connection, select

from dealerassist.room import naming
from dealerassist.room.events import PatronAdded, PatronIdentified
from dealerassist.rules.refusal import Refusal
from dealerassist.service.core import Actor, Service, Transaction
from dealerassist.store.models import Patron, core
from dealerassist.table.state import Table

PATRONS = core(Patron)


@dataclass(frozen=True, slots=True)
class PatronRecord:
    id: int
    card: str | None
    name: str | None
    same_as: int | None

    @property
    def label(self) -> str:
        return self.name or f"Guest {self.id}"


def get(conn: Connection, patron: int) -> PatronRecord:
    row = conn.execute(select(PATRONS).where(PATRONS.c.id == patron)).first()
    if row is None:
        raise Refusal("not-found", f"There is no patron {patron}.")
    return PatronRecord(*row)


def by_card(conn: Connection, card: str) -> PatronRecord | None:
    row = conn.execute(select(PATRONS).where(PATRONS.c.card == naming.card(card))).first()
    return PatronRecord(*row) if row else None


def page(conn: Connection, after: int, limit: int | None, unidentified: bool = False) -> list[PatronRecord]:
    query = select(PATRONS).where(PATRONS.c.id > after).order_by(PATRONS.c.id).limit(limit)
    return [PatronRecord(*row) for row in conn.execute(query.filter_by(name=None) if unidentified else query)]


def placeholder(tx: Transaction, at: Table) -> int:
    patron: int = tx.conn.execute(PATRONS.insert().returning(PATRONS.c.id), {"card": None}).scalar_one()
    tx.record(PatronAdded(patron, placeholder=True), at)
    return patron


def add(service: Service, actor: Actor | None, name: str, card: str | None) -> PatronRecord:
    row = {"name": naming.name(name, "a patron"), "card": naming.card(card) if card else None}
    with service.transaction(actor, "patrons", whole_room=True) as tx:
        if card and (holder := by_card(tx.conn, card)):
            raise Refusal("already-exists", f"That card is already patron {holder.id}'s.")
        record = PatronRecord(*tx.conn.execute(PATRONS.insert().returning(*PATRONS.c), row).one())
        tx.record(PatronAdded(record.id, placeholder=False))
    return record


def identify(service: Service, actor: Actor | None, patron: int, name: str | None, card: str | None) -> PatronRecord:
    """Name a patron. A placeholder who turns out to hold a known card is linked to that card's record."""
    with service.transaction(actor, "patrons", whole_room=True) as tx:
        record, holder = get(tx.conn, patron), by_card(tx.conn, card) if card else None
        row: dict[str, object]
        if holder and holder.id != patron:
            if record.card:
                raise Refusal("already-exists", f"That card is already patron {holder.id}'s.")
            row = {"name": holder.name, "same_as": holder.id}
        else:
            holder, new_card = None, naming.card(card) if card else record.card
            row = {"name": naming.name(name or record.name or "", "a patron"), "card": new_card, "same_as": None}
        tx.conn.execute(PATRONS.update().where(PATRONS.c.id == patron).values(row))
        tx.conn.execute(PATRONS.update().where(PATRONS.c.same_as == patron).values(name=row["name"]))
        tx.record(PatronIdentified(patron, holder.id if holder else None))
        return get(tx.conn, patron)
