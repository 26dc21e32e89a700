"""A table that exists only in memory. It runs on the live tables' own decisions, and knows nothing of the room."""

from dataclasses import replace
from datetime import UTC, datetime

from dealerassist.rules.settings import Charts
from dealerassist.table.banked.apply import advance
from dealerassist.table.banked.decide import decide
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.base import Dealer
from dealerassist.table.commands import Command, Context, Facts, Take
from dealerassist.table.floor_commands import OpenTable

_LEARNER, _SUPERVISOR = 1, 2
_ANY_TIME = datetime(2000, 1, 1, tzinfo=UTC)
# A learner settles every wager, even where the live table records only its collection. And no time passes.
_ALWAYS = {"records": "payouts", "rotation_clock": "off"}


def context_of(charts: Charts) -> Context:
    return Context(Dealer(_LEARNER, None), _ANY_TIME, facts=lambda patron: Facts(on_record=True), charts=charts)


def after(table: BankedTable, command: Command, context: Context) -> BankedTable:
    return advance(table, decide(table, command, context))


def opened(rules: BankedRules, context: Context) -> BankedTable:
    table = after(BankedTable("practice", replace(rules, options=rules.options | _ALWAYS)), Take(), context)
    return after(table, OpenTable("PRACTICE", 0), replace(context, signer=_SUPERVISOR, witness=_SUPERVISOR))
