"""A tap, from its arrival to its commit."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import count
from typing import Any

from sqlalchemy import select

from dealerassist.room import naming
from dealerassist.rules.refusal import Refusal
from dealerassist.service import checkpoints, facts, patrons, signatures
from dealerassist.service.core import Actor, Service, Transaction
from dealerassist.service.once import Key, Reply
from dealerassist.service.orders import NEW_PATRON, Order
from dealerassist.service.sign_in import hand_over
from dealerassist.store import tables
from dealerassist.table import commands as c
from dealerassist.table.decide import decide, need_standing
from dealerassist.table.event import Event
from dealerassist.table.floor_commands import CloseTable
from dealerassist.table.prompt import prompt
from dealerassist.table.state import Table


def submit(service: Service, actor: Actor, table_id: str, order: Order, key_text: str) -> Reply:
    """Carry an order out once, however often it is sent.

    What the table refuses is returned, having been logged and stored under the key. A `Refusal` is raised only
    where nothing is stored, so that the same key can be tried again.
    """
    key = Key(actor, key_text, naming.table_id(table_id), order.command.name, order.arguments)
    signature = _signature(service, actor, table_id, order, key)
    with service.transaction(actor, "deal", whole_room=isinstance(order.command, c.Take)) as tx:
        table = tables.load(tx.conn, table_id, lock=True)
        if reply := key.first_reply(tx.conn):
            return reply
        context = facts.context(service, tx.conn, actor, signature)
        try:
            command, events = _decided(tx, table, order, context)
        except Refusal as refusal:
            tx.refused(order.command.name, _redacted(tx, order.arguments), refusal, table)
            reply = {"error": {"code": refusal.code, "detail": refusal.detail}}
            if refusal.code == "needs-supervisor":  # not kept, so that the same key may come back signed
                return reply
        else:
            reply = _carry_out(tx, actor, table, command, events, context)
        key.keep(tx, reply)
    if isinstance(order.command, CloseTable) and "error" not in reply:
        with suppress(Refusal):  # with no key here, upkeep says so every few seconds
            checkpoints.sign(service)
    return reply


def _decided(tx: Transaction, table: Table, order: Order, context: c.Context) -> tuple[c.Command, list[Event]]:
    """Writes nothing, so stand-ins take the place of any placeholders."""
    need_standing(table, context, order.command)
    if order.version not in (None, table.version) or order.round not in (None, table.number):
        raise Refusal("stale", "The table has changed since that screen, so the tap was not taken. Look again.")
    stand_ins = count(NEW_PATRON)

    def checked(patron: int) -> int:
        if patron != NEW_PATRON and not _on_record(tx, patron):
            raise Refusal("not-found", "There is no patron with that id. A card number is not one.")
        return next(stand_ins) if patron == NEW_PATRON else patron

    command = _with_patrons(order.command, checked)
    return command, decide(table, command, context)


def _on_record(tx: Transaction, patron: int) -> bool:
    return tx.conn.scalar(select(patrons.PATRONS.c.id).filter_by(id=patron)) is not None


def _redacted(tx: Transaction, arguments: dict[str, Any]) -> dict[str, Any]:
    """A number that is no patron's id may be their card's, which the log must not hold."""
    patron, kept = arguments.get("patron"), dict(arguments)
    if type(patron) is int and not _on_record(tx, patron):
        kept["patron"] = "unknown"
    if "pool" in arguments:
        kept["pool"] = [_redacted(tx, part) for part in arguments["pool"]]
    return kept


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


def _signature(service: Service, actor: Actor, table_id: str, order: Order, key: Key) -> signatures.Signature | None:
    if order.signature is None:
        return None
    with service.database.read() as conn:
        # A dealer can try PINs only at their own table, and a repeat gets its first reply however busy hashing is.
        if key.first_reply(conn) or not (actor.may("sign") or tables.load(conn, table_id).dealer == actor.dealer):
            return None
    return signatures.check(service, actor, order.signature, order.command.name)
