"""Every bar that was ever set, so that it can be asked who was barred at any time."""

from sqlalchemy import BindParameter, ColumnElement, Connection, exists, func, select

from dealerassist.audit.entry import Entry, stamp
from dealerassist.room.events import PatronBarred, PatronIdentified
from dealerassist.store.models import Bar, Patron, core

BARS = core(Bar)
_PATRONS = core(Patron)
_NOT_LIFTED = BARS.c.lifted.is_(None)


def in_force(now: str | BindParameter[str]) -> ColumnElement[bool]:
    """`now` is a time as the log writes it, or a parameter for one."""
    return _NOT_LIFTED & (BARS.c.ends.is_(None) | (BARS.c.ends > now))


def is_barred(now: str | BindParameter[str]) -> ColumnElement[bool]:
    """For a query of the patrons: whether a bar is in force on any id of that row's person."""
    person = func.coalesce(_PATRONS.c.same_as, _PATRONS.c.id)
    guest = _PATRONS.alias("guest")
    on_the_holder = exists().where(BARS.c.patron_id == person, in_force(now))
    on_a_guest = (
        select(guest.c.id).join(BARS, BARS.c.patron_id == guest.c.id).where(guest.c.same_as == person, in_force(now))
    )
    return on_the_holder | on_a_guest.exists()


def project(conn: Connection, entry: Entry, event: PatronBarred | PatronIdentified) -> None:
    """Format 1 heeded only the bar of a card's holder, and copied a guest's to them as the two were linked.

    So there, lifting the holder's bar also lifts those of the guests who had been linked to them.
    """
    theirs = BARS.c.patron_id == event.patron
    if isinstance(event, PatronIdentified):
        if entry.v == 1 and event.same_as:
            conn.execute(BARS.update().where(theirs, _NOT_LIFTED).values(other_id=event.same_as))
        return
    if entry.v == 1 and not event.barred:
        theirs |= BARS.c.other_id == event.patron
    conn.execute(BARS.update().where(theirs, BARS.c.kind == event.kind, _NOT_LIFTED).values(lifted=entry.at))
    if event.barred:
        row = {"seq": entry.seq, "patron_id": event.patron, "kind": event.kind, "since": entry.at}
        end = {"until": event.until and str(event.until), "ends": event.ends and stamp(event.ends)}
        conn.execute(BARS.insert(), {**row, **end, "other_id": event.as_guest})
