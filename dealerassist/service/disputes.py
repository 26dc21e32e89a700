"""Recording a complaint about a closed round that changes no money."""

from dataclasses import replace

from sqlalchemy import Connection

from dealerassist.common.refusal import Refusal
from dealerassist.room.round_events import DisputeRecorded
from dealerassist.service import queries, round_people
from dealerassist.service.auth import signatures
from dealerassist.service.auth.actors import Actor
from dealerassist.service.corrections import dealers_of, frames, last_ruled
from dealerassist.service.round_rules import rules_of_round
from dealerassist.service.transaction import Service
from dealerassist.store import table_state
from dealerassist.table.any_table import AnyTable, new_table


def seat_count_of(conn: Connection, table: AnyTable, round: queries.RoundSummary) -> int:
    """The table may have changed its game since."""
    return new_table(table.id, rules_of_round(conn, table, round.seq) or table.rules).seat_count


def record_dispute(service: Service, actor: Actor, table_id: str, number: int, dispute: DisputeRecorded) -> None:
    with service.transaction(actor, "sign") as tx:
        table = table_state.load(tx.conn, table_id)
        round = queries.closed_round(tx.conn, table.id, number)
        signatures.require(tx.conn, "dispute", actor, None, dealers_of(tx.conn, round))
        seats = seat_count_of(tx.conn, table, round)
        if dispute.seat and dispute.seat > seats:
            why = f"There is no seat {dispute.seat}: table {table.id} had {seats} in that round."
            raise Refusal("bad-request", why, field="seat")
        played = frames(tx.conn, table.id, round.number)
        seated = played[-1].table.seats if played else {}
        patron = round_people.patron_in_seat(dispute.seat, seated, last_ruled(tx.conn, round.latest))
        tx.record(replace(dispute, patron=patron), table, round.number)
