"""Adding, changing and retiring fee schedules, and putting tables on them.

Each use case is one transaction that holds the whole room. So a schedule and its tables change together or not at all.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from dealerassist.common.refusal import Refusal, quoted
from dealerassist.room import approved_limits, table_setup
from dealerassist.room.approved_limits import Spread
from dealerassist.room.fee_schedule_events import ScheduleAdded, ScheduleChanged, ScheduleRetired
from dealerassist.room.fee_schedules import AnyFees, Kind, NamedSchedule, checked, fees_in_words, on_schedule, uses
from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.fees import ScheduleLabel
from dealerassist.service.auth.actors import Actor
from dealerassist.service.edit_versions import Editable, Seen, Unshown
from dealerassist.service.games import ListedGame, listed
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import schedule_rows, table_state
from dealerassist.store.projections import room_settings
from dealerassist.table.any_table import AnyTable
from dealerassist.table.events import AnyRules
from dealerassist.table.poker.rules import PokerRules

MAX_SCHEDULES = 200  # not counting those that are retired


@dataclass(frozen=True, slots=True)
class Applied:
    """A schedule, and the tables that have just taken it up."""

    schedule: NamedSchedule
    tables: Sequence[AnyTable]

    def __str__(self) -> str:
        now = [table for table in self.tables if not table.next_rules]
        waiting = [table for table in self.tables if table.next_rules]
        said = [f"The fee schedule is {self.schedule}."]
        if now:
            said.append(f"It is in force now at {tables_in_words(now)}.")
        if waiting:
            said.append(f"It starts at {tables_in_words(waiting)} once the open round closes.")
        if stopped := [table for table in self.tables if needs_a_jackpot_box(table)]:
            said.append(f"Put a jackpot box on {tables_in_words(stopped)}: no new hand is dealt there without one.")
        return " ".join(said)


def needs_a_jackpot_box(table: AnyTable) -> bool:
    rules = _latest_rules(table)
    return isinstance(rules, PokerRules) and rules.takes_jackpot_drop and bool(table.box) and not table.jackpot_box


def tables_in_words(tables: Sequence[AnyTable]) -> str:
    ids = [table.id for table in tables]
    if len(ids) > 1:
        return f"tables {', '.join(ids[:-1])} and {ids[-1]}"
    return f"table {ids[0]}" if ids else "no table"


def _latest_rules(table: AnyTable) -> AnyRules:
    return table.next_rules or table.rules


def using(schedule: NamedSchedule, tables: Iterable[AnyTable]) -> list[AnyTable]:
    """The tables that a change to it would change."""
    return [table for table in tables if uses(_latest_rules(table), schedule)]


def could_use(schedule: NamedSchedule, tables: Iterable[AnyTable]) -> list[AnyTable]:
    """The tables of its kind, whether they use it or not."""
    return [table for table in tables if _latest_rules(table).kind == schedule.kind]


def editable(schedule: NamedSchedule, tables: Iterable[AnyTable]) -> Editable:
    """Its tables count too, so that nobody changes a table that they were not told would change."""
    return Editable(
        "The fee schedule",
        {
            "its version": str(schedule.label.version),
            "its name": f"“{schedule.label.name}”",
            "its approval": schedule.label.approval or "empty",
            "what it charges": fees_in_words(schedule.fees),
            "what it is approved for": str(schedule.approved_for or "nothing"),
            "its use": f"by {tables_in_words(using(schedule, tables))}",
        },
    )


def editable_tables(schedule: NamedSchedule, tables: Iterable[AnyTable]) -> Editable:
    """What putting tables on it would give them, and what that would replace."""
    rules = {table.id: _latest_rules(table) for table in could_use(schedule, tables)}
    charged = [f"{table} {each.fees} {each.fee_schedule}" for table, each in rules.items()]
    return Editable("This list of tables", {"the schedule": str(schedule), "what the tables charge": Unshown(charged)})


def add(
    service: Service,
    actor: Actor | None,
    name: str,
    approval: str | None,
    fees: AnyFees,
    limits: tuple[Spread, ...] | None = None,
    games: tuple[str, ...] | None = None,
) -> NamedSchedule:
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        if len(schedule_rows.current(tx.conn)) >= MAX_SCHEDULES:
            raise Refusal("too-large", f"A room may have {MAX_SCHEDULES} fee schedules. Retire one first.")
        label = ScheduleLabel(schedule_rows.next_id(tx.conn), name, approval, 1)
        schedule = checked(NamedSchedule(label, fees, approved_limits.edited(None, limits, games)))
        _require_games_of_its_kind(tx.conn, schedule)
        _require_own_name(tx.conn, schedule.label)
        tx.record(ScheduleAdded(schedule))
        return schedule


def change(
    service: Service,
    actor: Actor | None,
    id_or_name: int | str,
    edit_fees: Callable[[AnyFees], AnyFees],
    name: str | None = None,
    approval: str | None = None,
    seen: Seen = None,
    limits: tuple[Spread, ...] | None = None,
    games: tuple[str, ...] | None = None,
) -> Applied:
    """Make its next version, and give that to every table that uses it.

    `edit_fees` is given the fees as they stand under the lock. None keeps the name, the approval, the limits or
    the games. An empty approval, or an empty list, clears it.
    """
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        before, tables = schedule_rows.find(tx.conn, id_or_name), table_state.load_all(tx.conn)
        editable(before, tables).require_unchanged(seen)
        label = replace(
            before.label,
            name=before.label.name if name is None else name,
            approval=before.label.approval if approval is None else approval,
        )
        approved_for = approved_limits.edited(before.approved_for, limits, games)
        edited = checked(NamedSchedule(label, edit_fees(before.fees), approved_for))
        _require_games_of_its_kind(tx.conn, edited)
        if edited == before:
            raise Refusal("no-change", "That changes nothing.")
        _require_own_name(tx.conn, edited.label)
        after = replace(edited, label=replace(edited.label, version=before.label.version + 1))
        tx.record(ScheduleChanged(before, after))
        return _apply(tx, after, using(before, tables))


def put_tables_on(
    service: Service, actor: Actor | None, id_or_name: int | str, table_ids: Iterable[str], seen: Seen = None
) -> Applied:
    """A table that already uses it is left as it is."""
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        schedule = schedule_rows.find(tx.conn, id_or_name)
        editable_tables(schedule, table_state.load_all(tx.conn)).require_unchanged(seen)
        named = [table_state.load(tx.conn, table_id) for table_id in table_ids]
        joining = {table.id: table for table in named if not uses(_latest_rules(table), schedule)}
        if not joining:
            raise Refusal("no-change", "Each of those tables already uses this schedule.")
        return _apply(tx, schedule, joining.values())


def retire(service: Service, actor: Actor | None, id_or_name: int | str, seen: Seen = None) -> NamedSchedule:
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        schedule, tables = schedule_rows.find(tx.conn, id_or_name), table_state.load_all(tx.conn)
        editable(schedule, tables).require_unchanged(seen)
        if users := using(schedule, tables):
            raise Refusal(
                "in-use", f"This schedule is used by {tables_in_words(users)}. Choose other fees there first."
            )
        if finishing := [table for table in tables if uses(table.rules, schedule)]:
            raise Refusal(
                "in-use", f"This schedule is in force at {tables_in_words(finishing)} until the open round closes."
            )
        tx.record(ScheduleRetired(schedule.label))
        return schedule


def games_for(conn: Connection, kind: Kind) -> list[ListedGame]:
    """Those that a schedule of this kind can be approved for."""
    return [game for game in listed(conn) if (game.id in GAMES) == (kind == "banked")]


def _require_games_of_its_kind(conn: Connection, schedule: NamedSchedule) -> None:
    named = set(schedule.approved_for.games if schedule.approved_for else ())
    if named and (unknown := named - {game.id for game in games_for(conn, schedule.kind)}):
        why = f"There is no {schedule.kind} game {quoted(min(unknown))}. `dealerassist game list` lists the games."
        raise Refusal("bad-request", why, field="games")


def _require_own_name(conn: Connection, label: ScheduleLabel) -> None:
    for other in schedule_rows.current(conn):
        if other.label.id != label.id and other.label.name.casefold() == label.name.casefold():
            raise Refusal("already-exists", f"There is already a fee schedule “{other.label.name}”.")


def _apply(tx: Transaction, schedule: NamedSchedule, tables: Iterable[AnyTable]) -> Applied:
    """Each table gets a new version of its rules, which waits for its open round to close."""
    room, changed = room_settings(tx.conn), []
    for table in tables:
        try:
            event = table_setup.change(table, on_schedule(_latest_rules(table), schedule), room)
        except Refusal as refusal:
            raise Refusal(refusal.code, f"Nothing is saved, because of table {table.id}. {refusal.detail}") from None
        changed.append(tx.advance(table, [event]))
    return Applied(schedule, changed)
