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
    if room.jurisdiction == "california":
        _need_californian(rules)
    if rules.house_bank and (rules.fees.banker or rules.options["rotation_clock"] != "off"):
        raise Refusal(
            "bad-request", "A house bank does not rotate and pays no fee, so it takes no clock or banker's fee."
        )
    return rules


def _need_californian(rules: TableRules) -> None:
    forbidden = {
        "bank a game: the players must (Penal Code 330.11)": rules.house_bank,
        "take a commission: a fee is never a part of a win (Penal Code 337j(f))": rules.options["commission_bp"],
        "let the last banker resume: the bank must rotate (Penal Code 330.11)": rules.options["all_decline"] != "pause",
    }
    if why := next((why for why, asked in forbidden.items() if asked), None):
        raise Refusal("not-lawful", f"A California room may not {why}.")


def change(table: Table, rules: TableRules, room: RoomSettings) -> RulesChanged:
    before = table.next_rules or table.rules
    rules = checked(replace(rules, version=before.version), room)
    if rules == before:
        raise Refusal("no-change", f"Table {table.id} already has those rules.")
    reseats = (rules.game_id, rules.house_bank) != (table.rules.game_id, table.rules.house_bank)
    if reseats and (table.play.seats or table.round.opened):
        raise Refusal("out-of-order", f"Table {table.id} can change its game or its bank only when nobody is seated.")
    return RulesChanged(before, replace(rules, version=before.version + 1))
