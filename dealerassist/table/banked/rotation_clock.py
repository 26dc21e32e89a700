"""The 40-minute rule: two different people, neither of them the third party, bank in every 40 minutes."""

from datetime import datetime, timedelta

from dealerassist.table.banked.state import BankedTable, Clock
from dealerassist.table.wagers import Banker

WINDOW = timedelta(minutes=40)


def after(clock: Clock | None, banker: Banker) -> Clock | None:
    """The clock once this banker has banked a hand."""
    if banker.since is None or banker.patron is None:
        return clock
    started = clock.started if clock and not banker.restarts_clock else banker.since
    banked = clock.banked if clock else ()
    if not banker.third_party:
        others = (turn for turn in banked if turn[0] not in (banker.patron, banker.earlier_id))
        banked = ((banker.patron, banker.since), *others)[:2]
    return Clock(started, banked)


def deadline(table: BankedTable) -> datetime | None:
    """When the last 40 minutes will no longer hold two such people, counting the hand in play."""
    clock = table.play.past.clock
    banker = table.round.banker
    clock = after(clock, banker) if banker else clock
    if clock is None or table.rules.options["rotation_clock"] == "off":
        return None
    return max([clock.started, *(at for _, at in clock.banked[1:])]) + WINDOW


def overdue(table: BankedTable, now: datetime) -> bool:
    due = deadline(table)
    return due is not None and now > due


def stopped(table: BankedTable, now: datetime) -> bool:
    return table.rules.options["rotation_clock"] == "enforce" and overdue(table, now)


def last_to_count(table: BankedTable) -> int | None:
    clock = table.play.past.clock
    return clock.banked[0][0] if clock and clock.banked else None
