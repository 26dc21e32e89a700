"""Checking PINs and passwords, with lock-outs; and making tokens."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256
from typing import Literal

from argon2.exceptions import VerificationError
from sqlalchemy import Connection, select

from dealerassist.room.events import LoginFailed
from dealerassist.rules.refusal import Refusal
from dealerassist.service.actors import STAFF
from dealerassist.service.core import Service
from dealerassist.store.database import LOCK_SECONDS
from dealerassist.store.models import Attempt, Credential, Tally, core

ATTEMPTS, CREDENTIALS = core(Attempt), core(Credential)
MOST_FAILURES = 5
LOCK_OUT = timedelta(minutes=5)

# No letters or digits that look alike.
_READABLE = "abcdefghjkmnpqrstuvwxyz23456789"


@dataclass(frozen=True, slots=True)
class Source:
    """Where a secret was typed. A lock-out holds for one account there, so nobody can lock a dealer out from afar."""

    name: str
    tablet: int | None = None


def new_token() -> str:
    return secrets.token_urlsafe(32)


def new_code(groups: int) -> str:
    return "-".join("".join(secrets.choice(_READABLE) for _ in range(4)) for _ in range(groups))


def new_pin() -> str:
    return f"{secrets.randbelow(10**6):06}"


def digest(token: str) -> bytes:
    """Tokens are long and random, so a fast hash is enough."""
    return sha256(token.encode(errors="replace")).digest()


def need_quiet(service: Service, source: Source) -> None:
    if not service.failures.allows(source.name, spend=0):
        raise Refusal("too-many-requests", "Too many wrong tries have come from this device. Wait a minute.")


def check_secret(
    service: Service, badge: str, secret: str, how: Literal["pin", "password", "signature"], source: Source
) -> int:
    """The id of the staff member whose secret this is."""
    need_quiet(service, source)
    with service.database.read() as conn:
        stored = CREDENTIALS.c.password if how == "password" else CREDENTIALS.c.pin
        query = select(STAFF.c.id, stored).join_from(STAFF, CREDENTIALS, CREDENTIALS.c.staff_id == STAFF.c.id)
        found = conn.execute(query.where(STAFF.c.badge == badge.strip(), STAFF.c.active)).first()
    # An unknown badge is locked out as a real one is. It may be a secret in the wrong box, so 12 bits of it are kept.
    staff, hashed = found or (-1 - int.from_bytes(digest(badge)) % 4096, None)
    _failures_so_far(service, staff, source)
    with _turn_to_hash(service, at_a_table=how != "password"):
        failures = _failures_so_far(service, staff, source)
        if _matches(service, hashed, secret):
            if failures:
                _count(service, staff, source, None)
            return staff
        service.failures.allows(source.name)
        _count(service, staff, source, how)
    raise Refusal("wrong-secret", f"That badge number and {'password' if how == 'password' else 'PIN'} do not match.")


def _failures_so_far(service: Service, staff: int, source: Source) -> int:
    with service.database.read() as conn:
        failures = _failures(service, conn, staff, source)
    if failures >= MOST_FAILURES:
        service.failures.allows(source.name)
        raise Refusal("locked-out", f"That badge is locked on this device for {LOCK_OUT.seconds // 60} minutes.")
    return failures


@contextmanager
def _turn_to_hash(service: Service, at_a_table: bool) -> Iterator[None]:
    """One slow hash at a time in a worker, and few waiting. Tablets have a queue that no stranger can fill."""
    busy = Refusal("too-many-requests", "Many people are signing in. Try again in a moment.")
    queue = service.pins_waiting if at_a_table else service.passwords_waiting
    if not queue.acquire(blocking=False):
        raise busy
    try:
        if not service.hashing.acquire(timeout=LOCK_SECONDS):
            raise busy
        try:
            yield
        finally:
            service.hashing.release()
    finally:
        queue.release()


def _matches(service: Service, hashed: str | None, secret: str) -> bool:
    if not hashed:
        service.hasher.hash(secret)  # so that an unknown badge takes as long as a known one
        return False
    try:
        return service.hasher.verify(hashed, secret)
    except VerificationError:
        return False


def _failures(service: Service, conn: Connection, staff: int, source: Source) -> int:
    query = select(ATTEMPTS.c.failures).filter_by(staff_id=staff, source=source.name)
    return conn.scalar(query.where(ATTEMPTS.c.last > service.now(-LOCK_OUT))) or 0


def _count(service: Service, staff: int, source: Source, failed: str | None) -> None:
    """Add a failure, or forget them all."""
    with service.transaction(None, "signed-in") as tx:
        tx.conn.execute(select(core(Tally).c.id).with_for_update())  # one count at a time, across workers
        failures = _failures(service, tx.conn, staff, source) + 1
        tx.conn.execute(ATTEMPTS.delete().filter_by(staff_id=staff, source=source.name))
        if failed:
            row = {"staff_id": staff, "source": source.name, "failures": failures, "last": service.now()}
            tx.conn.execute(ATTEMPTS.insert(), row)
            if staff > 0 and (source.tablet or service.logged_failures.allows(None)):
                tx.device = source.tablet
                tx.record(LoginFailed(staff, failed, source.name, failures >= MOST_FAILURES))
