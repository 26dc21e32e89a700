"""Setting a table up: what the game allows, and what the room's law does."""

from dataclasses import replace

from dealerassist.room import naming
from dealerassist.room.settings import RoomSettings
from dealerassist.rules.games import find_game
from dealerassist.rules.refusal import Refusal
from dealerassist.table.events import RulesChanged
from dealerassist.table.rules import TableRules
from dealerassist.table.state import Table


def checked(rules: TableRules, room: RoomSettings) -> TableRules:
    """The rules with every setting spelt out, if this room may deal them."""
    game = find_game(rules.game_id)
    rules.limits.check()
    rules.fees.check()
    rules = replace(rules, title=naming.name(rules.title or game.name, "a game"), options=game.options(rules.options))
    if room.jurisdiction == "california" and rules.options["commission_bp"]:
        raise Refusal("not-lawful", "A California room may take no commission from a win (Penal Code 337j(f)).")
    return rules


def change(table: Table, rules: TableRules, room: RoomSettings) -> RulesChanged:
    before = table.next_rules or table.rules
    rules = checked(replace(rules, version=before.version), room)
    if rules == before:
        raise Refusal("no-change", f"Table {table.id} already has those rules.")
    if rules.game_id != table.rules.game_id and (table.play.seats or table.round.opened):
        raise Refusal("out-of-order", f"Table {table.id} can change its game only when nobody is seated.")
    return RulesChanged(before, replace(rules, version=before.version + 1))
