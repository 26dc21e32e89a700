"""Adding and changing staff, and giving them their secrets."""

import re
from dataclasses import dataclass, replace

from sqlalchemy import Connection, func, select

from dealerassist.room import naming
from dealerassist.room.events import LockOutLifted, SecretsReset, StaffAdded, StaffChanged, StaffRecord
from dealerassist.room.roles import Role, has_password, has_pin
from dealerassist.rules.refusal import Refusal, quoted
from dealerassist.service import logins
from dealerassist.service.actors import LOGINS, STAFF, Actor
from dealerassist.service.core import Service, Transaction
from dealerassist.service.secrets import ATTEMPTS, CREDENTIALS, LOCK_OUT, MOST_FAILURES, new_code, new_pin
from dealerassist.store.tables import TABLES

LEAST_PASSWORD, MOST_PASSWORD = 12, 200


@dataclass(frozen=True, slots=True)
class Secrets:
    pin: str | None = None
    password: str | None = None

    def for_role(self, role: Role) -> "Secrets":
        """Those that the role signs in with: as chosen, or else made up."""
        if self.pin is not None and not re.fullmatch(r"[0-9]{4,8}", self.pin):
            raise Refusal("bad-request", "A PIN is 4 to 8 digits.")
        if self.password is not None and not LEAST_PASSWORD <= len(self.password) <= MOST_PASSWORD:
            raise Refusal("bad-request", f"A password is {LEAST_PASSWORD} to {MOST_PASSWORD} characters.")
        return Secrets(
            (self.pin or new_pin()) if has_pin(role) else None,
            (self.password or new_code(4)) if has_password(role) else None,
        )

    def hashed(self, service: Service) -> dict[str, str | None]:
        """Slow, so it comes before the transaction."""
        return {
            "pin": self.pin and service.hasher.hash(self.pin),
            "password": self.password and service.hasher.hash(self.password),
        }


def everyone(conn: Connection) -> list[StaffRecord]:
    return [StaffRecord(*row) for row in conn.execute(select(STAFF).order_by(STAFF.c.id))]


def by_badge(conn: Connection, badge: str) -> StaffRecord:
    row = conn.execute(select(STAFF).where(STAFF.c.badge == naming.badge(badge))).first()
    if row is None:
        raise Refusal("not-found", f"Nobody has badge {quoted(badge)}.")
    return StaffRecord(*row)


def add(service: Service, actor: Actor | None, badge: str, name: str, role: Role, chosen: Secrets) -> Secrets:
    secrets = chosen.for_role(role)
    hashed = secrets.hashed(service)
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        enter(tx, badge, name, role, hashed)
    return secrets


def enter(tx: Transaction, badge: str, name: str, role: Role, hashed: dict[str, str | None]) -> None:
    # Credentials give the next id because, unlike the staff's rows, they are written at once.
    staff = (tx.conn.scalar(select(func.max(CREDENTIALS.c.staff_id))) or 0) + 1
    record = StaffRecord(staff, naming.badge(badge), naming.name(name, "a staff member"), role)
    _need_free(tx.conn, record)
    tx.conn.execute(CREDENTIALS.insert(), {"staff_id": staff, **hashed})
    tx.record(StaffAdded(record))


def change(service: Service, actor: Actor | None, wanted: StaffRecord) -> None:
    """A new role, or being switched off, ends every login. A secret that the new role does not use is dropped."""
    wanted = replace(wanted, badge=naming.badge(wanted.badge), name=naming.name(wanted.name, "a staff member"))
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        before = by_id(tx.conn, wanted.id)
        if wanted == before:
            raise Refusal("no-change", "That changes nothing.")
        _need_free(tx.conn, wanted)
        others = select(STAFF.c.id).where(STAFF.c.role == "admin", STAFF.c.active, STAFF.c.id != wanted.id)
        if not (wanted.role == "admin" and wanted.active) and not tx.conn.scalar(others.limit(1)):
            raise Refusal("last-admin", "The room must keep one admin.")
        if (wanted.role, wanted.active) != (before.role, before.active):
            _shut_out(tx, wanted.id, "the staff record changed")
        for column, kept in (("pin", has_pin(wanted.role)), ("password", has_password(wanted.role))):
            if not kept:
                tx.conn.execute(CREDENTIALS.update().filter_by(staff_id=wanted.id).values({column: None}))
        tx.record(StaffChanged(before, wanted))


def reset(service: Service, actor: Actor | None, staff: StaffRecord, chosen: Secrets) -> Secrets:
    """New secrets. It ends every login and lifts every lock-out."""
    secrets = chosen.for_role(staff.role)
    hashed = secrets.hashed(service)
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        tx.conn.execute(CREDENTIALS.update().filter_by(staff_id=staff.id).values(hashed))
        tx.conn.execute(ATTEMPTS.delete().filter_by(staff_id=staff.id))
        _shut_out(tx, staff.id, "the secrets were reset")
        tx.record(SecretsReset(staff.id))
    return secrets


def by_id(conn: Connection, staff: int) -> StaffRecord:
    row = conn.execute(select(STAFF).where(STAFF.c.id == staff)).first()
    if row is None:
        raise Refusal("not-found", f"There is no staff member {staff}.")
    return StaffRecord(*row)


def locked_out(service: Service, conn: Connection) -> set[int]:
    lately = select(ATTEMPTS.c.staff_id).where(ATTEMPTS.c.last > service.now(-LOCK_OUT))
    return set(conn.scalars(lately.where(ATTEMPTS.c.failures >= MOST_FAILURES)))


def without_secrets(conn: Connection) -> set[int]:
    return set(conn.scalars(select(CREDENTIALS.c.staff_id).filter_by(pin=None, password=None)))


def unlock(service: Service, actor: Actor | None, staff: int) -> None:
    with service.transaction(actor, "set-up") as tx:
        if not tx.conn.execute(ATTEMPTS.delete().filter_by(staff_id=staff)).rowcount:
            raise Refusal("no-change", "They are not locked out.")
        tx.record(LockOutLifted(staff))


def _shut_out(tx: Transaction, staff: int, why: str) -> None:
    logins.end(tx, LOGINS.c.staff_id == staff, why)
    logins.vacate(tx, TABLES.c.dealer_id == staff)


def _need_free(conn: Connection, record: StaffRecord) -> None:
    if holder := conn.scalar(select(STAFF.c.name).where(STAFF.c.badge == record.badge, STAFF.c.id != record.id)):
        raise Refusal("already-exists", f"Badge {record.badge} is already {holder}'s.")
