"""The count of each drop box, and signing reports off."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, Row, bindparam, select

from dealerassist.common.money import dollars
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.room import naming
from dealerassist.room.proof_events import BoxCounted, SignedOff
from dealerassist.service.auth.actors import Actor
from dealerassist.service.edit_versions import Editable, Seen
from dealerassist.service.transaction import Service
from dealerassist.store import buy_ins, drops, log, partial_room, table_state
from dealerassist.store.boxes import BOXES
from dealerassist.store.projections import COUNTS, room_settings, today

_LATEST_FIRST = (
    select(COUNTS.c.amount)
    .filter_by(table_id=bindparam("table"), placed=bindparam("placed"))
    .order_by(COUNTS.c.seq.desc())
)


@dataclass(frozen=True, slots=True)
class Count:
    table: str
    placed: int
    amount: int
    counters: tuple[str, ...]
    seen: Seen = field(default=None, compare=False)  # the version of the box's count that this is to replace


def counters_in(text: str) -> tuple[str, ...]:
    """Commas part names only where nothing else does, since `Lee, Ann; Cruz, Bo` is two people."""
    names = [name for name in re.split(r"[;\n]" if re.search(r"[;\n]", text) else r"[,&]| and ", text) if name.strip()]
    if not names or not all(any(map(str.isalpha, name)) for name in names):  # as when 1,250 spills over in a CSV
        raise Refusal("bad-request", f"The counters are given by name, not as {quoted(text)}.", field="counters")
    return tuple(naming.name(name, "a counter") for name in names)


def latest_count(conn: Connection, table: str, placed: int) -> int | None:
    amount: int | None = conn.scalar(_LATEST_FIRST, {"table": table, "placed": placed})
    return amount


@dataclass(frozen=True, slots=True)
class RecordedCount:
    amount: int
    counters: str


def history(conn: Connection, table: str, placed: int) -> list[RecordedCount]:
    """Every count of one use of a box, oldest first."""
    query = select(COUNTS.c.amount, COUNTS.c.counters).filter_by(table_id=table, placed=placed)
    return [RecordedCount(**row._asdict()) for row in conn.execute(query.order_by(COUNTS.c.seq))]


def editable(amount: int | None, counters: str) -> Editable:
    """A box's latest count."""
    return Editable("This box", {"its count": "empty" if amount is None else f"{dollars(amount)}, by {counters}"})


def editable_box(conn: Connection, table: str, placed: int) -> Editable:
    counted = history(conn, table, placed)
    return editable(counted[-1].amount, counted[-1].counters) if counted else editable(None, "")


def box_that_came_off(conn: Connection, table: str, placed: int) -> Row[Any]:
    box = conn.execute(select(BOXES).filter_by(table_id=table, placed=placed)).first()
    if box is None or box.removed is None:
        raise Refusal("not-found", f"No such box has come off table {table}.")
    return box


def record(service: Service, actor: Actor | None, counts: Iterable[Count]) -> list[BoxCounted]:
    """A recount is a new entry, and the first figure stays."""
    with service.transaction(actor, "count", whole_room=True) as tx:
        threshold = room_settings(tx.conn).count_threshold
        recorded = []
        for count in counts:
            table = table_state.load(tx.conn, count.table)
            box = box_that_came_off(tx.conn, table.id, count.placed)
            editable_box(tx.conn, table.id, count.placed).require_unchanged(count.seen)
            was = latest_count(tx.conn, table.id, count.placed)
            partial_room.require_whole(tx.conn)
            computed = drops.in_box(tx.conn, table.id, count.placed) + buy_ins.in_box(tx.conn, table.id, count.placed)
            event = BoxCounted(count.placed, box.label, count.amount, count.counters, was, computed, threshold)
            tx.record(event, table)
            recorded.append(event)
        return recorded


def sign_off(service: Service, actor: Actor, signed: SignedOff) -> None:
    """Its `size` is the point of the log that the reviewer saw, so that nothing later passes as reviewed."""
    with service.transaction(actor, "count") as tx:
        if signed.size > log.head(tx.conn).size or signed.first > signed.last:
            raise Refusal("bad-request", "No report was taken at that point, or of those days.")
        if signed.last > today(tx.conn).date:
            raise Refusal("bad-request", f"Gaming day {signed.last} has not begun, so it cannot be signed off.")
        tx.record(signed)
