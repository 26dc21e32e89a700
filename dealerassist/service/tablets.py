"""Enrolling tablets by a one-time code, and revoking them."""

import re
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection, func, select

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.room import naming
from dealerassist.room.events import TabletAdded, TabletEnrolled, TabletRevoked
from dealerassist.room.lock_outs import Source
from dealerassist.service.auth import logins
from dealerassist.service.auth.actors import LOGINS, Actor
from dealerassist.service.auth.secrets import digest, new_code, new_token, require_quiet
from dealerassist.service.transaction import Service
from dealerassist.store.models import Tablet, TabletSecret, core
from dealerassist.store.table_state import TABLES

TABLETS = core(Tablet)
SECRETS = core(TabletSecret)
CODE_LASTS = timedelta(hours=24)


@dataclass(frozen=True, slots=True)
class Enrolled:
    id: int
    name: str
    table_id: str | None


def find(conn: Connection, token: str) -> Enrolled | None:
    row = conn.execute(
        select(TABLETS.c.id, TABLETS.c.name, TABLETS.c.table_id)
        .join_from(TABLETS, SECRETS, SECRETS.c.tablet_id == TABLETS.c.id)
        .where(SECRETS.c.digest == digest(token), TABLETS.c.status == "enrolled")
    ).first()
    return Enrolled(**row._asdict()) if row else None


@dataclass(frozen=True, slots=True)
class Listed:
    id: int
    name: str
    status: str
    table: str | None
    seen: str | None


def everything(conn: Connection) -> list[Listed]:
    query = select(TABLETS, SECRETS.c.seen).outerjoin(SECRETS, SECRETS.c.tablet_id == TABLETS.c.id)
    rows = conn.execute(query.order_by(TABLETS.c.id))
    return [Listed(row.id, row.name, row.status, row.table_id, row.seen) for row in rows]


def next_id(conn: Connection) -> int:
    return (conn.scalar(select(func.max(TABLETS.c.id))) or 0) + 1


def add(service: Service, actor: Actor | None, name: str) -> tuple[int, str]:
    """A new tablet's id, and the code to type on it."""
    if actor:
        actor.require_own_login("enrol tablets")
    code = new_code(3)
    name = naming.name(name, "a tablet")
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        tablet = next_id(tx.conn)
        row = {"tablet_id": tablet, "digest": _code_digest(code), "code_expires": service.now(CODE_LASTS)}
        tx.conn.execute(SECRETS.insert(), row)
        tx.record(TabletAdded(tablet, name))
    return tablet, code


def enrol(service: Service, code: str, address: str) -> str:
    """Trade a one-time code for the tablet's own token."""
    require_quiet(service, Source(address))
    waiting = (SECRETS.c.digest == _code_digest(code)) & (SECRETS.c.code_expires > service.now())
    with service.database.read() as conn:  # so that a wrong code never takes the write lock
        known = conn.scalar(select(SECRETS.c.tablet_id).where(waiting))
    if known:
        token = new_token()
        with service.transaction(None, "signed-in", whole_room=True) as tx:
            if tx.conn.execute(
                SECRETS.update().where(waiting).values(digest=digest(token), code_expires=None)
            ).rowcount:
                tx.device = known
                tx.record(TabletEnrolled(known))
                return token
    service.failures.allows(address)
    raise Refusal("wrong-secret", say("That code is wrong, used or out of date. Ask for a new one."))


def revoke(service: Service, actor: Actor | None, tablet: int) -> None:
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        if not tx.conn.execute(SECRETS.delete().where(SECRETS.c.tablet_id == tablet)).rowcount:
            raise Refusal("not-found", f"There is no tablet {tablet} to revoke.")
        logins.end(tx, LOGINS.c.tablet_id == tablet, "tablet-revoked")
        logins.vacate(tx, TABLES.c.tablet_id == tablet)
        tx.record(TabletRevoked(tablet))


def _code_digest(code: str) -> bytes:
    return digest(re.sub(r"[\s-]", "", code).lower())
