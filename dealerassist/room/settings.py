"""The room's own settings."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Literal, get_args
from zoneinfo import ZoneInfo, available_timezones

from dealerassist.common.json_forms import OMIT_EMPTY, OMIT_NONE
from dealerassist.common.refusal import Refusal, quoted

Jurisdiction = Literal["california", "other"]
JURISDICTIONS: tuple[Jurisdiction, ...] = get_args(Jurisdiction)

DateOrder = Literal["month-first", "day-first"]
DATE_ORDERS = get_args(DateOrder)


@dataclass(frozen=True, slots=True)
class RoomSettings:
    name: str
    time_zone: str
    jurisdiction: Jurisdiction
    sample: bool = False  # its staff, patrons and rounds are made up
    day_starts: str = "06:00"
    shifts: tuple[tuple[str, str], ...] = (("Day", "06:00"), ("Swing", "14:00"), ("Graveyard", "22:00"))
    waiver_reasons: tuple[str, ...] = ()  # as the room has published them
    date_order: DateOrder = "month-first"  # how 1/2/2027 is read in an imported file
    count_threshold: int = 0  # a box that is over or short by more cents than this is an exception
    games: Annotated[tuple[str, ...] | None, OMIT_NONE] = None  # those that it spreads; none until it chooses
    requires_pass: Annotated[bool, OMIT_EMPTY] = False  # or a supervisor's approval, for a dealer to take a table

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def at(self, moment: datetime) -> datetime:
        """A time with no offset is the room's own."""
        return (moment if moment.tzinfo else moment.replace(tzinfo=self.zone)).astimezone(UTC)

    def check(self) -> None:
        if self.time_zone not in available_timezones():
            raise Refusal(
                "bad-request",
                f"{quoted(self.time_zone)} is not a time zone, such as America/Los_Angeles.",
                field="time_zone",
            )
        for clock in (self.day_starts, *(starts for _, starts in self.shifts)):
            if not re.fullmatch(r"([01][0-9]|2[0-3]):[0-5][0-9]", clock):
                raise Refusal("bad-request", f"{quoted(clock)} is not a time on the 24-hour clock, such as 06:00.")
        if not self.shifts or any(len(set(column)) < len(column) for column in zip(*self.shifts, strict=True)):
            raise Refusal(
                "bad-request",
                "There is at least one shift, and each has its own name and its own start.",
                field="shifts",
            )


def change_of_games(before: RoomSettings, after: RoomSettings) -> list[str]:
    """In words, with only the games that come or go."""
    if before.games == after.games:
        return []
    if after.games is None:
        return ["it no longer chooses its games"]
    added = [game for game in after.games if game not in (before.games or ())]
    dropped = [game for game in before.games or () if game not in after.games]
    changes = (("it now spreads", added), ("it no longer spreads", dropped))
    return [f"{verb} {', '.join(games)}" for verb, games in changes if games]
