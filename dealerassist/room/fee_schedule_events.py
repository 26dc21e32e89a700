"""What the log says of a fee schedule. No entry here names a table, so each can go to a regulator whole."""

from dataclasses import dataclass

from dealerassist.room.fee_schedules import NamedSchedule
from dealerassist.rules.fees import ScheduleLabel
from dealerassist.table.event import Event, Names


@dataclass(frozen=True)
class ScheduleAdded(Event, logged_as="fee_schedule.added"):
    schedule: NamedSchedule

    def words(self, names: Names) -> str:
        return f"A fee schedule is added, {self.schedule}."


@dataclass(frozen=True)
class ScheduleChanged(Event, logged_as="fee_schedule.changed"):
    before: NamedSchedule
    schedule: NamedSchedule

    def words(self, names: Names) -> str:
        return f"A fee schedule is now {self.schedule}. It was {self.before}."


@dataclass(frozen=True)
class ScheduleRetired(Event, logged_as="fee_schedule.retired"):
    label: ScheduleLabel

    def words(self, names: Names) -> str:
        return f"The fee schedule {self.label} is retired."


ScheduleEvent = ScheduleAdded | ScheduleChanged | ScheduleRetired
