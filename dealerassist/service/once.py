"""Idempotency keys. The key, a hash of the request and the reply are stored in the command's own transaction."""

import re
from collections.abc import Callable
from datetime import timedelta
from hashlib import sha256
from typing import Any

import orjson
from sqlalchemy import Connection, bindparam, select
from sqlalchemy.exc import IntegrityError

from dealerassist.room.roles import Right
from dealerassist.rules.refusal import Refusal
from dealerassist.service.core import Actor, Service, Transaction
from dealerassist.store.models import StoredReply, core
from dealerassist.store.prepared import Prepared

REPLIES = core(StoredReply)
KEY_LASTS = timedelta(days=7)
_FIND = Prepared(
    select(REPLIES.c.digest, REPLIES.c.reply).where(
        REPLIES.c.staff_id == bindparam("staff"), REPLIES.c.key == bindparam("key")
    )
)
_STORE = Prepared(REPLIES.insert())

# What was done, or {"error": {"code": ..., "detail": ...}}.
Reply = dict[str, Any]


class Key:
    def __init__(self, actor: Actor, text: str, *request: object) -> None:
        if not re.fullmatch(r"[\x21-\x7e]{1,128}", text):
            raise Refusal("bad-request", "A command needs an Idempotency-Key header of 1 to 128 visible characters.")
        self._staff, self._text = actor.id, text
        self._digest = sha256(orjson.dumps(request, option=orjson.OPT_SORT_KEYS)).digest()

    def first_reply(self, conn: Connection) -> Reply | None:
        digest, reply = _FIND.first(conn, {"staff": self._staff, "key": self._text}) or (None, None)
        if digest and digest != self._digest:
            raise _reused()
        return orjson.loads(reply) if reply else None

    def keep(self, tx: Transaction, reply: Reply) -> None:
        row = {"staff_id": self._staff, "key": self._text, "digest": self._digest, "reply": orjson.dumps(reply)}
        try:
            _STORE.run(tx.conn, {**row, "at": tx.service.now()})
        except IntegrityError:  # sent to another table at the same moment
            raise _reused() from None


def _reused() -> Refusal:
    return Refusal("key-reused", "That Idempotency-Key was used for a different command.")


def once(service: Service, actor: Actor, right: Right, key: Key, act: Callable[[Service], Reply]) -> Reply:
    """Carry out a use case that has a transaction of its own, inside one that also keeps its reply."""
    with service.transaction(actor, right, whole_room=True) as tx:
        reply = key.first_reply(tx.conn)
        if reply is None:
            reply = act(service.joined(tx))
            key.keep(tx, reply)
        return reply
