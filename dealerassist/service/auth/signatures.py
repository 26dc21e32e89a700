"""A second person's signature on what someone else is doing."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, select

from dealerassist.common.messages import say
from dealerassist.common.refusal import Refusal, about_field
from dealerassist.room.roles import RIGHTS
from dealerassist.service.auth.actors import STAFF, Actor
from dealerassist.service.auth.secrets import Proof, check_secret, source_of
from dealerassist.service.transaction import Service
from dealerassist.table import signing
from dealerassist.table.signing import Act, Signer


@dataclass(frozen=True, slots=True)
class Signature(Signer):
    proof: Proof | None = None  # none in the sample room's history, where no PIN is typed

    def require_still_good(self, conn: Connection) -> None:
        """Under the room's lock, so that no signature slips past a dismissal."""
        role = conn.execute(select(STAFF.c.role).filter_by(id=self.staff)).scalar_one()
        if (self.proof and not self.proof.still_holds(conn)) or (self.supervises and "sign" not in RIGHTS[role]):
            raise Refusal("cannot-sign", say("The record of the person who signed has just changed. Sign again."))


def check(service: Service, actor: Actor, given: dict[str, str], what: str) -> Signature:
    """Whose PIN this is, if they and the actor can sign together at all. It is slow, so it comes before any lock."""
    with about_field("pin"):
        proof = check_secret(service, given["badge"], given["pin"], "signature", source_of(actor))
    with service.database.read() as conn:
        role = conn.execute(select(STAFF.c.role).where(STAFF.c.id == proof.staff)).scalar_one()
    signature = Signature(proof.staff, "sign" in RIGHTS[role], proof)
    refusal = signing.refusal_of_pair(_as_signer(actor), signature)
    if proof.origin == "one-time":
        refusal = Refusal(
            "cannot-sign", say("Someone else set that PIN. Choose your own first: tap More, then Change a PIN.")
        )
    if refusal:
        refusal.field = "badge"
        deny(service, actor, what, refusal)
        raise refusal
    return signature


def require(conn: Connection, act: Act, actor: Actor, second: Signature | None, dealers: Collection[int]) -> None:
    if second:
        second.require_still_good(conn)
    signing.require_supervisor(act, _as_signer(actor), second, dealers)


def may_sign_alone(act: Act, actor: Actor, dealers: Collection[int]) -> bool:
    return signing.supervisor_for(act, _as_signer(actor), None, dealers) is not None


def _as_signer(actor: Actor) -> Signer:
    return Signer(actor.id, actor.may("sign"))


def deny(service: Service, actor: Actor, what: str, refusal: Refusal) -> None:
    """Log that a known person was refused."""
    with service.transaction(actor, "signed-in") as tx:
        tx.refused(what, {}, refusal)
