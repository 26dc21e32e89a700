"""A room's named fee schedules: what one is, and how a table's rules take it up.

A table's rules hold a copy of the fees and of the schedule's label. So a round needs nothing but its own rules.
"""

from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, Literal

from dealerassist.common.json_forms import OMIT_NONE
from dealerassist.common.refusal import Refusal
from dealerassist.room import naming
from dealerassist.room.approved_limits import ApprovedFor
from dealerassist.rules.fees import Schedule, ScheduleLabel
from dealerassist.rules.poker.fees import PokerFees
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.events import AnyRules
from dealerassist.table.poker.rules import PokerRules

AnyFees = Schedule | PokerFees
Kind = Literal["banked", "poker"]
NO_FEES: dict[Kind, AnyFees] = {"banked": Schedule(), "poker": PokerFees()}


@dataclass(frozen=True, slots=True)
class NamedSchedule:
    """One version of a schedule. It names no table: each table's rules say which schedule they use."""

    label: ScheduleLabel
    fees: AnyFees
    approved_for: Annotated[ApprovedFor | None, OMIT_NONE] = None  # none if only an admin may put a table on it

    @property
    def kind(self) -> Kind:
        return "poker" if isinstance(self.fees, PokerFees) else "banked"

    def __str__(self) -> str:
        approved = f"; approved for {self.approved_for}" if self.approved_for else ""
        return f"{self.label}: {fees_in_words(self.fees)}{approved}"


def fees_in_words(fees: AnyFees) -> str:
    return f"collection {fees}" if isinstance(fees, PokerFees) else str(fees)


def changed_fees(fees: AnyFees, /, **given: Any) -> AnyFees:
    """`given` is named as in a table's rules: `fees` for a banked game, or any of the fields of `PokerFees`."""
    is_poker = isinstance(fees, PokerFees)
    known = {each.name for each in fields(PokerFees)} if is_poker else {"fees"}
    if strays := given.keys() - known:
        kind, has = ("poker", "a collection, and no bank") if is_poker else ("banked", "fees for wagers and banks")
        raise Refusal("bad-request", f"A {kind} schedule takes no {min(strays).replace('_', ' ')}. It has {has}.")
    return replace(fees, **given) if is_poker else given.get("fees", fees)


def checked(schedule: NamedSchedule) -> NamedSchedule:
    """With its name and its approval tidied."""
    schedule.fees.check()
    name, approval = naming.name(schedule.label.name, "a fee schedule"), naming.approval(schedule.label.approval)
    return replace(schedule, label=replace(schedule.label, name=name, approval=approval))


def uses(rules: AnyRules, schedule: NamedSchedule) -> bool:
    """In any of the schedule's versions."""
    return rules.fee_schedule is not None and rules.fee_schedule.id == schedule.label.id


def on_schedule(rules: AnyRules, schedule: NamedSchedule) -> AnyRules:
    if isinstance(rules, BankedRules) and isinstance(schedule.fees, Schedule):
        return replace(rules, fees=schedule.fees, fee_schedule=schedule.label)
    if isinstance(rules, PokerRules) and isinstance(schedule.fees, PokerFees):
        return replace(rules.with_fees(schedule.fees), fee_schedule=schedule.label)
    raise Refusal(
        "bad-request",
        f"The fee schedule “{schedule.label.name}” is for {schedule.kind} tables, and this is a {rules.kind} table.",
    )
