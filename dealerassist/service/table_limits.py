"""A supervisor changes a table's limits and fees, among those that the room's schedules are approved for."""

from dataclasses import dataclass, replace

from sqlalchemy import Connection

from dealerassist.common.refusal import Refusal
from dealerassist.room import table_setup
from dealerassist.room.approved_limits import Spread
from dealerassist.room.fee_schedules import NamedSchedule, on_schedule
from dealerassist.room.settings import RoomSettings
from dealerassist.service.auth.actors import Actor
from dealerassist.service.edit_versions import Editable, Seen, Unshown
from dealerassist.service.transaction import Service
from dealerassist.store import schedule_rows, table_state
from dealerassist.store.projections import room_settings
from dealerassist.table.any_table import AnyTable
from dealerassist.table.events import AnyRules


@dataclass(frozen=True, slots=True)
class Choice:
    schedule: NamedSchedule
    spread: Spread
    rules: AnyRules  # that the table would have
    is_current: bool  # they are its latest, which may be waiting for the next round


def choices(conn: Connection, table: AnyTable) -> list[Choice]:
    """The lowest limits first. Any that the table cannot take are left out, such as those that its chip cannot make."""
    room, latest, found = room_settings(conn), table.next_rules or table.rules, []
    for schedule in schedule_rows.current(conn):
        for spread in schedule.approved_for.limits if schedule.approved_for else ():
            try:
                rules = _rules_with(latest, schedule, spread, room)
            except Refusal:
                continue
            found.append(Choice(schedule, spread, rules, is_current=rules == latest))
    return sorted(found, key=lambda choice: choice.spread.min)


def _rules_with(before: AnyRules, schedule: NamedSchedule, spread: Spread, room: RoomSettings) -> AnyRules:
    name, approved = schedule.label.name, schedule.approved_for
    if not (approved and approved.covers(before.game_id) and spread in approved.limits):
        why = f"The fee schedule “{name}” is not approved for {before.title} at {spread}. An admin can change that."
        raise Refusal("not-approved", why)
    limits = replace(before.limits, min=spread.min, max=spread.max)
    rules = table_setup.checked(replace(on_schedule(before, schedule), limits=limits), room)
    if rules.limits != limits:
        raise Refusal("not-approved", f"{before.title} is played for points, so it has no maximum.")
    return rules


def editable(table: AnyTable, offered: list[Choice]) -> Editable:
    """The schedules count too, so that nobody chooses fees that they were not shown."""
    rules = table.next_rules or table.rules
    return Editable(
        f"Table {table.id}",
        {
            "the version of its rules": str(rules.version),
            "the limit": rules.stakes,
            "the fee schedule": str(rules.fee_schedule or "none"),
            "what it may change to": Unshown([f"{each.schedule.label} {each.spread}" for each in offered]),
        },
    )


def change(
    service: Service,
    actor: Actor,
    table_id: str,
    schedule_id: int,
    spread: Spread,
    no_cards_are_out: bool = False,
    seen: Seen = None,
) -> AnyTable:
    """From the table's next round. With `no_cards_are_out`, that is a poker hand for which nothing is entered yet."""
    with service.transaction(actor, "sign") as tx:
        table, room = table_state.load(tx.conn, table_id, lock=True), room_settings(tx.conn)
        editable(table, choices(tx.conn, table)).require_unchanged(seen)
        rules = _rules_with(table.next_rules or table.rules, schedule_rows.find(tx.conn, schedule_id), spread, room)
        event = table_setup.change(table, rules, room)
        waits = event.after_this_hand and (table.opened or not no_cards_are_out)
        return tx.advance(table, [replace(event, after_this_hand=waits, by_the_floor=True)])
