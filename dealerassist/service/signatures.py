"""A second person's signature on what someone else is doing."""

from dataclasses import dataclass

from sqlalchemy import select

from dealerassist.room.roles import RIGHTS
from dealerassist.rules.refusal import Refusal
from dealerassist.service.actors import STAFF, Actor
from dealerassist.service.core import Service
from dealerassist.service.secrets import Source, check_secret


@dataclass(frozen=True, slots=True)
class Signature:
    staff: int
    supervises: bool


def check(service: Service, actor: Actor, given: dict[str, str], what: str) -> Signature:
    """Two different people, of whom at least one is a supervisor. It is slow, so it comes before any lock."""
    source = Source(f"tablet {actor.tablet}" if actor.tablet else f"staff {actor.id}", actor.tablet)
    staff = check_secret(service, given["badge"], given["pin"], "signature", source)
    with service.database.read() as conn:
        role = conn.execute(select(STAFF.c.role).where(STAFF.c.id == staff)).scalar_one()
    signature = Signature(staff, "sign" in RIGHTS[role])
    if staff == actor.id:
        refusal = Refusal("cannot-sign", "One person cannot be both signatures. Someone else has to sign.")
    elif not (signature.supervises or actor.may("sign")):
        refusal = Refusal("cannot-sign", "One of the two has to be a supervisor.")
    else:
        return signature
    deny(service, actor, what, refusal)
    raise refusal


def deny(service: Service, actor: Actor, what: str, refusal: Refusal) -> None:
    """Log that a known person was refused."""
    with service.transaction(actor, "signed-in") as tx:
        tx.refused(what, {}, refusal)
