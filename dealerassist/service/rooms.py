"""Making a room, upgrading one, and setting its tables up."""

import os
import secrets
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from dealerassist.common.money import dollars
from dealerassist.common.refusal import Refusal
from dealerassist.room import naming, table_ranges
from dealerassist.room import table_setup as table_rules
from dealerassist.room.events import RoomChanged, RoomOpened
from dealerassist.room.fee_schedules import on_schedule
from dealerassist.room.settings import RoomSettings
from dealerassist.rules.banked.games import GAMES
from dealerassist.service import checkpoints, games, house_way_charts, room_games, signing_keys, staff, stored_room
from dealerassist.service.auth.actors import Actor
from dealerassist.service.auth.credentials import Secrets
from dealerassist.service.edit_versions import Editable, Seen, Unshown
from dealerassist.service.fee_schedules import tables_in_words
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import schedule_rows, schema, table_state, upgrading
from dealerassist.store.database import SQLITE_FILE, Database
from dealerassist.store.projections import room_settings
from dealerassist.table.any_table import AnyTable, new_table
from dealerassist.table.events import AnyRules, TableAdded
from dealerassist.table.rules_in_words import terms

COOKIE_KEY = "cookie.key"


def create(service: Service, settings: RoomSettings, badge: str, name: str, chosen: Secrets) -> Secrets:
    """Make the schema, the room and its first admin, in one transaction. Returns the admin's secrets."""
    settings = replace(settings, name=naming.name(settings.name, "the room"))
    settings.check()
    database, admin = service.database, chosen.for_person(staff.newcomer(badge, name, "admin"), settings)
    hashed = admin.hashed(service, "own")
    database.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if database.is_sqlite:
        (database.folder / SQLITE_FILE).touch(mode=0o600)
    with database.write(whole_room=True) as conn:
        if schema.revision(conn):
            raise Refusal("already-exists", f"There is already a room in {stored_room.where(database)}.")
        if (database.folder / signing_keys.LAST_CHECKPOINT).exists():
            raise Refusal(
                "already-exists", f"{database.folder} has another room's key and checkpoint. Use a new folder."
            )
        schema.upgrade(conn)
        tx = Transaction(service, conn)
        tx.record(RoomOpened(settings))
        tx.open_day(settings, None)
        tx.record(signing_keys.new_origin(database.folder, settings.name, "opened"))
        staff.enter(tx, badge, name, "admin", hashed)
        tx.finish()
    cookie_key(database.folder)
    checkpoints.sign(service)
    return admin


def upgrade(database: Database, steps: upgrading.Steps = upgrading.Steps()) -> bool:  # noqa: B008
    """Whether there was anything to do."""
    if stored_room.known_schema(database) == schema.our_revision():
        return False
    upgrading.upgrade(database, steps)
    return True


def cookie_key(folder: Path) -> bytes:
    """The key that signs browsers' CSRF cookies. It is made on first use, and losing it loses nothing."""
    file = folder / COOKIE_KEY
    if not file.exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as out:
            out.write(secrets.token_bytes(32))
    return file.read_bytes()


def editable_room(room: RoomSettings) -> Editable:
    return Editable(
        "The room's set-up",
        {
            "the name": room.name,
            "the time zone": room.time_zone,
            "the jurisdiction": room.jurisdiction,
            "the start of the gaming day": room.day_starts,
            "the list of shifts": ", ".join(map(" ".join, room.shifts)),
            "the list of reasons for a waiver": ", ".join(f"“{reason}”" for reason in room.waiver_reasons) or "empty",
            "the order of a date": room.date_order,
            "the threshold for a box": dollars(room.count_threshold),
            "the need for a pass": "on" if room.requires_pass else "off",
            "the list of games": Unshown(room.games),
        },
    )


def change(service: Service, actor: Actor | None, seen: Seen = None, **changes: Any) -> RoomSettings:
    """The day that is open keeps its end and its shifts."""
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        before = room_settings(tx.conn)
        editable_room(before).require_unchanged(seen)
        after = replace(before, **changes)
        after = replace(after, name=naming.name(after.name, "the room"))
        if changes.get("games") is not None:
            after = replace(after, games=room_games.checked(tx.conn, changes["games"]))
        after.check()
        if after == before:
            raise Refusal("no-change", "That changes nothing.")
        for table in table_state.load_all(tx.conn, with_retired=True):  # so that any of them can come back
            change = f"Bring table {table.id} back and change it" if table.retired else f"Change table {table.id}"
            _require_allowed(table.next_rules or table.rules, after, f"{change} first.")
            if table.next_rules:
                first = f"Table {table.id}'s open round has its old rules, so let it close first."
                _require_allowed(table.rules, after, first)
        tx.record(RoomChanged(before, after))
        room_games.take_off_tables(tx, before, after)
        return after


def _require_allowed(rules: AnyRules, room: RoomSettings, way_on: str) -> None:
    try:
        table_rules.checked(rules, room)
    except Refusal as refusal:
        raise Refusal(refusal.code, f"{way_on} {refusal.detail}") from None


def starting_rules(conn: Connection, table_id: str | None, game_id: str | None) -> AnyRules:
    """What a change starts from: a table's latest rules or none, turned to any game or starting point that is named."""
    table = table_state.load(conn, table_id) if table_id else None
    before = table.next_rules or table.rules if table else None
    if point := games.starting_point(conn, game_id):
        return table_rules.from_starting_point(before, point)
    game_id = game_id or (before.game_id if before else room_games.for_pages(conn)[0].id)
    rules = table_rules.for_game(before, game_id, {} if game_id in GAMES else games.files(conn))
    rules.settings()  # which refuses a game that there is not
    return rules


def rules_to_copy(conn: Connection, table_id: str, game_id: str | None) -> AnyRules:
    """A retired table may name a fee schedule that has since been changed, or retired."""
    rules = starting_rules(conn, table_id, game_id)
    current = {schedule.label.id for schedule in schedule_rows.current(conn)}
    label = rules.fee_schedule
    return with_schedule(conn, rules, label.id if label and label.id in current else None)


def with_schedule(conn: Connection, rules: AnyRules, id_or_name: int | str | None) -> AnyRules:
    """The rules on this fee schedule. With none, the fees stay as they are, and become the table's own."""
    if id_or_name is None:
        return replace(rules, fee_schedule=None)
    return on_schedule(rules, schedule_rows.find(conn, id_or_name))


def _require_current_schedule(conn: Connection, rules: AnyRules) -> None:
    """For rules that were put together before the room was locked."""
    if rules.fee_schedule and with_schedule(conn, rules, rules.fee_schedule.id) != rules:
        raise Refusal("stale-edit", f"Nothing is saved. The fee schedule “{rules.fee_schedule.name}” has changed.")


def add_table(service: Service, actor: Actor | None, table_id: str, rules: AnyRules) -> AnyTable:
    return add_tables(service, actor, table_id, None, rules)[0]


def add_tables(service: Service, actor: Actor | None, first: str, last: str | None, rules: AnyRules) -> list[AnyTable]:
    """One table, or a range of them with the same rules: all of them, or none."""
    ids = table_ranges.table_ids(first, last)
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        _require_unused(tx.conn, ids)
        _require_current_schedule(tx.conn, rules)
        rules = table_rules.checked(replace(_filled_in(tx.conn, rules), version=1), room_settings(tx.conn))
        added = []
        for table_id in ids:
            table = new_table(table_id, rules)
            table_state.add(tx.conn, table)
            added.append(tx.advance(table, [TableAdded(rules)]))
        return added


def _require_unused(conn: Connection, ids: list[str]) -> None:
    taken = table_state.load_all(conn, table_state.TABLES.c.id.in_(ids), with_retired=True)
    if not taken:
        return
    said = ["No table is added."] if len(ids) > 1 else []
    said.append(
        f"There is already a table {taken[0].id}."
        if len(taken) == 1
        else f"There are already {tables_in_words(taken)}."
    )
    if retired := [table for table in taken if table.retired]:
        said.append(f"A retired table keeps its number, so bring back {tables_in_words(retired)}, or choose another.")
    raise Refusal("already-exists", " ".join(said), field="id")


def editable_rules(table: AnyTable) -> Editable:
    """Its latest rules, which may be waiting for the next round."""
    rules = table.next_rules or table.rules
    return Editable(f"Table {table.id}", {"the version of its rules": str(rules.version)} | terms(rules))


def edit_table(
    service: Service,
    actor: Actor | None,
    table_id: str,
    game_id: str | None,
    edit: Callable[[Connection, AnyRules], AnyRules],
    seen: Seen = None,
) -> AnyTable:
    """Change some of a table's rules. `edit` is given them as they stand under the lock, so it undoes no other edit."""
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        editable_rules(table_state.load(tx.conn, table_id)).require_unchanged(seen)
        edited = edit(tx.conn, starting_rules(tx.conn, table_id, game_id))
        return change_table(service.joined(tx), actor, table_id, edited)


def change_table(service: Service, actor: Actor | None, table_id: str, rules: AnyRules) -> AnyTable:
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        table = table_state.load(tx.conn, table_id, lock=True)
        _require_current_schedule(tx.conn, rules)
        return tx.advance(table, [table_rules.change(table, _filled_in(tx.conn, rules), room_settings(tx.conn))])


def _filled_in(conn: Connection, rules: AnyRules) -> AnyRules:
    """With what only the room knows."""
    return room_games.with_games_to_choose_from(conn, _with_chart_id(conn, rules))


def _with_chart_id(conn: Connection, rules: AnyRules) -> AnyRules:
    """A chart may be asked for by name, but the rules hold its hash, so that a later version changes no round."""
    named = rules.options.get("house_way", "foxwoods")
    if named == "foxwoods" or not isinstance(named, str):
        return rules
    return replace(rules, options=rules.options | {"house_way": house_way_charts.id_of(conn, named)})
