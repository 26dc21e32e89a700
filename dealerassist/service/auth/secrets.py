"""Checking PINs and passwords, with lock-outs; and making tokens."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Literal

from argon2.exceptions import VerificationError
from sqlalchemy import Connection, false, select

from dealerassist.audit.entry import stamp
from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal
from dealerassist.room.lock_outs import Source
from dealerassist.room.roles import SecretKind
from dealerassist.service.auth import attempts
from dealerassist.service.auth.actors import STAFF, Actor
from dealerassist.service.auth.attempts import ATTEMPTS
from dealerassist.service.roster import Origin
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store.database import LOCK_SECONDS
from dealerassist.store.models import Credential, core

CREDENTIALS = core(Credential)
FAR_AHEAD = timedelta(days=90)


# No letters or digits that look alike.
_READABLE = "abcdefghjkmnpqrstuvwxyz23456789"


@dataclass(frozen=True, slots=True)
class Proof:
    """Someone has just typed the right secret."""

    staff: int
    secret: SecretKind
    hashed: str
    origin: Origin

    def still_holds(self, conn: Connection) -> bool:
        """A secret is checked before any lock is taken, so it may have been replaced, or its owner switched off."""
        query = select(CREDENTIALS.c[self.secret]).join_from(STAFF, CREDENTIALS, CREDENTIALS.c.staff_id == STAFF.c.id)
        return bool(conn.scalar(query.where(STAFF.c.id == self.staff, STAFF.c.active)) == self.hashed)


def source_of(actor: Actor) -> Source:
    """What is typed under a token that was issued for someone else counts against its issuer."""
    return Source(tablet=actor.tablet, guesser=actor.issuer if actor.is_borrowed else actor.id)


def new_token() -> str:
    return secrets.token_urlsafe(32)


def new_code(groups: int) -> str:
    return "-".join("".join(secrets.choice(_READABLE) for _ in range(4)) for _ in range(groups))


def new_pin(digits: int) -> str:
    return str(secrets.randbelow(10**digits)).zfill(digits)


def digest(token: str) -> bytes:
    """Tokens are long and random, so a fast hash is enough."""
    return sha256(token.encode(errors="replace")).digest()


def require_quiet(service: Service, source: Source) -> None:
    if not service.failures.allows(str(source), spend=0):
        raise Refusal("too-many-requests", say("Too many wrong tries have come from this device. Wait a minute."))


def wrong_secret(secret: SecretKind) -> Refusal:
    if secret == "pin":
        return Refusal("wrong-secret", say("That badge number and PIN do not match."))
    return Refusal("wrong-secret", say("That badge number and password do not match."))


def check_secret(
    service: Service, badge: str, typed: str, how: Literal["pin", "password", "signature"], source: Source
) -> Proof:
    require_quiet(service, source)
    secret: SecretKind = "password" if how == "password" else "pin"
    with service.database.read() as conn:
        query = select(STAFF.c.id, CREDENTIALS.c[secret], CREDENTIALS.c[f"{secret}_origin"])
        query = query.join_from(STAFF, CREDENTIALS, CREDENTIALS.c.staff_id == STAFF.c.id)
        usable = STAFF.c.active & CREDENTIALS.c[secret].is_not(None)
        found = conn.execute(query.where(STAFF.c.badge == badge.strip(), usable)).first()
    origin: Origin
    if found:
        staff, hashed, origin = found
        target = attempts.Target(staff, secret)
    else:
        hashed = ""  # which nothing matches
        origin = "own"
        target = attempts.Target.unknown_badge(digest(badge.strip()), secret)
    attempts.require_not_locked_out(service, target, source)
    with _turn_to_hash(service, at_a_table=secret == "pin"):
        attempts.require_not_locked_out(service, target, source)  # again, after the tries that were ahead in the queue
        if origin == "one-time" and service.hasher.check_needs_rehash(hashed):
            service.hasher.hash(typed)  # a slip's hash is quick, and the time must not show whose code is unused
        if _matches(service, hashed, typed):
            attempts.note_right(service, target, source)
            return Proof(target.staff_id, secret, hashed, origin)
        service.failures.allows(str(source))
        refusal = wrong_secret(secret)
        refusal.is_counted = attempts.note_wrong(service, target, source, how)
    raise refusal


def forget_old_attempts(tx: Transaction, before: str) -> None:
    """Forget the wrong tries from before this time. Lock-outs lengthen for as long as their tries are kept."""
    attempts.notice_the_future(tx)
    by_a_fast_clock = ATTEMPTS.c.at > stamp(datetime.fromisoformat(before) + FAR_AHEAD) if before else false()
    tx.conn.execute(ATTEMPTS.delete().where((ATTEMPTS.c.at < before) | by_a_fast_clock & (ATTEMPTS.c.noticed < before)))


@contextmanager
def _turn_to_hash(service: Service, at_a_table: bool) -> Iterator[None]:
    """One slow hash at a time in a worker, and few waiting. Tablets have a queue that no stranger can fill."""
    busy = Refusal("too-many-requests", say("Many people are signing in. Try again in a moment."))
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
