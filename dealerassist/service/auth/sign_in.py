"""Signing in: with a PIN on an enrolled tablet, or with a password anywhere."""

from sqlalchemy import select

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.room.lock_outs import Source
from dealerassist.room.roles import SECRET_NAMES
from dealerassist.service import qualifications, roster, tablets
from dealerassist.service.auth import credentials, logins
from dealerassist.service.auth.actors import LOGINS, Actor
from dealerassist.service.auth.credentials import Choice, Secrets
from dealerassist.service.auth.secrets import Proof, check_secret, wrong_secret
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import table_state
from dealerassist.store.table_state import TABLES
from dealerassist.table.any_table import AnyTable, decide
from dealerassist.table.commands import Context, Take


def with_password(
    service: Service,
    badge: str,
    password: str,
    address: str,
    tablet_token: str = "",
    new: Secrets | None = None,
    current_pin: str = "",
) -> logins.Issued:
    """`new` replaces the secret as they sign in, here and with a PIN."""
    proof = check_secret(service, badge, password, "password", Source(address))
    choice = _choice(service, proof, password, new)
    if proof.origin == "one-time" and _has_chosen_a_pin(service, proof.staff):
        # Whoever handed the password over could otherwise use it, and its owner, who has their PIN, never notice.
        if not current_pin:
            raise Refusal("bad-request", "You have chosen your PIN already, so give that too, as current_pin.")
        check_secret(service, badge, current_pin, "pin", Source(address))
    return _start(service, proof, choice, tablet_token)


def _has_chosen_a_pin(service: Service, staff: int) -> bool:
    with service.database.read() as conn:
        return roster.origins(conn, staff)[staff].pin == "own"


def with_pin(service: Service, badge: str, pin: str, tablet_token: str, new: Secrets | None = None) -> logins.Issued:
    proof = check_secret(service, badge, pin, "pin", Source(tablet=enrolled_tablet(service, tablet_token)))
    return _start(service, proof, _choice(service, proof, pin, new), tablet_token)


def enrolled_tablet(service: Service, tablet_token: str) -> int:
    with service.database.read() as conn:
        tablet = tablets.find(conn, tablet_token)
    if tablet is None:
        raise _not_enrolled()
    return tablet.id


def _choice(service: Service, proof: Proof, typed: str, new: Secrets | None) -> Choice | None:
    if new and new.given():
        return credentials.prepare(service, proof, typed, new)
    if proof.origin == "one-time":
        name = SECRET_NAMES[proof.secret]
        field = f"new_{proof.secret}"
        raise Refusal("choose-secret", f"Someone else set that {name}. Send it again, with your own as {field}.")
    return None


def _start(service: Service, proof: Proof, choice: Choice | None, tablet_token: str) -> logins.Issued:
    """On a tablet, a sign-in ends the last one, and a dealer takes over the tablet's table if they may."""
    staff = proof.staff
    how = proof.secret
    with service.transaction(None, "signed-in", whole_room=True) as tx:
        tablet = tablets.find(tx.conn, tablet_token)
        tx.by = staff
        tx.device = tablet.id if tablet else None
        if not proof.still_holds(tx.conn):
            raise wrong_secret(how)
        if choice:
            credentials.adopt(tx, choice)
        if tablet is None:
            if how == "pin":
                raise _not_enrolled()
            return logins.start(tx, staff, None, how, logins.SESSION)
        logins.end(tx, LOGINS.c.tablet_id == tablet.id, "next-sign-in")
        issued = logins.start(tx, staff, tablet.id, how, logins.SESSION)
        table = table_state.load(tx.conn, tablet.table_id) if tablet.table_id else None
        if table and table.dealer != issued.actor.dealer:
            if issued.actor.role != "dealer":
                logins.vacate(tx, TABLES.c.tablet_id == tablet.id)
            elif qualifications.may_take(tx.conn, issued.actor, table):
                tx.advance(table, decide(table, Take(), Context(issued.actor.dealer, service.clock())))
                hand_over(tx, issued.actor, table)
            elif table.dealer:  # who would otherwise lose the table, with nobody to finish its round
                why = say("You have no pass for this game, so table {table} stays with its dealer.", table=table.id)
                raise Refusal("not-qualified", why)
        return issued


def hand_over(tx: Transaction, actor: Actor, taken: AnyTable) -> None:
    """One dealer, one tablet, one table: end what taking a table leaves behind. The caller holds the whole room."""
    elsewhere = (TABLES.c.dealer_id == actor.id) & (TABLES.c.id != taken.id)
    left = {*tx.conn.scalars(select(TABLES.c.tablet_id).where(elsewhere)), taken.dealer and taken.dealer.tablet}
    logins.vacate(tx, elsewhere)
    logins.end(tx, LOGINS.c.tablet_id.in_(left - {None, actor.tablet}), "moved-on")


def _not_enrolled() -> Refusal:
    return Refusal("not-enrolled", say("A PIN works only on an enrolled tablet, and this one is not enrolled."))
