"""The sample room outside California. The house banks its tables, and takes commission in place of a fee."""

from dataclasses import replace

from dealerassist.demo import cage, sample
from dealerassist.demo.california import BONUS_TABLES, common_bets
from dealerassist.room.settings import RoomSettings
from dealerassist.rules.fees import Schedule
from dealerassist.rules.limits import Limits
from dealerassist.service import rooms, sections
from dealerassist.service.transaction import Service
from dealerassist.table.banked.rules import BankedRules

_COMMISSION = {"commission_bp": 500, "commission_step": 25, "commission_rounds": "up"}
_IN_TURN = {**_COMMISSION, "player_banking": "on"}
_LIMITS = Limits(1000, 20_000, 100)
_FORTUNE, _FACE_UP, _EZ_BACCARAT, _BLACKJACK = BONUS_TABLES.values()

_GAMES = {
    "1": BankedRules(1, "pai-gow-tiles", "", _LIMITS, Schedule(), _IN_TURN),
    "2": replace(_FORTUNE, options=_FORTUNE.options | _IN_TURN),
    "3": _FACE_UP,
    "4": _EZ_BACCARAT,
    "5": BankedRules(
        1, "baccarat", "", _LIMITS, Schedule(), {**_COMMISSION, "three_card_seven": "pays"}, offered=common_bets("tie")
    ),
    "6": replace(_BLACKJACK, title="", limits=Limits(1000, 10_000, 50), options={}),
}
TABLES = {table: replace(rules, house_bank=True, fees=Schedule()) for table, rules in _GAMES.items()}
SECTIONS = {"Pai Gow": ("1", "2", "3", sample.PRACTICE_TABLE), "Baccarat and blackjack": ("4", "5", "6")}


def create(service: Service) -> None:
    sample.open_room(service, RoomSettings("Sample Casino", "America/Los_Angeles", "other", sample=True))
    for table, rules in (*TABLES.items(), (sample.PRACTICE_TABLE, TABLES["1"])):
        sample.open_table(service, rooms.add_table(service, None, table, rules).id, cage.TRAY)
    for name, tables in SECTIONS.items():
        sections.add(service, None, name, tables)
