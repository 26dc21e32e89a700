"""The latest version of each named fee schedule, derived from the log."""

from sqlalchemy import Connection, func, select

from dealerassist.common.json_forms import adapter
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.room import naming
from dealerassist.room.fee_schedule_events import ScheduleAdded, ScheduleChanged, ScheduleEvent, ScheduleRetired
from dealerassist.room.fee_schedules import NamedSchedule
from dealerassist.store.models import FeeSchedule, core

SCHEDULES = core(FeeSchedule)
_JSON = adapter(NamedSchedule)


def project(conn: Connection, event: ScheduleEvent) -> None:
    match event:
        case ScheduleAdded(added):
            conn.execute(SCHEDULES.insert().values(id=added.label.id, schedule=_JSON.dump_json(added), retired=False))
        case ScheduleChanged(_, latest):
            conn.execute(SCHEDULES.update().filter_by(id=latest.label.id).values(schedule=_JSON.dump_json(latest)))
        case ScheduleRetired(label):
            conn.execute(SCHEDULES.update().filter_by(id=label.id).values(retired=True))


def next_id(conn: Connection) -> int:
    """A retired schedule keeps its row, so that no id is used twice."""
    return 1 + (conn.scalar(select(func.max(SCHEDULES.c.id))) or 0)


def current(conn: Connection) -> list[NamedSchedule]:
    """Those that are not retired: the banked ones and then poker's, each by name."""
    found = map(_JSON.validate_json, conn.scalars(select(SCHEDULES.c.schedule).filter_by(retired=False)))
    return sorted(found, key=lambda schedule: (schedule.kind, schedule.label.name.casefold()))


def find(conn: Connection, id_or_name: int | str) -> NamedSchedule:
    """A name matches in any case."""
    wanted = id_or_name if isinstance(id_or_name, int) else naming.name(id_or_name, "a fee schedule").casefold()
    for schedule in current(conn):
        if wanted in (schedule.label.id, schedule.label.name.casefold()):
            return schedule
    named = id_or_name if isinstance(id_or_name, int) else quoted(id_or_name)
    raise Refusal("not-found", f"There is no fee schedule {named}, or it has been retired.")
