"""A table of either kind: each question goes to the banked round or to the poker hand."""

from collections.abc import Sequence
from dataclasses import fields, replace
from datetime import UTC, datetime

from dealerassist.rules.refusal import Refusal
from dealerassist.table import apply as banked_apply
from dealerassist.table import decide as banked
from dealerassist.table import prompt as banked_prompt
from dealerassist.table import rule_card as banked_card
from dealerassist.table.commands import Command, Context
from dealerassist.table.event import Event
from dealerassist.table.events import RulesChanged
from dealerassist.table.poker import apply as poker_apply
from dealerassist.table.poker import decide as poker
from dealerassist.table.poker import prompt as poker_prompt
from dealerassist.table.poker import rule_card as poker_card
from dealerassist.table.poker.rules import PokerRules
from dealerassist.table.poker.state import PokerTable
from dealerassist.table.prompt import Prompt, Stage
from dealerassist.table.rules import TableRules
from dealerassist.table.state import Table
from dealerassist.table.station import Station

AnyTable = Table | PokerTable
AnyRules = TableRules | PokerRules


def new_table(table_id: str, rules: AnyRules) -> AnyTable:
    return Table(table_id, rules) if isinstance(rules, TableRules) else PokerTable(table_id, rules)


def advance(table: AnyTable, events: Sequence[Event]) -> AnyTable:
    if isinstance(change := events[-1] if events else None, RulesChanged) and type(change.rules) is not type(
        table.rules
    ):
        kept = {each.name: getattr(table, each.name) for each in fields(Station) if each.name not in ("steps", "news")}
        table = replace(new_table(table.id, change.rules), **kept)
    return banked_apply.advance(table, events) if isinstance(table, Table) else poker_apply.advance(table, events)


def decide(table: AnyTable, command: Command, context: Context) -> list[Event]:
    return banked.decide(table, command, context) if isinstance(table, Table) else poker.decide(table, command, context)


def refusal_of(table: AnyTable, command: Command, context: Context) -> Refusal | None:
    try:
        if isinstance(table, Table):
            banked.handled(table, command, context)
        else:
            poker.handled(table, command, context)
    except Refusal as refusal:
        return Refusal(refusal.code, refusal.detail)  # with no traceback, which would keep the caller's frames alive
    return None


def prompt(table: AnyTable, context: Context) -> Prompt:
    return banked_prompt.prompt(table, context) if isinstance(table, Table) else poker_prompt.prompt(table, context)


def stage(table: AnyTable) -> Stage:
    """The step alone, which needs to know nothing of the room."""
    return prompt(table, Context(None, datetime.min.replace(tzinfo=UTC))).step


def last_tap(table: AnyTable) -> str:
    return banked.last_tap(table) if isinstance(table, Table) else poker.last_tap(table)


def rule_card(rules: AnyRules, game_id: str | None = None) -> dict[str, list[str]]:
    return banked_card.rule_card(rules) if isinstance(rules, TableRules) else poker_card.rule_card(rules, game_id)
