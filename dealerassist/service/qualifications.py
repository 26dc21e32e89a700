"""Who may take which game's tables, and a supervisor's say-so."""

from sqlalchemy import Connection

from dealerassist.common.refusal import Refusal
from dealerassist.room.exams import QualificationGiven, QualificationRemoved, game_name, game_of
from dealerassist.room.roles import RIGHTS
from dealerassist.room.staff_record import StaffRecord
from dealerassist.service import roster
from dealerassist.service.auth.actors import Actor
from dealerassist.service.transaction import Service
from dealerassist.store import exam_rows, log
from dealerassist.store.projections import room_settings
from dealerassist.table.any_table import AnyTable


def needing_a_pass(conn: Connection, actor: Actor, tables: list[AnyTable]) -> set[str]:
    """The ids of those that this person may not take, for want of a pass or an approval.

    So that no table is stranded, a supervisor needs neither, nor does a dealer who moves their table to another tablet.
    """
    if actor.role != "dealer" or not room_settings(conn).requires_pass:
        return set()
    qualified = {each.game for each in exam_rows.qualifications(conn, staff=actor.id)}
    not_theirs = [table for table in tables if not (table.dealer and table.dealer.staff == actor.id)]
    return {table.id for table in not_theirs if game_of(table.rules) not in qualified}


def may_take(conn: Connection, actor: Actor, table: AnyTable) -> bool:
    return not needing_a_pass(conn, actor, [table])


def everyone_who_deals(conn: Connection) -> list[StaffRecord]:
    return [person for person in roster.everyone(conn) if person.active and "deal" in RIGHTS[person.role]]


def someone_who_deals(conn: Connection, staff: int) -> StaffRecord:
    for person in everyone_who_deals(conn):
        if person.id == staff:
            return person
    raise Refusal("not-found", f"No dealer or supervisor who is switched on has the id {staff}.")


def reason_for(conn: Connection, qualification: exam_rows.Qualification) -> str:
    """What the supervisor typed. A pass has none."""
    event = log.entry_at(conn, qualification.seq).event
    return event.reason if isinstance(event, QualificationGiven) else ""


def give(service: Service, actor: Actor, staff: int, game: str, reason: str) -> StaffRecord:
    with service.transaction(actor, "sign", whole_room=True) as tx:
        person = someone_who_deals(tx.conn, staff)
        if person.id == actor.id:
            raise Refusal("cannot-sign", "You cannot approve yourself. Ask another supervisor, or take the test.")
        if exam_rows.qualifications(tx.conn, staff=person.id, game=game):
            raise Refusal("no-change", f"{person.name} already has a pass or an approval for {game_name(game)}.")
        tx.record(QualificationGiven(person.id, game, _checked(reason)))
        return person


def remove(service: Service, actor: Actor, staff: int, game: str, reason: str) -> StaffRecord:
    """They keep any table that they hold, until they leave it."""
    with service.transaction(actor, "sign", whole_room=True) as tx:
        person = someone_who_deals(tx.conn, staff)
        if not exam_rows.qualifications(tx.conn, staff=person.id, game=game):
            raise Refusal("no-change", f"{person.name} has no pass or approval for {game_name(game)}.")
        tx.record(QualificationRemoved(person.id, game, _checked(reason)))
        return person


def _checked(reason: str) -> str:
    if not reason.strip():
        raise Refusal("bad-request", "Give a reason.", field="reason")
    return reason.strip()
