"""A tap, from its arrival to its commit."""

import re
from collections.abc import Callable
from dataclasses import asdict, replace
from datetime import timedelta
from hashlib import sha256
from itertools import count
from typing import Any

import orjson
from sqlalchemy import bindparam, select
from sqlalchemy.exc import IntegrityError

from dealerassist.room.roles import RIGHTS
from dealerassist.rules.refusal import Refusal
from dealerassist.service import facts, patrons
from dealerassist.service.core import STAFF, Actor, Service, Transaction
from dealerassist.service.orders import NEW_PATRON, Order
from dealerassist.service.secrets import Source, check_secret
from dealerassist.service.sign_in import hand_over
from dealerassist.store import tables
from dealerassist.store.models import StoredReply, core
from dealerassist.table import commands as c
from dealerassist.table.decide import decide, need_to_hold
from dealerassist.table.event import Event
from dealerassist.table.prompt import prompt
from dealerassist.table.state import Table

REPLIES = core(StoredReply)
KEY_LASTS = timedelta(days=7)
_FIND_REPLY = select(REPLIES.c.digest, REPLIES.c.reply).where(
    REPLIES.c.staff_id == bindparam("staff"), REPLIES.c.key == bindparam("key")
)
_STORE_REPLY = REPLIES.insert()

# What was done, or {"error": {"code": ..., "detail": ...}}.
Reply = dict[str, Any]


def submit(service: Service, actor: Actor, table_id: str, order: Order, key: str) -> Reply:
    """Carry an order out once, however often it is sent.

    What the table refuses is returned, having been logged and stored under the key. A `Refusal` is raised only
    where nothing is stored, so that the same key can be tried again.
    """
    if not re.fullmatch(r"[\x21-\x7e]{1,128}", key):
        raise Refusal("bad-request", "A command needs an Idempotency-Key header of 1 to 128 visible characters.")
    signer = _signer(service, actor, table_id, order, key)
    with service.transaction(actor, "deal", whole_room=isinstance(order.command, c.Take)) as tx:
        table = tables.load(tx.conn, table_id, lock=True)
        sent = orjson.dumps([table.id, order.command.name, order.arguments], option=orjson.OPT_SORT_KEYS)
        digest = sha256(sent).digest()
        if earlier := tx.conn.execute(_FIND_REPLY, {"staff": actor.id, "key": key}).first():
            if earlier.digest != digest:
                raise _key_reused()
            reply: Reply = orjson.loads(earlier.reply)
            return reply
        context = facts.context(service, tx.conn, actor, signer)
        try:
            command, events = _decided(tx, table, order, context)
        except Refusal as refusal:
            tx.refused(order.command.name, order.arguments, refusal, table)
            reply = {"error": {"code": refusal.code, "detail": refusal.detail}}
            if refusal.code == "needs-supervisor":  # not kept, so that the same key may come back signed
                return reply
        else:
            reply = _carry_out(tx, actor, table, command, events, context)
        row = {"staff_id": actor.id, "key": key, "digest": digest, "reply": orjson.dumps(reply), "at": service.now()}
        try:
            tx.conn.execute(_STORE_REPLY, row)
        except IntegrityError:  # sent to another table at the same moment
            raise _key_reused() from None
        return reply


def _key_reused() -> Refusal:
    return Refusal("key-reused", "That Idempotency-Key was used for a different command.")


def _decided(tx: Transaction, table: Table, order: Order, context: c.Context) -> tuple[c.Command, list[Event]]:
    """Writes nothing, so stand-ins take the place of any placeholders."""
    need_to_hold(table, context.dealer, order.command)
    if order.version not in (None, table.version):
        raise Refusal("stale", "The table has changed since that screen, so the tap was not taken. Look again.")
    stand_ins = count(NEW_PATRON)
    command = _with_patrons(order.command, lambda p: next(stand_ins) if p == NEW_PATRON else patrons.get(tx.conn, p).id)
    return command, decide(table, command, context)


def _carry_out(
    tx: Transaction, actor: Actor, table: Table, command: c.Command, events: list[Event], context: c.Context
) -> Reply:
    named = _with_patrons(command, lambda p: patrons.placeholder(tx, table) if p >= NEW_PATRON else p)
    if named != command:
        events = decide(table, named, context)
    after = tx.advance(table, events)
    if isinstance(command, c.Take):
        hand_over(tx, actor, table)
    return {
        "table": table.id,
        "version": after.version,
        "round": table.number,
        "prompt": asdict(prompt(after, context)),
        "events": [{"type": kind, "data": data} for kind, data in (event.write() for event in events)],
    }


def _with_patrons(command: c.Command, swap: Callable[[int], int]) -> c.Command:
    match command:
        case c.Sit(patron=int(patron)) | c.Accept(patron=int(patron)):
            return replace(command, patron=swap(patron))
        case c.Stake(parts=parts) | c.Bet(parts=parts):
            return replace(command, parts=tuple(replace(p, patron=p.patron and swap(p.patron)) for p in parts))
    return command


def _signer(service: Service, actor: Actor, table_id: str, order: Order, key: str) -> int | None:
    """The supervisor whose PIN came with the order. It is slow to check, so it comes before any lock."""
    if order.signature is None:
        return None
    with service.database.read() as conn:
        if tables.load(conn, table_id).dealer != actor.dealer:
            return None  # so that PINs can be tried only by whoever holds the table
        if conn.execute(_FIND_REPLY, {"staff": actor.id, "key": key}).first():
            return None  # a repeat gets its first reply, however busy the hashing is
    source = Source(f"tablet {actor.tablet}" if actor.tablet else f"staff {actor.id}", actor.tablet)
    signer = check_secret(service, order.signature["badge"], order.signature["pin"], "signature", source)
    with service.database.read() as conn:
        role = conn.execute(select(STAFF.c.role).where(STAFF.c.id == signer)).scalar_one()
    if signer == actor.id or "sign" not in RIGHTS[role]:
        refusal = Refusal("cannot-sign", "That takes the PIN of a supervisor other than the one who is dealing.")
        deny(service, actor, order.command.name, refusal)
        raise refusal
    return signer


def deny(service: Service, actor: Actor, what: str, refusal: Refusal) -> None:
    """Log that a known person tried what they may not do."""
    with service.transaction(actor, "signed-in") as tx:
        tx.refused(what, {}, refusal)
