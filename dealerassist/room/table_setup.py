"""Setting a table up: what the game allows, and what the room's law does."""

from dataclasses import fields, replace
from typing import Any

from dealerassist.common.json_forms import write_json
from dealerassist.common.refusal import Refusal, about_field
from dealerassist.room import naming
from dealerassist.room.settings import RoomSettings
from dealerassist.rules.banked.bets import bets_of
from dealerassist.rules.banked.bets.offered import check_chips, read_offered
from dealerassist.rules.banked.games import GAMES, find_game
from dealerassist.rules.fees import Schedule
from dealerassist.rules.limits import Limits
from dealerassist.rules.starting_points import FACE_UP, StartingPoint
from dealerassist.table.any_table import AnyTable
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.events import AnyRules, RulesChanged
from dealerassist.table.new_terms import cards_may_be_out
from dealerassist.table.poker import rules as poker_rules
from dealerassist.table.poker.rules import PokerRules
from dealerassist.table.poker.state import PokerTable
from dealerassist.table.retirement import require_in_service


def for_game(before: AnyRules | None, game_id: str, files: dict[str, str]) -> AnyRules:
    """The rules to start from. A new game keeps the limits, and the fees and their schedule if it is of the same kind.

    It keeps the bonus bets that it also has. It keeps no approval, since that was given for the old game's rules.
    """
    limits, same = before.limits if before else Limits(chip=100), before is not None and before.game_id == game_id
    if game_id in GAMES:
        kept = before if isinstance(before, BankedRules) else BankedRules(1, game_id, "", limits, Schedule(), {})
        offered = tuple(each for each in kept.offered if each.bet in bets_of(GAMES[game_id]))
        return kept if same else replace(kept, game_id=game_id, title="", options={}, approval=None, offered=offered)
    poker = before if isinstance(before, PokerRules) else PokerRules(1, game_id, "", limits, (), {}, {})
    return replace(poker, files=files) if same else replace(poker, game_id=game_id, title="", options={}, files=files)


def from_starting_point(before: AnyRules | None, point: StartingPoint) -> AnyRules:
    return changed(for_game(before, point.game, {}), point.options, title=point.name)


def changed(rules: AnyRules, options: dict[str, Any] | None = None, **given: Any) -> AnyRules:
    """Settings that are left out stay as they are. Typing other fees never takes a table off its schedule."""
    if "offered" in given and isinstance(rules, PokerRules):
        raise Refusal("bad-request", "A poker table has no bonus bets.", field="offered")
    if strays := given.keys() - {each.name for each in fields(rules)}:
        has = (
            "a collection for each hand, and no bank" if isinstance(rules, PokerRules) else "fees for wagers and banks"
        )
        raise Refusal("bad-request", f"A table for this game takes no {min(strays).replace('_', ' ')}. It has {has}.")
    after = replace(rules, options=rules.options | (options or {}), **given)
    if rules.fee_schedule and after.fees != rules.fees:
        raise Refusal(
            "uses-schedule",
            f"This table's fees come from the schedule “{rules.fee_schedule.name}”. Change the schedule, or ask for "
            "the table to have its own fees: --own-fees on the command line, or a fee_schedule of null over REST.",
        )
    return after


def checked(rules: AnyRules, room: RoomSettings) -> AnyRules:
    """The rules with every setting spelt out, if this room may deal them."""
    with about_field("title"):
        rules = replace(rules, title=naming.name(rules.title or _name_of_the_game(rules), "a game"))
    if isinstance(rules, PokerRules):
        return poker_rules.checked(rules)
    rules.limits.check()
    rules.fees.check()
    rules = replace(
        rules, options=find_game(rules.game_id).options(rules.options), approval=naming.approval(rules.approval)
    )
    if room.jurisdiction == "california":
        _require_californian(rules)
    if rules.house_bank and (rules.fees.banker or rules.options["rotation_clock"] != "off"):
        raise Refusal(
            "bad-request",
            "A house bank does not rotate and pays no fee, so it takes no clock or banker's fee.",
            field="bank",
        )
    if rules.options.get("player_banking") == "on" and not rules.house_bank:
        raise Refusal(
            "bad-request",
            "The setting player_banking is for a house bank. At this table the players bank every hand.",
            field="player_banking",
        )
    if FACE_UP.items() <= rules.options.items() and rules.options["commission_bp"]:
        raise Refusal(
            "bad-request",
            "A table where the banker's ace-high pushes every wager takes no commission.",
            field="commission_bp",
        )
    return _with_checked_bets(rules)


def _with_checked_bets(rules: BankedRules) -> BankedRules:
    with about_field("offered"):
        read_offered([*map(write_json, rules.offered)], rules.game)  # which checks the size of each number too
        check_chips(rules.offered, rules.limits)
    return replace(rules, offered=tuple(each if each.envy else replace(each, envy_from=0) for each in rules.offered))


def _name_of_the_game(rules: AnyRules) -> str:
    return rules.name_of(rules.game_id) if isinstance(rules, PokerRules) else find_game(rules.game_id).name


def collects_nothing(rules: AnyRules) -> bool:
    """A jackpot drop is the players' money, and no fee."""
    if isinstance(rules, PokerRules):
        return not (rules.time_collection or any(fee for _, fee in rules.collection))
    return not any(fee for _, fee in (*rules.fees.player, *rules.fees.banker))


def no_fee_warning(rules: AnyRules) -> str:
    """For the end of a message that says that a table is set up."""
    return " No fee is collected there." if collects_nothing(rules) else ""


def _require_californian(rules: BankedRules) -> None:
    if rules.house_bank:
        raise Refusal(
            "not-lawful", "A California room may not bank a game: the players must (Penal Code 330.11).", field="bank"
        )
    if rules.options.get("player_banking") == "on":
        raise Refusal(
            "not-lawful",
            "A California room may not take turns at the bank with its players (Penal Code 330.11).",
            field="player_banking",
        )
    if rules.options["commission_bp"]:
        raise Refusal(
            "not-lawful",
            "A California room may not take a commission: a fee is never a part of a win (Penal Code 337j(f)).",
            field="commission_bp",
        )
    if rules.options["all_decline"] == "resume" and not rules.approval:
        raise Refusal(
            "not-lawful",
            "A California room may not let the last banker resume at a table with no approval: the bank must rotate "
            "(Penal Code 330.11). Give the number of the filing that allows it as the table's approval, "
            "or set all_decline to pause.",
            field="approval",
        )


def change(table: AnyTable, rules: AnyRules, room: RoomSettings) -> RulesChanged:
    require_in_service(table)
    before = table.next_rules or table.rules
    rules = checked(replace(rules, version=before.version), room)
    if rules == before:
        raise Refusal("no-change", f"Table {table.id} already has those rules.")
    if _seating(rules) != _seating(table.rules) and (table.seats or table.opened):
        raise Refusal(
            "out-of-order", f"Table {table.id} can change its game, its seats or its bank only when nobody is seated."
        )
    unfinished = isinstance(table, PokerTable) and (table.paid or table.play.carried.amount)
    if _seating(rules) != _seating(table.rules) and unfinished:
        raise Refusal("out-of-order", f"Table {table.id} has a pot that is not settled. Close the table first.")
    return RulesChanged(before, replace(rules, version=before.version + 1), after_this_hand=cards_may_be_out(table))


def _seating(rules: AnyRules) -> tuple[str, int | None, bool]:
    return rules.game_id, rules.options.get("seats"), isinstance(rules, BankedRules) and rules.house_bank
