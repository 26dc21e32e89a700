"""Idempotency keys. The key, a hash of the request and the reply are stored in the command's own transaction."""

import re
from collections.abc import Callable, Sequence
from datetime import timedelta
from hashlib import sha256
from typing import Any

import orjson
import zstandard
from sqlalchemy import BindParameter, ClauseElement, Connection, or_, select
from sqlalchemy.exc import IntegrityError

from dealerassist.common.refusal import Refusal
from dealerassist.room.roles import Right
from dealerassist.service.auth.actors import Actor
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store.models import StoredReply, core
from dealerassist.store.prepared import Prepared, PreparedForMany

REPLIES = core(StoredReply)
KEY_LASTS = timedelta(days=7)  # must stay longer than the tablet's own, in web/static/lost_records.js
_WORTH_PACKING = 400  # bytes of JSON


def _select_replies(ids_and_keys: list[BindParameter[Any]]) -> ClauseElement:
    """The parameters alternate: a staff id, its key, the next staff id, and so on."""
    pairs = zip(ids_and_keys[::2], ids_and_keys[1::2], strict=True)
    matches = [(REPLIES.c.staff_id == staff) & (REPLIES.c.key == key) for staff, key in pairs]
    return select(REPLIES.c.staff_id, REPLIES.c.key, REPLIES.c.digest, REPLIES.c.reply).where(or_(*matches))


_FIND = PreparedForMany(_select_replies)
_STORE = Prepared(REPLIES.insert())

# What was done, or {"error": {"code": ..., "detail": ...}}. A tap's has a "language" too, unless it is English.
Reply = dict[str, Any]


def checked_key(text: str, header: str) -> str:
    if not re.fullmatch(r"[\x21-\x7e]{1,128}", text):
        raise Refusal("bad-request", f"A command's {header} header needs 1 to 128 visible characters.")
    return text


class IdempotencyKey:
    def __init__(self, actor: Actor, text: str, *request: object) -> None:
        self.staff_id = actor.id
        self.text = checked_key(text, "Idempotency-Key")
        self.digest = sha256(orjson.dumps(request, option=orjson.OPT_SORT_KEYS)).digest()

    def first_reply(self, conn: Connection) -> Reply | None:
        return first_replies(conn, [self])[0]


def first_replies(conn: Connection, keys: Sequence[IdempotencyKey]) -> list[Reply | None]:
    """The reply stored under each key, or None. A key that was used for a different request is refused."""
    ids_and_keys = [part for key in keys for part in (key.staff_id, key.text)]
    stored = {(staff_id, text): (digest, reply) for staff_id, text, digest, reply in _FIND.all(conn, ids_and_keys)}
    replies: list[Reply | None] = []
    for key in keys:
        if (key.staff_id, key.text) not in stored:
            replies.append(None)
            continue
        digest, reply = stored[key.staff_id, key.text]
        if digest != key.digest:
            raise _reused()
        replies.append(unpacked(reply))
    return replies


def is_stored(conn: Connection, actor: Actor, text: str) -> bool:
    return bool(_FIND.all(conn, [actor.id, text]))


def store_replies(tx: Transaction, replies: Sequence[tuple[IdempotencyKey, Reply]]) -> None:
    now = tx.service.now()
    rows = [
        {"staff_id": key.staff_id, "key": key.text, "digest": key.digest, "reply": _packed(reply), "at": now}
        for key, reply in replies
    ]
    _STORE.run_each(tx.conn, rows)


def _packed(reply: Reply) -> bytes:
    written = orjson.dumps(reply)
    return zstandard.compress(written) if len(written) >= _WORTH_PACKING else written


def unpacked(stored: bytes) -> Reply:
    reply: Reply = orjson.loads(zstandard.decompress(stored) if stored.startswith(zstandard.FRAME_HEADER) else stored)
    return reply


def clash(error: IntegrityError) -> Exception:
    """The exception to raise. A key that is sent to two tables at the same moment is caught only as it is stored."""
    return _reused() if REPLIES.name in str(error.orig) else error


def _reused() -> Refusal:
    return Refusal("key-reused", "That Idempotency-Key was used for a different command.")


def run_once(
    service: Service, actor: Actor, right: Right, key: IdempotencyKey, act: Callable[[Service], Reply]
) -> Reply:
    """Carry out a use case that has a transaction of its own, inside one that also keeps its reply."""
    with service.transaction(actor, right, whole_room=True) as tx:
        reply = key.first_reply(tx.conn)
        if reply is None:
            reply = act(service.joined(tx))
            store_replies(tx, [(key, reply)])
        return reply
