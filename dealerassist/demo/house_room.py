"""The sample room outside California. The house banks its tables, and takes commission in place of a fee."""

from dataclasses import replace

from dealerassist.demo import cage, sample
from dealerassist.demo.california import with_bets
from dealerassist.room.settings import RoomSettings
from dealerassist.rules.fees import Schedule
from dealerassist.rules.limits import Limits
from dealerassist.rules.starting_points import USUAL_ROUNDING
from dealerassist.service import exams, rooms, sections
from dealerassist.service.transaction import Service

_IN_TURN = {"commission_bp": 500, **USUAL_ROUNDING, "player_banking": "on"}
_RULES = {
    "1": replace(with_bets("pai-gow-tiles"), options=_IN_TURN),
    "2": replace(with_bets("double-hand-poker", "fortune", title="Fortune Pai Gow"), options=_IN_TURN),
    "3": with_bets("face-up-pai-gow", "fortune", "ace-high"),
    "4": with_bets("ez-baccarat", "tie", "dragon-7", "panda-8", seats=14),
    "5": with_bets("commission-baccarat", "tie"),
    "6": replace(with_bets("blackjack-21", "insurance", "buster"), limits=Limits(1000, 10_000, 50)),
}
TABLES = {table: replace(rules, house_bank=True, fees=Schedule()) for table, rules in _RULES.items()}
SECTIONS = {"Pai Gow": ("1", "2", "3", sample.EMPTY_TABLE), "Baccarat and blackjack": ("4", "5", "6")}


def create(service: Service) -> None:
    games = tuple(sorted({rules.game_id for rules in TABLES.values()}))
    sample.open_room(service, RoomSettings("Sample Casino", "America/Los_Angeles", "other", sample=True, games=games))
    for table, rules in (*TABLES.items(), (sample.EMPTY_TABLE, TABLES["1"])):
        sample.open_table(service, rooms.add_table(service, None, table, rules).id, cage.TRAY)
    for name, tables in SECTIONS.items():
        sections.add(service, None, name, tables)
    exams.set_exam(service, None, sample.EMPTY_TABLE, questions=10, minutes=10, seed=1)
