"""Sessions and API tokens: starting them, finding them and ending them."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from sqlalchemy import ColumnElement, Connection, select

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.room import naming
from dealerassist.room.events import LoginEnded, LoginStarted, WhyEnded
from dealerassist.room.roles import COMMAND_LINE, issuer_name
from dealerassist.service.auth.actors import LOGINS, STAFF, Actor, find_actor
from dealerassist.service.auth.secrets import digest, new_token
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import table_state
from dealerassist.table.event import Names
from dealerassist.table.events import DealerLeft

SESSION = timedelta(hours=12)
MAX_TOKEN_DAYS = 730


@dataclass(frozen=True, slots=True)
class Issued:
    token: str  # shown once; only its hash is kept
    expires: str
    actor: Actor


@dataclass(frozen=True, slots=True)
class InForce:
    id: int
    badge: str
    name: str
    how: str
    label: str
    expires: str
    issuer: int | None  # of a token, unless they issued it themselves
    issuer_name: str | None

    @property
    def issued_by(self) -> str:
        """Empty for a session."""
        return self.issuer_name or (self.name if self.how == "token" else "")


def in_force(service: Service, conn: Connection, names: Names) -> list[InForce]:
    query = select(LOGINS.c.id, STAFF.c.badge, STAFF.c.name, *LOGINS.c["how", "label", "expires", "issuer"])
    live = query.where(STAFF.c.id == LOGINS.c.staff_id, LOGINS.c.expires > service.login_time()).order_by(LOGINS.c.id)
    return [
        InForce(**row, issuer_name=None if row["issuer"] is None else issuer_name(row["issuer"], names))
        for row in conn.execute(live).mappings().all()
    ]


def authenticate(service: Service, token: str) -> Actor:
    """Whose login this is. It may end at any moment, so a transaction checks it again under the room's lock."""
    with service.database.read() as conn:
        return authenticate_on(service, conn, token)


def authenticate_on(service: Service, conn: Connection, token: str) -> Actor:
    """For a caller that has a connection already."""
    actor = find_actor(conn, digest(token), service.login_time())
    if actor.tablet:
        service.tablets_seen[actor.tablet] = service.now()
    if not service.requests.allows(actor.login):
        raise Refusal("too-many-requests", say("This login has sent too many requests this minute."))
    return actor


def start(
    tx: Transaction,
    staff: int,
    tablet: int | None,
    how: Literal["pin", "password", "token"],
    lasts: timedelta,
    label: str = "",
    issuer: int | None = None,
) -> Issued:
    token = new_token()
    now = tx.service.now()
    expires = tx.service.now(lasts)
    row = {"digest": digest(token), "staff_id": staff, "tablet_id": tablet, "how": how, "label": label}
    tx.conn.execute(LOGINS.insert(), {**row, "started": now, "expires": expires, "issuer": issuer})
    actor = find_actor(tx.conn, digest(token), now)
    tx.record(LoginStarted(actor.login, staff, how, issuer))
    return Issued(token, expires, actor)


def end(tx: Transaction, which: ColumnElement[bool], why: WhyEnded) -> int:
    ended = tx.conn.execute(LOGINS.delete().where(which).returning(LOGINS.c.id, LOGINS.c.staff_id)).all()
    for login, staff in ended:
        tx.record(LoginEnded(login, staff, why))
    return len(ended)


def vacate(tx: Transaction, which: ColumnElement[bool]) -> None:
    """Take the dealer off these tables. The caller holds the whole room."""
    for table in table_state.load_all(tx.conn, which):
        if table.dealer:
            tx.advance(table, [DealerLeft(table.dealer.staff)])


def issue_token(service: Service, actor: Actor | None, staff: int, label: str, days: int) -> Issued:
    """A token for someone else names its issuer, and can issue no other, so its use can always be traced to them."""
    if actor:
        actor.require_own_login("issue tokens")
    if not 1 <= days <= MAX_TOKEN_DAYS:
        raise Refusal("bad-request", f"A token lasts from 1 to {MAX_TOKEN_DAYS} days.")
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        if not tx.conn.scalar(select(STAFF.c.active).where(STAFF.c.id == staff)):
            raise Refusal("bad-request", "That staff member is switched off.")
        issuer: int | None = COMMAND_LINE
        if actor:
            issuer = actor.issuer if actor.id == staff else actor.id
        return start(tx, staff, None, "token", timedelta(days=days), naming.name(label, "a token"), issuer)


def sign_out(service: Service, actor: Actor) -> None:
    with service.transaction(actor, "signed-in", whole_room=True) as tx:
        _end_one(tx, actor.login, "signed-out")


def revoke(service: Service, actor: Actor | None, login: int) -> None:
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        _end_one(tx, login, "revoked")


def end_and_vacate(tx: Transaction, which: ColumnElement[bool], why: WhyEnded) -> None:
    """End these logins, and free any table that no other login holds. The caller holds the whole room."""
    for login in tx.conn.scalars(select(LOGINS.c.id).where(which).order_by(LOGINS.c.id)).all():
        _end_one(tx, login, why)


def _end_one(tx: Transaction, login: int, why: WhyEnded) -> None:
    row = tx.conn.execute(select(LOGINS.c.staff_id, LOGINS.c.tablet_id).where(LOGINS.c.id == login)).first()
    if row is None:
        raise Refusal("not-found", f"There is no login {login}.")
    end(tx, LOGINS.c.id == login, why)
    if not tx.conn.scalar(select(LOGINS.c.id).filter_by(staff_id=row.staff_id, tablet_id=row.tablet_id).limit(1)):
        vacate(tx, (table_state.TABLES.c.dealer_id == row.staff_id) & (table_state.TABLES.c.tablet_id == row.tablet_id))
