"""The room's own settings."""

from dataclasses import dataclass
from typing import Literal, get_args
from zoneinfo import ZoneInfo, available_timezones

from dealerassist.rules.refusal import Refusal, quoted

Jurisdiction = Literal["california", "other"]
JURISDICTIONS: tuple[Jurisdiction, ...] = get_args(Jurisdiction)


@dataclass(frozen=True, slots=True)
class RoomSettings:
    name: str
    time_zone: str
    jurisdiction: Jurisdiction
    sample: bool = False  # its staff, patrons and rounds are made up

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def check(self) -> None:
        if self.time_zone not in available_timezones():
            raise Refusal("bad-request", f"{quoted(self.time_zone)} is not a time zone, such as America/Los_Angeles.")
