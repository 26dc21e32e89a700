"""What an action is, and how one is carried out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from marshmallow import Schema, fields
from werkzeug.datastructures import MultiDict

from dealerassist.common.fields import load
from dealerassist.common.refusal import Refusal
from dealerassist.room.roles import Right
from dealerassist.service.auth import signatures
from dealerassist.service.auth.actors import Actor
from dealerassist.service.auth.signatures import Signature
from dealerassist.service.command_schemas import SignatureSchema
from dealerassist.service.edit_versions import Seen
from dealerassist.service.idempotency import IdempotencyKey, Reply, run_once
from dealerassist.service.transaction import Service

Form = MultiDict[str, str]


@dataclass(frozen=True, slots=True)
class ActionCall:
    service: Service
    actor: Actor
    signature: Signature | None
    seen: Seen = None

    @property
    def second(self) -> Signature:
        assert self.signature
        return self.signature


@dataclass(frozen=True, slots=True)
class Action:
    where: str  # its REST method and path
    right: Right
    schema: Schema
    run: Callable[..., Reply]
    status: int
    secret: bool  # its request or its reply holds one, so it is never stored under a key
    edits: bool  # it replaces something, so it takes the version that its sender saw
    from_form: Callable[[Form], dict[str, Any]] | None  # for a form that is not one input a field


ACTIONS: dict[str, Action] = {}


def action(
    where: str,
    right: Right,
    takes: Mapping[str, fields.Field[Any]],
    *,
    status: int = 200,
    signed: bool = False,
    secret: bool = False,
    edits: bool = False,
    from_form: Callable[[Form], dict[str, Any]] | None = None,
) -> Callable[[Callable[..., Reply]], None]:
    def register(run: Callable[..., Reply]) -> None:
        second = fields.Nested(SignatureSchema, required=True, metadata={"description": "The second signature."})
        schema = Schema.from_dict(
            {**takes, **({"supervisor": second} if signed else {})}, name=run.__name__.title().replace("_", "")
        )
        ACTIONS[run.__name__] = Action(where, right, schema(), run, status, secret, edits, from_form)

    return register


def perform(
    service: Service,
    actor: Actor,
    name: str,
    in_path: dict[str, Any],
    body: Any,
    key_text: str | None,
    seen: Seen = None,
) -> Reply:
    chosen = ACTIONS[name]
    given = load(chosen.schema, body)
    second = given.pop("supervisor", None)
    sent = {field: value for field, value in body.items() if field != "supervisor"}
    key = None if chosen.secret or key_text is None else IdempotencyKey(actor, key_text, name, in_path, sent)
    with service.database.read() as conn:
        if key and (first := key.first_reply(conn)):
            return first
    signature = signatures.check(service, actor, second, name) if second else None

    def run(within: Service) -> Reply:
        return chosen.run(ActionCall(within, actor, signature, seen), **in_path, **given)

    try:
        return run_once(service, actor, chosen.right, key, run) if key else run(service)
    except Refusal as refusal:
        if refusal.code != "sign-in-needed":  # its detail may quote a name or a card, which the log must not hold
            signatures.deny(
                service, actor, name.replace("_", "-"), Refusal(refusal.code, refusal.code.replace("-", " "))
            )
            refusal.is_counted = True
        raise
