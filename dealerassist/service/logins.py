"""Sessions and API tokens: starting them, finding them and ending them."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import ColumnElement, Connection, select

from dealerassist.room import naming
from dealerassist.room.events import LoginEnded, LoginStarted
from dealerassist.rules.refusal import Refusal
from dealerassist.service.actors import LOGINS, STAFF, Actor, find_actor
from dealerassist.service.core import Service, Transaction
from dealerassist.service.secrets import digest, new_token
from dealerassist.store import tables
from dealerassist.table.events import DealerLeft

SESSION = timedelta(hours=12)
MOST_TOKEN_DAYS = 730
MOST_RECALLED = 2000  # logins, in one worker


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


def in_force(service: Service, conn: Connection) -> list[InForce]:
    query = select(LOGINS.c.id, STAFF.c.badge, STAFF.c.name, LOGINS.c.how, LOGINS.c.label, LOGINS.c.expires)
    live = query.where(STAFF.c.id == LOGINS.c.staff_id, LOGINS.c.expires > service.now()).order_by(LOGINS.c.id)
    return [InForce(*row) for row in conn.execute(live)]


def authenticate(service: Service, token: str) -> Actor:
    hashed, now = digest(token), service.now()
    try:
        with service.database.read() as conn:
            actor = find_actor(conn, hashed, service.login_time())
    except Refusal:
        service.actors.pop(hashed, None)
        raise
    if len(service.actors) >= MOST_RECALLED:
        service.actors.clear()
    service.actors[hashed] = actor
    return _heard_from(service, actor, now)


def recall(service: Service, token: str) -> Actor:
    """Whose login this was when last checked. It may have ended since, so it is only for a transaction to check."""
    actor = service.actors.get(digest(token))
    return _heard_from(service, actor, service.now()) if actor else authenticate(service, token)


def _heard_from(service: Service, actor: Actor, now: str) -> Actor:
    if actor.tablet:
        service.tablets_seen[actor.tablet] = now
    if not service.requests.allows(actor.login):
        raise Refusal("too-many-requests", "This login has sent too many requests this minute.")
    return actor


def start(tx: Transaction, staff: int, tablet: int | None, how: str, lasts: timedelta, label: str = "") -> Issued:
    token, now, expires = new_token(), tx.service.now(), tx.service.now(lasts)
    row = {"digest": digest(token), "staff_id": staff, "tablet_id": tablet, "how": how, "label": label}
    tx.conn.execute(LOGINS.insert(), {**row, "started": now, "expires": expires})
    actor = find_actor(tx.conn, digest(token), now)
    tx.record(LoginStarted(actor.login, staff, how))
    return Issued(token, expires, actor)


def end(tx: Transaction, which: ColumnElement[bool], why: str) -> int:
    ended = tx.conn.execute(LOGINS.delete().where(which).returning(LOGINS.c.id, LOGINS.c.staff_id)).all()
    for login, staff in ended:
        tx.record(LoginEnded(login, staff, why))
    return len(ended)


def vacate(tx: Transaction, which: ColumnElement[bool]) -> None:
    """Take the dealer off these tables. The caller holds the whole room."""
    for table in tables.load_all(tx.conn, which):
        if table.dealer:
            tx.advance(table, [DealerLeft(table.dealer.staff)])


def issue_token(service: Service, actor: Actor | None, staff: int, label: str, days: int) -> Issued:
    if not 1 <= days <= MOST_TOKEN_DAYS:
        raise Refusal("bad-request", f"A token lasts from 1 to {MOST_TOKEN_DAYS} days.")
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        if not tx.conn.scalar(select(STAFF.c.active).where(STAFF.c.id == staff)):
            raise Refusal("bad-request", "That staff member is switched off.")
        return start(tx, staff, None, "token", timedelta(days=days), naming.name(label, "a token"))


def sign_out(service: Service, actor: Actor) -> None:
    with service.transaction(actor, "signed-in", whole_room=True) as tx:
        _end_one(tx, actor.login, "signed out")


def revoke(service: Service, actor: Actor | None, login: int) -> None:
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        _end_one(tx, login, "revoked")


def _end_one(tx: Transaction, login: int, why: str) -> None:
    row = tx.conn.execute(select(LOGINS.c.staff_id, LOGINS.c.tablet_id).where(LOGINS.c.id == login)).first()
    if row is None:
        raise Refusal("not-found", f"There is no login {login}.")
    end(tx, LOGINS.c.id == login, why)
    if not tx.conn.scalar(select(LOGINS.c.id).filter_by(staff_id=row.staff_id, tablet_id=row.tablet_id).limit(1)):
        vacate(tx, (tables.TABLES.c.dealer_id == row.staff_id) & (tables.TABLES.c.tablet_id == row.tablet_id))
