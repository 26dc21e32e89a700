"""A whole practice round, as its steps in order."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random

from dealerassist.common.messages import say
from dealerassist.demo import dealing
from dealerassist.practice.table import before_the_deal, players
from dealerassist.practice.table.levels import Level
from dealerassist.practice.table.own_table import after, opened
from dealerassist.practice.table.settling import Settling, about_the_bank, enter_every_hand
from dealerassist.practice.table.steps import Done, Step, Tap
from dealerassist.rules.settings import PLAYER_BANKING, with_chart
from dealerassist.table import commands as c
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.banked.state import BankedTable


def script(rules: BankedRules, context: c.Context, level: Level, seed: int) -> list[Step]:
    luck = Random(seed)
    table = opened(rules, context)
    table = _after_all(table, players.sit_down(table, level, luck), context)
    if _a_player_may_bank(rules, level) and luck.random() < 0.5:
        *_, house_hand = _round(table, context, level, luck)  # only those who wagered on that one may bank
        table = house_hand.table
    return [*_round(table, context, level, luck)]


def _a_player_may_bank(rules: BankedRules, level: Level) -> bool:
    is_offered = rules.house_bank and rules.options.get(PLAYER_BANKING.name) == "on"
    return is_offered and not (level.is_guided or level.learner_enters_money)


def _round(table: BankedTable, context: c.Context, level: Level, luck: Random) -> Iterator[Step]:
    for command in players.put_up_money(table, context, level, luck):
        if level.learner_enters_money:
            yield before_the_deal.entering(table, command)
        table = after(table, command, context)
    yield from before_the_deal.collection(table, level)
    table = after(table, c.CloseBets(), context)
    if table.game.dice:
        thrown = tuple(luck.randint(1, 6) for _ in range(3))
        yield from before_the_deal.dice(table, thrown, level)
        table = after(table, c.Dice(sum(thrown)), context)
    deal = dealing.deal(table, with_chart(table.rules.options, context.charts), luck)
    if deal.banker.reset_to:  # a banker's foul hand is set again before any seat is read
        deal = replace(deal, banker=deal.game.read(deal.banker.reset_to, deal.options, is_banker=True))
    if not level.is_guided:
        table = _after_all(table, players.bet_late(table, deal, luck), context)
    entered = enter_every_hand(table, deal, context)
    yield from Settling(deal, entered, level).steps()
    table = entered[-1].after
    yield Tap(table=table, line=say("Close the round"), detail=about_the_bank(table, level), command=c.Close())
    yield Done(table=after(table, c.Close(), context), line=say("The round is settled"))


def _after_all(table: BankedTable, commands: Iterable[c.Command], context: c.Context) -> BankedTable:
    for command in commands:
        table = after(table, command, context)
    return table
