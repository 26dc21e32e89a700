"""The California sample room: the tables of `sample.py`, and four with bonus bets."""

from dataclasses import replace
from typing import Any

from dealerassist.demo import sample
from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.fees import Schedule
from dealerassist.rules.limits import Limits
from dealerassist.rules.starting_points import STARTING_POINTS
from dealerassist.service import exams, rooms, sections
from dealerassist.service.transaction import Service
from dealerassist.table.banked.rules import BankedRules

_FEES = Schedule(player=((0, 100),), banker=((0, 200),))
_LIMITS = Limits(1000, 10_000, 100)
_MOST_ON_A_BONUS = 2500


def with_bets(game: str, *bets: str, title: str = "", **options: Any) -> BankedRules:
    """`game` may be a starting point. Each bet has its usual pay table, with a maximum unless it has its own rule."""
    if point := STARTING_POINTS.get(game):
        game, title, options = point.game, point.name, point.options | options
    offered = tuple(
        replace(BETS[bet].common, max=None if BETS[bet].is_placed_after_the_deal else _MOST_ON_A_BONUS) for bet in bets
    )
    return BankedRules(1, game, title, _LIMITS, _FEES, options, offered=offered)


BONUS_TABLES = {
    "21": with_bets("double-hand-poker", "fortune", title="Fortune Pai Gow", wheel="second"),
    "22": with_bets("face-up-pai-gow", "fortune", "ace-high"),
    "23": with_bets("ez-baccarat", "tie", "dragon-7", "panda-8", seats=14),
    "24": with_bets("pure-21-5", "insurance", "buster"),
}
SIMULATED = (*sample.TABLES, *sample.POKER_TABLES, *BONUS_TABLES)


def create(service: Service) -> None:
    sample.create(service)
    for table, rules in BONUS_TABLES.items():
        sample.open_table(service, rooms.add_table(service, None, table, rules).id)
    sections.add(service, None, "Bonus games", BONUS_TABLES)
    exams.set_exam(service, None, sample.EMPTY_TABLE, questions=10, minutes=10, seed=1)
