"""Adding and changing staff, and giving them their secrets."""

from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, func, select

from dealerassist.common.refusal import Refusal, quoted
from dealerassist.room import naming
from dealerassist.room.events import LockOutLifted, SecretsReset, StaffAdded, StaffChanged, WhyEnded
from dealerassist.room.roles import SECRET_NAMES, Role, SecretKind, has_password, has_pin
from dealerassist.room.staff_record import StaffRecord
from dealerassist.service import roster
from dealerassist.service.auth import attempts, logins
from dealerassist.service.auth.actors import LOGINS, STAFF, Actor
from dealerassist.service.auth.credentials import NO_SECRETS, Columns, Secrets
from dealerassist.service.auth.secrets import CREDENTIALS
from dealerassist.service.edit_versions import Editable, Seen, Unshown
from dealerassist.service.roster import Origin
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store.projections import room_settings
from dealerassist.store.table_state import TABLES


def by_badge(conn: Connection, badge: str) -> StaffRecord:
    row = conn.execute(select(STAFF).where(STAFF.c.badge == naming.badge(badge))).first()
    if row is None:
        raise Refusal("not-found", f"Nobody has badge {quoted(badge)}.")
    return StaffRecord(**row._asdict())


def editable(conn: Connection, person: StaffRecord) -> Editable:
    """Their record and their secrets."""
    secrets = conn.execute(select(CREDENTIALS).filter_by(staff_id=person.id)).one()
    return Editable(
        f"The record of {person.name}",
        {
            "the name": person.name,
            "the badge": person.badge,
            "the role": person.role,
            "signing in": "allowed" if person.active else "switched off",
            "the PIN": Unshown(secrets.pin),
            "the password": Unshown(secrets.password),
        },
    )


def newcomer(badge: str, name: str, role: Role) -> StaffRecord:
    """A record that has no id yet."""
    return StaffRecord(0, naming.badge(badge), naming.name(name, "a staff member"), role)


def add(
    service: Service,
    actor: Actor | None,
    badge: str,
    name: str,
    role: Role,
    chosen: Secrets,
    origin: Origin = "one-time",
) -> Secrets:
    if actor:
        actor.require_own_login("give out secrets")
    with service.database.read() as conn:
        secrets = chosen.for_person(newcomer(badge, name, role), room_settings(conn))
    hashed = secrets.hashed(service, origin)
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        enter(tx, badge, name, role, hashed)
    return secrets


def enter(tx: Transaction, badge: str, name: str, role: Role, hashed: Columns) -> None:
    # Credentials give the next id because, unlike the staff's rows, they are written at once.
    staff = (tx.conn.scalar(select(func.max(CREDENTIALS.c.staff_id))) or 0) + 1
    record = replace(newcomer(badge, name, role), id=staff)
    _require_free(tx.conn, record)
    tx.conn.execute(CREDENTIALS.insert(), {"staff_id": staff, **NO_SECRETS, **hashed})
    tx.record(StaffAdded(record))


def change(service: Service, actor: Actor | None, staff: int, seen: Seen = None, **changes: Any) -> StaffRecord:
    """A new role, or being switched off, ends every login. A secret that the new role does not use is dropped."""
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        before = by_id(tx.conn, staff)
        editable(tx.conn, before).require_unchanged(seen)
        wanted = replace(before, **changes)
        wanted = replace(wanted, badge=naming.badge(wanted.badge), name=naming.name(wanted.name, "a staff member"))
        if wanted == before:
            raise Refusal("no-change", "That changes nothing.")
        _require_free(tx.conn, wanted)
        others = select(STAFF.c.id).where(STAFF.c.role == "admin", STAFF.c.active, STAFF.c.id != staff)
        if not (wanted.role == "admin" and wanted.active) and not tx.conn.scalar(others.limit(1)):
            raise Refusal("last-admin", "The room must keep one admin.")
        if (wanted.role, wanted.active) != (before.role, before.active):
            _shut_out(tx, staff, "staff-changed")
            logins.end_and_vacate(tx, LOGINS.c.issuer == staff, "issuer-ended")
        for column, kept in (("pin", has_pin(wanted.role)), ("password", has_password(wanted.role))):
            if not kept:
                tx.conn.execute(CREDENTIALS.update().filter_by(staff_id=staff).values({column: None}))
        tx.record(StaffChanged(before, wanted))
        return wanted


@dataclass(frozen=True, slots=True)
class Lack:
    """The secrets that someone's role signs in with, and that they do not have."""

    person: StaffRecord
    secrets: list[SecretKind]

    def __str__(self) -> str:
        lacks = " and no ".join(SECRET_NAMES[secret] for secret in self.secrets)
        uses = ", or ".join(_USES[secret] for secret in self.secrets)
        return f"{self.person.name} has no {lacks} yet, so cannot {uses}."


_USES: dict[SecretKind, str] = {
    "pin": "use their badge at a table's tablet",
    "password": "sign in from a phone or a desk",
}


def lack_of(conn: Connection, person: StaffRecord) -> Lack | None:
    """None if they have all that their role needs, or are switched off."""
    secrets = roster.origins(conn, person.id)[person.id].lacking(person.role)
    return Lack(person, secrets) if secrets and person.active else None


def resets_own(actor: Actor | None, staff: StaffRecord) -> bool:
    return actor is not None and actor.id == staff.id and actor.issuer is None


def reset(service: Service, actor: Actor | None, staff: StaffRecord, chosen: Secrets, seen: Seen = None) -> Secrets:
    """New secrets, which are one-time unless they are the actor's own. It ends every login and lifts every lock-out."""
    if actor:
        actor.require_own_login("give out secrets")
    with service.database.read() as conn:
        secrets = chosen.for_person(staff, room_settings(conn))
    hashed = secrets.hashed(service, "own" if resets_own(actor, staff) else "one-time")
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        now = by_id(tx.conn, staff.id)
        editable(tx.conn, now).require_unchanged(seen)
        editable(tx.conn, now).require_unchanged([editable(tx.conn, staff).version])  # the secrets were made to fit it
        tx.conn.execute(CREDENTIALS.update().filter_by(staff_id=staff.id).values(NO_SECRETS | hashed))
        attempts.forget(tx, staff.id)
        _shut_out(tx, staff.id, "secrets-reset")
        tx.record(SecretsReset(staff.id))
    return secrets


def by_id(conn: Connection, staff: int) -> StaffRecord:
    row = conn.execute(select(STAFF).where(STAFF.c.id == staff)).first()
    if row is None:
        raise Refusal("not-found", f"There is no staff member {staff}.")
    return StaffRecord(**row._asdict())


def editable_lock_outs(lock_outs: list[attempts.ListedLockOut]) -> Editable:
    held = {each.secret: f"locked at {', '.join(each.sources)} until {each.until[:16]} UTC" for each in lock_outs}
    return Editable(
        "Their lock-out", {f"the {name}": held.get(secret, "not locked") for secret, name in SECRET_NAMES.items()}
    )


def unlock(service: Service, actor: Actor | None, staff: int, seen: Seen = None) -> None:
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        editable_lock_outs(attempts.lock_outs_of(service, tx.conn, staff)).require_unchanged(seen)
        if not attempts.forget(tx, staff):
            raise Refusal("no-change", "They are not locked out.")
        tx.record(LockOutLifted(staff))


def _shut_out(tx: Transaction, staff: int, why: WhyEnded) -> None:
    logins.end(tx, LOGINS.c.staff_id == staff, why)
    logins.vacate(tx, TABLES.c.dealer_id == staff)


def _require_free(conn: Connection, record: StaffRecord) -> None:
    if holder := conn.scalar(select(STAFF.c.name).where(STAFF.c.badge == record.badge, STAFF.c.id != record.id)):
        raise Refusal("already-exists", f"Badge {record.badge} is already {holder}'s.", field="badge")
