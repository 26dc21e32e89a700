"""Giving several tables the same bonus bets at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from dealerassist.common.refusal import Refusal
from dealerassist.room import table_setup
from dealerassist.rules.banked.bets.base import PayTable
from dealerassist.service.auth.actors import Actor
from dealerassist.service.edit_versions import Editable, Seen
from dealerassist.service.fee_schedules import tables_in_words
from dealerassist.service.transaction import Service
from dealerassist.store import table_state
from dealerassist.store.projections import room_settings
from dealerassist.table.any_table import AnyTable
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.rules_in_words import bonus_terms


@dataclass(frozen=True, slots=True)
class Changed:
    tables: list[AnyTable]

    def __str__(self) -> str:
        waiting = " A round that is open keeps its own." if any(table.next_rules for table in self.tables) else ""
        return f"The bonus bets are saved at {tables_in_words(self.tables)}.{waiting}"


def banked_tables(conn: Connection) -> list[tuple[AnyTable, BankedRules]]:
    """Those in service, each with its latest rules."""
    latest = ((table, table.next_rules or table.rules) for table in table_state.load_all(conn))
    return [(table, rules) for table, rules in latest if isinstance(rules, BankedRules)]


def latest_rules(conn: Connection, table_id: str) -> BankedRules:
    table = table_state.load(conn, table_id)
    rules = table.next_rules or table.rules
    if not isinstance(rules, BankedRules):
        raise Refusal("bad-request", f"Table {table.id} is a poker table, which has no bonus bets.", field="tables")
    return rules


def editable(conn: Connection) -> Editable:
    """One version for every table's bonus bets. Each term says which tables have which value."""
    where: dict[str, dict[str, list[AnyTable]]] = {}
    for table, rules in banked_tables(conn):
        if rules.offered:
            for name, value in (bonus_terms(rules) | {"settlement": f"by {rules.options['settle_by']}"}).items():
                where.setdefault(name, {}).setdefault(value, []).append(table)
    fields = {
        name: ", and ".join(f"{value} at {tables_in_words(tables)}" for value, tables in values.items())
        for name, values in where.items()
    }
    return Editable("The room's set of pay tables", fields or {"the list of bonus bets": "empty at every table"})


def offer(
    service: Service,
    actor: Actor | None,
    table_ids: Iterable[str],
    offered: Sequence[PayTable],
    settle_by: str | None = None,
    seen: Seen = None,
) -> Changed:
    """Every one of these tables takes exactly these bets, or none changes. One that has them keeps its version."""
    with service.transaction(actor, "set-up", whole_room=True) as tx:
        editable(tx.conn).require_unchanged(seen)
        room, changed = room_settings(tx.conn), []
        for table_id in table_ids:
            table, rules = table_state.load(tx.conn, table_id, lock=True), latest_rules(tx.conn, table_id)
            wanted = table_setup.changed(rules, {"settle_by": settle_by} if settle_by else {}, offered=tuple(offered))
            try:
                changed.append(tx.advance(table, [table_setup.change(table, wanted, room)]))
            except Refusal as refusal:
                if refusal.code != "no-change":
                    why = f"Nothing is saved, because of table {table.id}. {refusal.detail}"
                    raise Refusal(refusal.code, why, field=refusal.field) from None
        if not changed:
            raise Refusal("no-change", "Those tables already have those bonus bets.")
        return Changed(changed)
