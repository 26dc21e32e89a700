"""A table of either kind: each question goes to the banked round or to the poker hand."""

from collections.abc import Sequence
from dataclasses import fields, replace
from datetime import UTC, datetime

from dealerassist.common.refusal import Refusal
from dealerassist.table.banked import apply as banked_apply
from dealerassist.table.banked import decide as banked
from dealerassist.table.banked import prompt as banked_prompt
from dealerassist.table.banked import rule_card as banked_card
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.base import BaseTable
from dealerassist.table.commands import Command, Context
from dealerassist.table.event import Event
from dealerassist.table.events import AnyRules, RulesChanged
from dealerassist.table.poker import apply as poker_apply
from dealerassist.table.poker import decide as poker
from dealerassist.table.poker import prompt as poker_prompt
from dealerassist.table.poker import rule_card as poker_card
from dealerassist.table.poker.state import PokerTable
from dealerassist.table.prompt import Prompt, Stage

AnyTable = BankedTable | PokerTable


def new_table(table_id: str, rules: AnyRules) -> AnyTable:
    return BankedTable(table_id, rules) if isinstance(rules, BankedRules) else PokerTable(table_id, rules)


def advance(table: AnyTable, events: Sequence[Event]) -> AnyTable:
    if isinstance(change := events[-1] if events else None, RulesChanged) and type(change.rules) is not type(
        table.rules
    ):
        kept = {
            each.name: getattr(table, each.name)
            for each in fields(BaseTable)
            if each.name not in ("steps", "last_events")
        }
        table = replace(new_table(table.id, change.rules), **kept)
    return banked_apply.advance(table, events) if isinstance(table, BankedTable) else poker_apply.advance(table, events)


def decide(table: AnyTable, command: Command, context: Context) -> list[Event]:
    return (
        banked.decide(table, command, context)
        if isinstance(table, BankedTable)
        else poker.decide(table, command, context)
    )


def refusal_of(table: AnyTable, command: Command, context: Context) -> Refusal | None:
    try:
        if isinstance(table, BankedTable):
            banked.handled(table, command, context)
        else:
            poker.handled(table, command, context)
    except Refusal as refusal:
        return Refusal(refusal.code, refusal.message)  # with no traceback, which would keep the caller's frames alive
    return None


def prompt(table: AnyTable, context: Context) -> Prompt:
    return (
        banked_prompt.prompt(table, context) if isinstance(table, BankedTable) else poker_prompt.prompt(table, context)
    )


def stage(table: AnyTable) -> Stage:
    """The step alone, which needs to know nothing of the room."""
    return prompt(table, Context(None, datetime.min.replace(tzinfo=UTC))).step


def rule_card(rules: AnyRules, game_id: str | None = None) -> dict[str, list[str]]:
    return banked_card.rule_card(rules) if isinstance(rules, BankedRules) else poker_card.rule_card(rules, game_id)
