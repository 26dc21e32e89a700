"""Linking a guest to the holder of a card, and undoing that.

A linked guest's record is a copy of the holder's, without the card. What it held before is put aside.
"""

from dataclasses import asdict, replace
from datetime import datetime

from sqlalchemy import Connection

from dealerassist.common.refusal import Refusal
from dealerassist.room.bar_kinds import BarKind, kinds_in_words
from dealerassist.room.events import PatronIdentified, PatronUnlinked
from dealerassist.service import bars, patrons
from dealerassist.service.bars import Bar
from dealerassist.service.patrons import PATRONS, PUT_ASIDE, PatronRecord
from dealerassist.service.transaction import Transaction

SHARED_FIELDS = ("name", "company", "badge", "is_staff")


def shared_fields(record: PatronRecord) -> dict[str, object]:
    return {name: getattr(record, name) for name in SHARED_FIELDS}


def holder_of(conn: Connection, card: str) -> PatronRecord | None:
    found = patrons.by_card(conn, card)
    return patrons.get(conn, found.person) if found else None


def require_linkable(conn: Connection, guest: PatronRecord, holder: PatronRecord) -> None:
    if guest.card:
        raise Refusal("already-exists", f"That card is already patron {holder.id}'s.", field="card")
    if patrons.ids_of(conn, guest.id)[1:]:
        raise Refusal("in-use", f"Other guests are linked to {guest.label}. Undo those links first.", field="card")
    # The holder's record is the one that stands, so a link must not be a way out of the rules on who may bank.
    if guest.is_staff and not holder.is_staff:
        raise _disagree(guest, holder, "works for the room")
    if guest.company and not holder.company:
        raise _disagree(guest, holder, f"plays for {guest.company}")


def _disagree(guest: PatronRecord, holder: PatronRecord, fact: str) -> Refusal:
    detail = f"{guest.label} {fact}, and {holder.label} does not. Check the card, or first make the two records agree."
    return Refusal("bad-request", detail, field="card")


def link(tx: Transaction, guest: PatronRecord, holder: PatronRecord) -> None:
    require_linkable(tx.conn, guest, holder)
    under = bars.kinds_of(bars.of_person(tx.conn, guest.id, bars.time_now(tx.service))) or None
    tx.conn.execute(PUT_ASIDE.insert(), {"patron_id": guest.id, **shared_fields(guest)})
    tx.conn.execute(PATRONS.update().filter_by(id=guest.id).values(same_as=holder.id, **shared_fields(holder)))
    changed = tuple(name for name in SHARED_FIELDS if getattr(guest, name) != getattr(holder, name))
    tx.record(PatronIdentified(guest.id, holder.id, changed, guest.affiliation, holder.affiliation, under))


def bars_dropped(
    conn: Connection, guest: PatronRecord, now: datetime
) -> tuple[tuple[BarKind, ...], tuple[BarKind, ...]]:
    """The kinds of bar that undoing this link would end or cut short: for the card's holder, and for the guest."""
    standing = bars.of_person(conn, guest.id, now)
    copies = bars.copies(conn, guest.id, guest.person, now)
    guests = [bar for bar in standing if bar.patron == guest.id]
    holders = [bar for bar in standing if bar.patron != guest.id and bar not in copies]
    return _not_covered(standing, holders), _not_covered(standing, guests)


def _not_covered(standing: list[Bar], kept: list[Bar]) -> tuple[BarKind, ...]:
    def is_covered(bar: Bar) -> bool:
        return any(each.kind == bar.kind and not bars.outlasts(bar.until, each.until) for each in kept)

    return bars.kinds_of([bar for bar in standing if not is_covered(bar)])


def what_undoing_frees(conn: Connection, guest: PatronRecord, now: datetime) -> str:
    """As in "the state's bar off Dan Kim (card 1004)". It is empty if no bar depends on this link."""
    both = (patrons.get(conn, guest.person).with_card, patrons.own_label(conn, guest.id))
    dropped = zip(bars_dropped(conn, guest, now), both, strict=True)
    return ", and ".join(f"{kinds_in_words(kinds)} off {who}" for kinds, who in dropped if kinds)


def unlink(tx: Transaction, guest: PatronRecord) -> PatronRecord:
    """Returns their record as it was before the link. For a link that the first release made, that is an empty one."""
    off_holder, off_guest = bars_dropped(tx.conn, guest, bars.time_now(tx.service))
    restored = PatronRecord(guest.id, None, None, None, None, None, False)
    taken_back = PUT_ASIDE.delete().filter_by(patron_id=guest.id).returning(*PUT_ASIDE.c[SHARED_FIELDS])
    if row := tx.conn.execute(taken_back).first():
        restored = replace(restored, **row._asdict())
    tx.conn.execute(PATRONS.update().filter_by(id=guest.id).values(asdict(restored)))
    tx.record(
        PatronUnlinked(
            guest.id, guest.person, guest.affiliation, restored.affiliation, off_holder or None, off_guest or None
        )
    )
    bars.lift_copies(tx, guest.id, guest.person)
    return restored
