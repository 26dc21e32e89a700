"""Retiring a table, and bringing it back."""

from dataclasses import dataclass, replace

from sqlalchemy import Connection, select

from dealerassist.common.refusal import Refusal
from dealerassist.room import table_setup
from dealerassist.room.fee_schedules import fees_in_words, on_schedule
from dealerassist.service.auth import logins
from dealerassist.service.auth.actors import Actor
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import schedule_rows, table_state
from dealerassist.store.projections import DIFFERENCES, room_settings
from dealerassist.store.table_state import TABLES
from dealerassist.table.any_table import AnyTable
from dealerassist.table.closing import round_name
from dealerassist.table.retirement import TableReinstated, TableRetired

MAX_ROUNDS_NAMED = 5


def why_not_yet(conn: Connection, table: AnyTable) -> str | None:
    """What has to be done before this table can be retired, if anything."""
    if table.box:
        return f"Table {table.id} is open. A supervisor must close it first."
    if table.call:
        return f"The dealer at table {table.id} has called the floor. A supervisor must answer first."
    unsettled = select(DIFFERENCES.c.number).filter_by(table_id=table.id, resolution="open").distinct()
    if numbers := conn.scalars(unsettled.order_by(DIFFERENCES.c.number)).all():
        rounds = ", ".join(map(round_name, numbers[:MAX_ROUNDS_NAMED]))
        more = f" and {len(numbers) - MAX_ROUNDS_NAMED} more" if len(numbers) > MAX_ROUNDS_NAMED else ""
        return f"Someone is still over or short at table {table.id}. A supervisor must first settle {rounds}{more}."
    return None


def retire(service: Service, actor: Actor | None, table_id: str) -> AnyTable:
    """A dealer who is waiting at the closed table is taken off it."""
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        table = table_state.load(tx.conn, table_id, lock=True)
        if table.retired:
            raise Refusal("no-change", f"Table {table.id} is already retired.")
        if why := why_not_yet(tx.conn, table):
            raise Refusal("in-use", why)
        logins.vacate(tx, TABLES.c.id == table.id)
        return tx.advance(table_state.load(tx.conn, table.id), [TableRetired()])


@dataclass(frozen=True, slots=True)
class Reinstated:
    table: AnyTable
    about_its_fees: str  # empty if they are as they were

    def __str__(self) -> str:
        return f"Table {self.table.id} is back in service, and closed. {self.about_its_fees}".strip()


def reinstate(service: Service, actor: Actor | None, table_id: str) -> Reinstated:
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        table = table_state.load(tx.conn, table_id, lock=True)
        if not table.retired:
            raise Refusal("no-change", f"Table {table.id} is not retired.")
        return _rejoin_its_schedule(tx, tx.advance(table, [TableReinstated()]))


def _rejoin_its_schedule(tx: Transaction, table: AnyTable) -> Reinstated:
    """Its fee schedule went on without it, and may have been changed or retired."""
    label, room = table.rules.fee_schedule, room_settings(tx.conn)
    schedule = next((each for each in schedule_rows.current(tx.conn) if label and each.label.id == label.id), None)
    if label is None or (schedule and schedule.label == label):
        return Reinstated(table, "")

    why_not = "has been retired"
    if schedule:
        try:
            event = table_setup.change(table, on_schedule(table.rules, schedule), room)
        except Refusal as refusal:
            why_not = f"no longer suits it ({refusal.detail.rstrip('.')})"
        else:
            return Reinstated(tx.advance(table, [event]), f"Its fee schedule has changed, and is now {schedule}.")

    table = tx.advance(table, [table_setup.change(table, replace(table.rules, fee_schedule=None), room)])
    kept = f"So it keeps its old fees as its own: {fees_in_words(table.rules.fees)}. Check them before it opens."
    return Reinstated(table, f"Its fee schedule “{label.name}” {why_not}. {kept}")
