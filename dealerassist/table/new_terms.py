"""A change of a table's limits or fees: when it has to wait, and what the dealer is told of it."""

from dataclasses import replace

from dealerassist.common.messages import Message, say
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.events import AnyRules
from dealerassist.table.poker.state import PokerTable
from dealerassist.table.prompt import Prompt, sentences

_Table = BankedTable | PokerTable


def cards_may_be_out(table: _Table) -> bool:
    """A poker hand can be dealt, and played to its end, before the dealer's first tap."""
    return isinstance(table, PokerTable) and len(table.seats) > 1


def _differ(one: AnyRules, other: AnyRules) -> bool:
    return one.game_id == other.game_id and (one.stakes, one.fees) != (other.stakes, other.fees)


def noted(before: _Table, after: _Table) -> _Table:
    """`after`, marked if the command that led to it has brought new limits or fees into force."""
    if after.rules is not before.rules and _differ(before.rules, after.rules):
        return replace(after, first_on_new_terms=after.number)
    return after


def coming(table: _Table) -> Message | None:
    """A few words, for as long as they wait."""
    rules = table.next_rules
    if rules is None or not _differ(table.rules, rules):
        return None
    if rules.stakes == table.rules.stakes:
        return say("Next: new fees")
    return say("Next: {stakes}", stakes=rules.shown_stakes)


def announced(table: _Table, prompt: Prompt) -> Prompt:
    """The first round on new limits or fees says so, until its cards are out."""
    if table.first_on_new_terms != table.number or table.dealing or table.box is None:
        return prompt
    told = say("The limits or fees have changed. The table is {stakes}.", stakes=table.rules.shown_stakes)
    return replace(prompt, detail=sentences(prompt.detail, told))
