"""The California sample room: the tables of `sample.py`, and four with bonus bets."""

from dataclasses import replace

from dealerassist.demo import sample
from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.banked.bets.base import PayTable
from dealerassist.rules.fees import Schedule
from dealerassist.rules.limits import Limits
from dealerassist.service import rooms, sections
from dealerassist.service.transaction import Service
from dealerassist.table.banked.rules import BankedRules


def common_bets(*bets: str) -> tuple[PayTable, ...]:
    """Each with its usual pay table, for at most $25."""
    return tuple(replace(BETS[bet].common, max=2500) for bet in bets)


_FEES = Schedule(player=((0, 100),), banker=((0, 200),))
_LIMITS = Limits(1000, 10_000, 100)

BONUS_TABLES = {
    "21": BankedRules(
        1, "double-hand-poker", "Fortune Pai Gow", _LIMITS, _FEES, {"wheel": "second"}, offered=common_bets("fortune")
    ),
    "22": BankedRules(
        1,
        "double-hand-poker",
        "Face Up Pai Gow",
        _LIMITS,
        _FEES,
        {"pushes_on": "A", "wheel": "second"},
        offered=common_bets("fortune", "ace-high"),
    ),
    "23": BankedRules(
        1, "baccarat", "EZ Baccarat", _LIMITS, _FEES, {"seats": 14}, offered=common_bets("tie", "dragon-7", "panda-8")
    ),
    "24": BankedRules(
        1,
        "blackjack-21",
        "Pure 21.5 Blackjack",
        _LIMITS,
        _FEES,
        {"natural_pays": [6, 5]},
        offered=(BETS["insurance"].common, *common_bets("buster")),
    ),
}
SIMULATED = (*sample.TABLES, *sample.POKER_TABLES, *BONUS_TABLES)


def create(service: Service) -> None:
    sample.create(service)
    for table, rules in BONUS_TABLES.items():
        sample.open_table(service, rooms.add_table(service, None, table, rules).id)
    sections.add(service, None, "Bonus games", BONUS_TABLES)
