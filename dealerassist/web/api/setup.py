"""Reading what can be edited: the room, its tables' rules, fee schedules, staff, tablets, logins and boxes' counts."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any, TypedDict

from flask import Response
from flask_smorest import Blueprint
from sqlalchemy import Connection

from dealerassist.common.json_forms import write_json
from dealerassist.room.approved_limits import Spread
from dealerassist.room.fee_schedules import Kind, NamedSchedule
from dealerassist.room.settings import RoomSettings
from dealerassist.room.staff_record import StaffRecord
from dealerassist.rules.banked.bets.offered import PayTableSchema
from dealerassist.rules.fees import ScheduleLabel
from dealerassist.service import counts, fee_schedules, pay_tables, queries, rooms, roster, staff, tablets
from dealerassist.service.auth import attempts, logins
from dealerassist.store import schedule_rows, table_state
from dealerassist.store.projections import room_settings
from dealerassist.table.any_table import AnyTable
from dealerassist.web.api.answer_schema import schema_of
from dealerassist.web.api.fee_answers import FeeFields, fees_view
from dealerassist.web.api.routing import list_schema, route
from dealerassist.web.api.table_answers import RulesAnswer
from dealerassist.web.api.table_view import rules_view
from dealerassist.web.auth import service
from dealerassist.web.etags import etag, with_etag

routes = Blueprint("set-up", __name__, description="What can be edited, with the version to send as `If-Match`.")

_ORIGIN = "`own`, `one-time`, or `inherited` if someone else set it and it still works. Null if they have none."


@dataclass(frozen=True, slots=True, kw_only=True)
class ListedStaffAnswer(StaffRecord):
    locked_out: bool
    pin_origin: Annotated[str | None, _ORIGIN]
    password_origin: Annotated[str | None, _ORIGIN]
    etag: Annotated[str, "Send it as `If-Match` with an edit."]


class FeeScheduleAnswer(FeeFields):
    id: int
    name: str
    approval: Annotated[str | None, "The number of the regulator's filing for these fees."]
    version: int
    kind: Kind
    limits: Annotated[list[Spread], "Those that a supervisor may choose with it."]
    games: Annotated[list[str], "Those that the limits are for. None is all."]
    tables: Annotated[list[str], "Those that a change to it would change."]
    etag: Annotated[str, "Send it as `If-Match` with an edit."]


class TableFeesAnswer(FeeFields):
    table: str
    fee_schedule: Annotated[ScheduleLabel | None, "Null if the fees are the table's own."]


@route(routes, "GET /room", "signed-in", schema_of(RoomSettings), etag=True)
def get_room() -> Response:
    """The room's settings."""
    with service().database.read() as conn:
        room = room_settings(conn)
    return with_etag(write_json(room), rooms.editable_room(room))


@route(routes, "GET /tables/<table>/rules", "signed-in", schema_of(RulesAnswer), etag=True)
def get_rules(table: str) -> Response:
    """A table's latest rules, which may be waiting for its open round to close."""
    with service().database.read() as conn:
        found = table_state.load(conn, table)
    return with_etag(rules_view(found.next_rules or found.rules), rooms.editable_rules(found))


class TableBetsAnswer(TypedDict):
    table: str
    game: str
    offered: list[Annotated[dict[str, Any], PayTableSchema]]
    settle_by: str


@route(routes, "GET /pay-tables", "read", list_schema(schema_of(TableBetsAnswer)), etag=True)
def list_pay_tables() -> Response:
    """The banked tables, with the bonus bets of each one's latest rules."""
    with service().database.snapshot() as conn:
        items = [
            TableBetsAnswer(
                table=table.id,
                game=rules.game_id,
                offered=[*map(write_json, rules.offered)],
                settle_by=rules.options["settle_by"],
            )
            for table, rules in pay_tables.banked_tables(conn)
        ]
        return with_etag({"items": items}, pay_tables.editable(conn))


def _schedule_view(schedule: NamedSchedule, tables: list[AnyTable]) -> FeeScheduleAnswer:
    return FeeScheduleAnswer(
        id=schedule.label.id,
        name=schedule.label.name,
        approval=schedule.label.approval,
        version=schedule.label.version,
        kind=schedule.kind,
        limits=[*schedule.approved_for.limits] if schedule.approved_for else [],
        games=[*schedule.approved_for.games] if schedule.approved_for else [],
        **fees_view(schedule.fees),
        tables=[table.id for table in fee_schedules.using(schedule, tables)],
        etag=etag(fee_schedules.editable(schedule, tables)),
    )


@route(routes, "GET /fee-schedules", "read", list_schema(schema_of(FeeScheduleAnswer)))
def list_fee_schedules() -> dict[str, Any]:
    """List the fee schedules that are not retired."""
    with service().database.snapshot() as conn:
        tables = table_state.load_all(conn)
        return {"items": [_schedule_view(schedule, tables) for schedule in schedule_rows.current(conn)]}


@route(routes, "GET /fee-schedules/<int:schedule>", "read", schema_of(FeeScheduleAnswer), etag=True)
def get_fee_schedule(schedule: int) -> Response:
    """One fee schedule."""
    with service().database.snapshot() as conn:
        found, tables = schedule_rows.find(conn, schedule), table_state.load_all(conn)
    return with_etag(_schedule_view(found, tables), fee_schedules.editable(found, tables))


@route(routes, "GET /fee-schedules/<int:schedule>/tables", "read", list_schema(schema_of(TableFeesAnswer)), etag=True)
def list_tables_for_schedule(schedule: int) -> Response:
    """The tables of this schedule's kind, with what each one's latest rules charge."""
    with service().database.snapshot() as conn:
        found, tables = schedule_rows.find(conn, schedule), table_state.load_all(conn)
    items = []
    for table in fee_schedules.could_use(found, tables):
        rules = table.next_rules or table.rules
        items.append(TableFeesAnswer(table=table.id, fee_schedule=rules.fee_schedule, **fees_view(rules.fees)))
    return with_etag({"items": items}, fee_schedules.editable_tables(found, tables))


def _listed(conn: Connection, person: StaffRecord) -> ListedStaffAnswer:
    origins = roster.origins(conn, person.id)[person.id]
    return ListedStaffAnswer(
        **asdict(person),
        locked_out=bool(attempts.lock_outs_of(service(), conn, person.id)),
        pin_origin=origins.pin,
        password_origin=origins.password,
        etag=etag(staff.editable(conn, person)),
    )


@route(routes, "GET /staff", "read", list_schema(schema_of(ListedStaffAnswer)))
def list_staff() -> dict[str, Any]:
    """List the staff."""
    with service().database.snapshot() as conn:
        return {"items": [_listed(conn, person) for person in roster.everyone(conn)]}


@route(routes, "GET /staff/<int:person>", "read", schema_of(ListedStaffAnswer), etag=True)
def get_staff(person: int) -> Response:
    """One staff member."""
    with service().database.snapshot() as conn:
        found = staff.by_id(conn, person)
        return with_etag(_listed(conn, found), staff.editable(conn, found))


@route(routes, "GET /staff/<int:person>/lock-outs", "set-up", list_schema(schema_of(attempts.ListedLockOut)), etag=True)
def list_lock_outs(person: int) -> Response:
    """Where someone is locked out, and until when."""
    with service().database.read() as conn:
        found = attempts.lock_outs_of(service(), conn, staff.by_id(conn, person).id)
    return with_etag({"items": found}, staff.editable_lock_outs(found))


@route(routes, "GET /tablets", "set-up", list_schema(schema_of(tablets.Listed)))
def list_tablets() -> dict[str, Any]:
    """List the tablets."""
    with service().database.read() as conn:
        return {"items": tablets.everything(conn)}


@route(routes, "GET /logins", "set-up", list_schema(schema_of(logins.InForce)))
def list_logins() -> dict[str, Any]:
    """List the tokens and sessions in force. An `issuer` of 0 is the command line."""
    with service().database.read() as conn:
        return {"items": logins.in_force(service(), conn, queries.names(conn))}


_COUNTS = list_schema(schema_of(counts.RecordedCount))


@route(routes, "GET /tables/<table>/boxes/<int:placed>/counts", "read", _COUNTS, etag=True)
def list_counts(table: str, placed: int) -> Response:
    """Every count of a box that has come off, oldest first."""
    with service().database.snapshot() as conn:
        box = counts.box_that_came_off(conn, table_state.load(conn, table).id, placed)
        return with_etag(
            {"items": counts.history(conn, box.table_id, placed)}, counts.editable_box(conn, box.table_id, placed)
        )
