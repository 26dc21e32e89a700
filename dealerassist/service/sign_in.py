"""Signing in: with a PIN on an enrolled tablet, or with a password anywhere."""

from sqlalchemy import select

from dealerassist.rules.refusal import Refusal
from dealerassist.service import logins, tablets
from dealerassist.service.actors import LOGINS, Actor
from dealerassist.service.core import Service, Transaction
from dealerassist.service.secrets import Source, check_secret
from dealerassist.store import tables
from dealerassist.store.tables import TABLES
from dealerassist.table.any_table import AnyTable, decide
from dealerassist.table.commands import Context, Take


def with_password(service: Service, badge: str, password: str, address: str, tablet_token: str = "") -> logins.Issued:
    return _start(
        service, check_secret(service, badge, password, "password", Source(address)), "password", tablet_token
    )


def with_pin(service: Service, badge: str, pin: str, tablet_token: str) -> logins.Issued:
    with service.database.read() as conn:
        tablet = tablets.find(conn, tablet_token)
    if tablet is None:
        raise _not_enrolled()
    staff = check_secret(service, badge, pin, "pin", Source(f"tablet {tablet.id}", tablet.id))
    return _start(service, staff, "pin", tablet_token)


def _start(service: Service, staff: int, how: str, tablet_token: str) -> logins.Issued:
    """On a tablet, a sign-in ends the last one, and a dealer takes over the tablet's table."""
    with service.transaction(None, "signed-in", whole_room=True) as tx:
        tx.by, tablet = staff, tablets.find(tx.conn, tablet_token)
        if tablet is None:
            if how == "pin":
                raise _not_enrolled()
            return logins.start(tx, staff, None, how, logins.SESSION)
        tx.device = tablet.id
        logins.end(tx, LOGINS.c.tablet_id == tablet.id, "the next sign-in on its tablet")
        issued = logins.start(tx, staff, tablet.id, how, logins.SESSION)
        table = tables.load(tx.conn, tablet.table_id) if tablet.table_id else None
        if table and table.dealer != issued.actor.dealer:
            if issued.actor.role == "dealer":
                tx.advance(table, decide(table, Take(), Context(issued.actor.dealer, service.clock())))
                hand_over(tx, issued.actor, table)
            else:
                logins.vacate(tx, TABLES.c.tablet_id == tablet.id)
        return issued


def hand_over(tx: Transaction, actor: Actor, taken: AnyTable) -> None:
    """One dealer, one tablet, one table: end what taking a table leaves behind. The caller holds the whole room."""
    elsewhere = (TABLES.c.dealer_id == actor.id) & (TABLES.c.id != taken.id)
    left = {*tx.conn.scalars(select(TABLES.c.tablet_id).where(elsewhere)), taken.dealer and taken.dealer.tablet}
    logins.vacate(tx, elsewhere)
    logins.end(tx, LOGINS.c.tablet_id.in_(left - {None, actor.tablet}), "its dealer or its table has moved on")


def _not_enrolled() -> Refusal:
    return Refusal("not-enrolled", "A PIN works only on an enrolled tablet, and this one is not enrolled.")
