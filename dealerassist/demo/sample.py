"""The people of both sample rooms, and the California room's tables with no bonus bets.

The people are made up and their secrets are public, so a sample room is served only on loopback. The benchmarks play
the tables that are here, so a new one goes in `california.py`, where it does not change their figures.
"""

from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import Connection

from dealerassist.common.refusal import Refusal
from dealerassist.room.approved_limits import Spread
from dealerassist.room.fee_schedules import AnyFees, NamedSchedule, on_schedule
from dealerassist.room.roles import Role
from dealerassist.room.settings import RoomSettings
from dealerassist.rules.fees import Schedule
from dealerassist.rules.limits import Limits
from dealerassist.rules.poker.fees import PokerFees
from dealerassist.service import fee_schedules, patrons, rooms, sections, staff
from dealerassist.service.auth import logins
from dealerassist.service.auth.credentials import Secrets
from dealerassist.service.transaction import Service
from dealerassist.store import table_state, trays
from dealerassist.store.projections import room_settings
from dealerassist.table.any_table import AnyTable, decide
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.base import Dealer
from dealerassist.table.commands import Context
from dealerassist.table.events import AnyRules
from dealerassist.table.floor_commands import BoxOrTrayCommand, ChangeJackpotBox, OpenTable
from dealerassist.table.poker.rules import PokerRules
from dealerassist.table.poker.state import PokerTable


class SampleStaff(NamedTuple):
    badge: str
    name: str
    role: Role
    secrets: Secrets


ADMIN = SampleStaff("901", "Sample Admin", "admin", Secrets(password="sample-admin"))
STAFF = (
    SampleStaff("101", "Sample Dealer A", "dealer", Secrets("1111")),
    SampleStaff("102", "Sample Dealer B", "dealer", Secrets("2222")),
    SampleStaff("201", "Sample Supervisor A", "supervisor", Secrets("3333", "sample-supervisor")),
    SampleStaff("202", "Sample Supervisor B", "supervisor", Secrets("4444", "sample-supervisor")),
    SampleStaff("301", "Sample Compliance", "compliance", Secrets(password="sample-compliance")),
)
# Simulated rounds are theirs, so that `simulate` never ends the login of someone who is trying the room.
ROBOTS = tuple(SampleStaff(f"80{n}", f"Simulated Dealer {n}", "dealer", Secrets()) for n in (1, 2, 3))
CARDS = range(1001, 1181)
THIRD_PARTY_CARD = "2001"
JACKPOT_TABLE = "12"
THIRD_PARTY_TABLE = "5"  # where the last banker goes on when everyone declines

_FLAT = Schedule(player=((0, 100),), banker=((0, 200),))
_DEARER = Schedule(player=((0, 200),), banker=((0, 400),))
_BANDED = Schedule(
    player=((0, 200), (20_000, 300)),
    banker=((0, 400), (50_000, 500), (200_000, 800), (500_000, 1200), (1_000_000, 2000)),
)
_LOW = Limits(1000, 10_000, 100)
_HIGH = Limits(5000, 30_000, 500)

_BLACKJACK = Schedule(player=((0, 50),), banker=((0, 100),))
_SMALL = Limits(500, 5000, 50)
_NO_LIMIT = Limits(10_000, None, 500)

TABLES = {
    "1": BankedRules(1, "pai-gow-tiles", "", _LOW, _FLAT, {}),
    "2": BankedRules(1, "pai-gow-tiles", "", _HIGH, _DEARER, {"bank_use": "net", "gee_joon": "split"}),
    "3": BankedRules(1, "double-hand-poker", "", _LOW, _FLAT, {"free_collection": "on"}),
    "4": BankedRules(
        1, "double-hand-poker", "Wild Double Hand", _NO_LIMIT, _BANDED, {"joker": "wild", "wheel": "second"}
    ),
    THIRD_PARTY_TABLE: BankedRules(
        1, "super-pan-nine", "", _LOW, _FLAT, {"all_decline": "resume"}, approval="SAMPLE-0000"
    ),
    "6": BankedRules(1, "blackjack-22", "", _SMALL, _BLACKJACK, {"natural_pays": [3, 2]}),
    "7": BankedRules(1, "no-bust-blackjack", "", _SMALL, _BLACKJACK, {"rotation_clock": "enforce"}),
}
_STAKES = Limits(400, 800, 100)
_POINTS = Limits(500, None, 100)
_A_HAND = ((2, 200), (6, 400))
POKER_TABLES = {
    "11": PokerRules(1, "holdem", "", Limits(300, None, 100), _A_HAND, {}, {}),
    "12": PokerRules(1, "omaha-8", "", _STAKES, _A_HAND, {}, {}),
    "13": PokerRules(1, "dealers-choice", "", _STAKES, _A_HAND, {"no_follow": "redeal"}, {}),
    "14": PokerRules(1, "chinese-poker", "", _POINTS, ((2, 300),), {}, {}),
    "15": PokerRules(1, "pan", "", replace(_POINTS, min=200), ((2, 200),), {}, {}),
}
# Each schedule's name, its fees, and the tables that use it. The other tables' fees are their own.
SCHEDULES: tuple[tuple[str, AnyFees, tuple[str, ...]], ...] = (
    ("Limit 10 to 100", _FLAT, ("1", "3", THIRD_PARTY_TABLE)),
    ("Limit 50 to 300", _DEARER, ("2",)),
    ("Limit 100 to 500", Schedule(player=((0, 300),), banker=((0, 500),)), ()),
    ("No limit", _BANDED, ("4",)),
    ("Blackjack 5 to 50", _BLACKJACK, ("6", "7")),
    ("Poker by the hand", PokerFees(_A_HAND), ("11", "13")),
    ("Poker with a jackpot", PokerFees(_A_HAND, no_flop_collection=100, jackpot_drop=100), (JACKPOT_TABLE,)),
    ("Poker by time", PokerFees(time_collection=700), ()),
)
# The limits and the games that each is approved for, among which a supervisor may choose.
_PAI_GOW_AND_PAN_NINE = ("pai-gow-tiles", "double-hand-poker", "super-pan-nine")
_FLOP_GAMES = ("holdem", "omaha", "omaha-8", "dealers-choice")
_POKER_LIMITS = (Spread(300, None), Spread(400, 800), Spread(800, 1600))
APPROVED_FOR = {
    "Limit 10 to 100": ((Spread(1000, 10_000), Spread(2000, 10_000)), _PAI_GOW_AND_PAN_NINE),
    "Limit 50 to 300": ((Spread(5000, 30_000),), _PAI_GOW_AND_PAN_NINE),
    "Limit 100 to 500": ((Spread(10_000, 50_000),), _PAI_GOW_AND_PAN_NINE),
    "No limit": ((Spread(10_000, None),), _PAI_GOW_AND_PAN_NINE),
    "Blackjack 5 to 50": ((Spread(500, 5000), Spread(1000, 5000)), ("blackjack-22", "no-bust-blackjack")),
    "Poker by the hand": (_POKER_LIMITS, _FLOP_GAMES),
    "Poker with a jackpot": ((Spread(400, 800),), _FLOP_GAMES),
    "Poker by time": ((Spread(2000, 4000),), _FLOP_GAMES),
}
# Never simulated, so that they start empty. Their fees are their own, so that they can be changed alone.
EMPTY_TABLE = "9"
EMPTY_POKER_TABLE = "19"
SECTIONS = {
    "Pai Gow": ("1", "2", "3", "4", EMPTY_TABLE),
    "Cards": (THIRD_PARTY_TABLE, "6", "7"),
    "Poker": (*POKER_TABLES, EMPTY_POKER_TABLE),
}


WAIVERS = ("The first hand of a new game", "A hand after a dealer's error")


def open_room(service: Service, settings: RoomSettings) -> None:
    """With the sample staff and patrons, and no tables."""
    rooms.create(service, settings, ADMIN.badge, ADMIN.name, ADMIN.secrets)
    for person in STAFF + ROBOTS:
        staff.add(service, None, *person, origin="own")
    for card in CARDS:
        patrons.add(service, None, name=f"Sample {card}", card=str(card))


def create(service: Service) -> None:
    settings = RoomSettings("Sample Cardroom", "America/Los_Angeles", "california", sample=True, waiver_reasons=WAIVERS)
    open_room(service, settings)
    patrons.add(
        service, None, name="Sample Third Party", card=THIRD_PARTY_CARD, company="Sample Banking Co.", badge="TP-1"
    )
    empty = (EMPTY_TABLE, TABLES["1"]), (EMPTY_POKER_TABLE, POKER_TABLES["13"])
    every: list[tuple[str, AnyRules]] = [*TABLES.items(), *POKER_TABLES.items(), *empty]
    schedule_at = _add_schedules(service)
    for table, rules in every:
        if table in schedule_at:
            rules = on_schedule(rules, schedule_at[table])
        open_table(service, rooms.add_table(service, None, table, rules).id)
    for name, tables in SECTIONS.items():
        sections.add(service, None, name, tables)


def _add_schedules(service: Service) -> dict[str, NamedSchedule]:
    """Returns the schedule of each table that uses one. No regulator gave these approval numbers."""
    schedule_at: dict[str, NamedSchedule] = {}
    for number, (name, fees, tables) in enumerate(SCHEDULES, 1):
        schedule = fee_schedules.add(service, None, name, f"SAMPLE-FEES-{number}", fees, *APPROVED_FOR[name])
        schedule_at.update(dict.fromkeys(tables, schedule))
    return schedule_at


def require_sample_room(conn: Connection) -> None:
    if not room_settings(conn).sample:
        raise Refusal("real-room", "This is a real room, and simulated rounds could never be erased from its log.")


def own_token(service: Service, staff_id: int, label: str, days: int) -> logins.Issued:
    """A token with no issuer, so that what is simulated with it reads as that person's own work."""
    with service.transaction(None, "set-up", whole_room=True) as tx:
        return logins.start(tx, staff_id, None, "token", timedelta(days=days), label)


def open_table(service: Service, table_id: str, tray: int = 500_000) -> None:
    table = sign_for(service, table_id, OpenTable(f"{table_id}-A", tray, f"SET-{table_id}"))
    if isinstance(table, PokerTable) and table.lacks_a_jackpot_box:
        sign_for(service, table_id, ChangeJackpotBox(f"{table_id}-JA"))


def sign_for(service: Service, table_id: str, command: BoxOrTrayCommand) -> AnyTable:
    """As the two sample supervisors would, without the wait for a PIN to be checked."""
    with service.transaction(None, "sign", whole_room=True) as tx:
        first, second = (staff.by_badge(tx.conn, person.badge).id for person in STAFF if person.role == "supervisor")
        tx.by = first
        table = table_state.load(tx.conn, table_id)
        context = Context(
            Dealer(first, None),
            service.clock(),
            witness=second,
            supervises=True,
            tray=lambda: trays.of_table(tx.conn, table.id),
        )
        return tx.advance(table, decide(table, command, context))
