"""Saying how the differences that a correction found were settled."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row, select

from dealerassist.common.refusal import Refusal, quoted
from dealerassist.room.corrections.figures import (
    Resolution,
)
from dealerassist.room.round_events import RESOLVED, DifferenceResolved
from dealerassist.service import queries, round_books
from dealerassist.service.auth import signatures
from dealerassist.service.auth.actors import Actor
from dealerassist.service.corrections import books_of, dealers_of
from dealerassist.service.edit_versions import Editable, Seen
from dealerassist.service.transaction import Service
from dealerassist.store import table_state
from dealerassist.store.projections import DIFFERENCES
from dealerassist.table.parties import Party, party_with_id


def editable_difference(party: Party, resolution: Resolution) -> Editable:
    return Editable(f"The difference of {party}", {"it": RESOLVED[resolution]})


def resolve(
    service: Service, actor: Actor, correction: int, who: str, resolution: Resolution, note: str, seen: Seen = None
) -> None:
    with service.transaction(actor, "sign", whole_room=True) as tx:
        row = _difference(tx.conn.execute(select(DIFFERENCES).filter_by(seq=correction)).all(), correction, who)
        round = queries.closed_round(tx.conn, row.table_id, row.number)
        signatures.require(tx.conn, "resolution", actor, None, dealers_of(tx.conn, round))
        party = party_with_id(row.party)
        editable_difference(party, row.resolution).require_unchanged(seen)
        if row.resolution == resolution:
            raise Refusal("no-change", "That is recorded already.")
        event = DifferenceResolved(correction, party, row.resolution, resolution, note)
        tx.record(event, table_state.load(tx.conn, row.table_id), row.number)


def resolve_several(
    service: Service,
    actor: Actor,
    table_id: str,
    number: int,
    resolutions: Sequence[tuple[int, str, Resolution]],
    note: str,
    seen: Seen = None,
) -> int:
    """Each is a correction's entry, a party, and how it was settled. Returns how many of them are new."""
    with service.transaction(actor, "sign", whole_room=True) as tx:
        table = table_state.load(tx.conn, table_id)
        round = queries.closed_round(tx.conn, table.id, number)
        round_books.editable(books_of(tx.conn, table, round)).require_unchanged(seen)
        rows = tx.conn.execute(select(DIFFERENCES).filter_by(table_id=table.id, number=number)).all()
        wanted = {_difference(rows, correction, who): how for correction, who, how in resolutions}
        changed = {row: how for row, how in wanted.items() if row.resolution != how}
        if not changed:
            raise Refusal("no-change", "That is recorded already.")
        for row, how in changed.items():
            resolve(service.joined(tx), actor, row.seq, row.party, how, note)
        return len(changed)


def _difference(rows: Sequence[Row[Any]], correction: int, who: str) -> Row[Any]:
    for row in rows:
        if row.seq == correction and party_with_id(row.party).is_called(who):
            return row
    raise Refusal(
        "not-found",
        f"Entry {correction} has no difference for {quoted(who)}, or a later correction has replaced it. "
        "Load the round again, to see what is open now.",
    )
