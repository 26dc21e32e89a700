"""A seeded week at four tables, with its own books.

The books are plain sums, kept as the chips move. They use none of the product's arithmetic.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from random import Random

from dealerassist.demo import sample
from dealerassist.room.settings import RoomSettings
from dealerassist.rules.fees import Schedule
from dealerassist.rules.poker.fees import PokerFees
from dealerassist.service import counts, patrons, rooms, staff
from dealerassist.store.database import Database
from tests.support.evidence import SECOND, FloorOffice
from tests.support.felt import rules
from tests.support.poker import NO_BIG_BET, poker_rules
from tests.support.room import PEOPLE, Clock, Room, quick_service

FIRST_DAY, LAST_DAY = date(2025, 3, 6), date(2025, 3, 12)  # the clocks go forward in between
WAIVER = sample.WAIVERS[0]
THIRD_PARTY = 1  # the patron in seat 1 of table A
DEALERS = ("101", "102", *(robot.badge for robot in sample.ROBOTS[:2]))
THRESHOLD = 100
SIGNS = {"win": 1, "push": 0, "lose": -1}
PLAYERS_FEE, BANKERS_FEE = 150, 200
COLLECTION, NO_FLOP, JACKPOT, TIME = 500, 100, 200, 700


@dataclass
class Table:
    id: str
    do: object
    tray: int = 500_000
    boxes: Counter = field(default_factory=Counter)  # what is in the drop box, and in the jackpot box
    rounds: int = 0


class Week:
    """`books` has the total that each column of each report should have, and `exceptions` how many of each kind."""

    def __init__(self, folder, url, seed):
        clock = Clock()
        clock.now = datetime(2025, 3, 6, 16, tzinfo=UTC)  # 08:00 in the room
        service = quick_service(Database(folder, url), clock)
        settings = RoomSettings("Test room", "America/Los_Angeles", "other", sample=True, waiver_reasons=sample.WAIVERS)
        settings = replace(settings, count_threshold=THRESHOLD)
        rooms.create(service, settings, sample.ADMIN.badge, sample.ADMIN.name, sample.ADMIN.secrets)
        for badge in (*DEALERS, "201", "202", "301"):
            staff.add(service, None, *(PEOPLE | {robot.badge: robot for robot in sample.ROBOTS})[badge], origin="own")
        patrons.add(service, None, name="Sample Banker", card="1", company="Sample Banking", badge="TP-1")
        for card in range(2, 10):
            patrons.add(service, None, name=f"Patron {card}", card=str(card))
        self.room = Room(service)
        self.office = FloorOffice(self.room)
        self.luck = Random(seed)
        self.books, self.exceptions = Counter(), Counter()
        self.ratings = defaultdict(Counter)  # by patron, as a supervisor with a clipboard would keep them
        self.to_count = []
        self.to_put_right = []
        self.labels = iter(range(1000, 9999))
        self._open_tables()
        for _ in range(7):
            self._day()

    def _open_tables(self):
        by_hand = PokerFees(((2, COLLECTION),), no_flop_collection=NO_FLOP, jackpot_drop=JACKPOT)
        each = {
            "A": (replace(rules(), fees=Schedule(((0, PLAYERS_FEE),), ((0, BANKERS_FEE),))), (1, 2, 3)),
            "H": (replace(rules(house=True, commission_bp=500), fees=Schedule()), (4,)),
            "P": (poker_rules("holdem", NO_BIG_BET, fees=by_hand), (5, 6)),
            "ZT": (poker_rules("holdem", NO_BIG_BET, fees=PokerFees((), time_collection=TIME)), (7, 8)),
        }
        self.tables = {}
        for badge, (id, (its, seats)) in zip(DEALERS, each.items(), strict=True):
            self.tables[id] = Table(id, self.office.table(id, its, *seats, badge=badge).do)

    def _day(self):
        self._count_boxes()
        self._put_right()
        for _ in range(2):
            for _ in range(3):
                self._players_bank(self.tables["A"])
                self._house_banks(self.tables["H"])
                self._poker(self.tables["P"])
            self._poker_by_time(self.tables["ZT"])
            self._paper(self.tables["H"])
            self.room.clock.advance(hours=7)
            for table in self.tables.values():
                self._fill_or_credit(table)
                self._swap_boxes(table)
            self.room.clock.advance(minutes=1)
        self.room.clock.advance(hours=9, minutes=58)

    def _add(self, report, **columns):
        self.books.update({(report, name.replace("_", " ")): cents for name, cents in columns.items()})

    def _keep_fee(self, cents, by_a_person=True):
        self._add("collections", Collected=cents)
        self._add("rounds", Collection=cents)
        self._add("wagers", Fees=cents if by_a_person else 0)

    def _drop(self, table, cents, box="drop"):
        table.boxes[box] += cents
        self._add(box, Computed=cents, Uncounted=cents)

    def _move_tray(self, table, column, cents):
        table.tray += cents
        self._add("trays", **{column: cents})

    def _players_bank(self, table):
        luck, do = self.luck, table.do
        table.rounds += 1
        banker, other = (1, 3) if table.rounds % 2 else (3, 1)
        wagers = {seat: luck.randrange(1000, 10_000, 100) for seat in (2, other)}
        do("accept-bank", seat=banker)
        do("stake", amount=100_000)
        for seat, cents in wagers.items():
            do("wager", seat=seat, amount=cents)
        do("no-more-bets")
        self._drop(table, fees := 2 * PLAYERS_FEE + BANKERS_FEE)
        if luck.random() < 0.2:
            do("waive", seat=2, reason=WAIVER, **SECOND)
            do("chips-moved")
            fees -= PLAYERS_FEE
            self.ratings[2].update(fees=-PLAYERS_FEE)
            self._move_tray(table, "Refunds", -PLAYERS_FEE)
            self._add("collections", Waived=PLAYERS_FEE)
            self._add("drop", Given_back=PLAYERS_FEE)
        self._keep_fee(fees)
        for patron in (1, 2, 3):
            self.ratings[patron].update(fees=BANKERS_FEE if patron == banker else PLAYERS_FEE)
        self._add("third-parties", Fees=BANKERS_FEE if banker == THIRD_PARTY else 0)
        if luck.random() < 0.1:
            do("misdeal", reason="exposed")
            self.exceptions["void"] += 1
            return
        do("dice", total=luck.randint(3, 18))
        outcomes = {seat: luck.choice(list(SIGNS)) for seat in wagers}
        for seat, outcome in outcomes.items():
            do("read", seat=seat, hand=outcome)
        do("close")
        bank = -sum(SIGNS[outcomes[seat]] * wagers[seat] for seat in wagers)
        self._add("rounds", Bank=bank)
        self.ratings[banker].update(hands=1, banked=1, result=bank)
        for seat, cents in wagers.items():
            self.ratings[seat].update(hands=1, wagered=cents, result=SIGNS[outcomes[seat]] * cents)
        if banker == THIRD_PARTY:
            action = sum(wagers.values())
            self._add("third-parties", Rounds=1, Offered=action, Covered=action, Result=bank)
        if outcomes[2] == "lose" and luck.random() < 0.6:
            self.to_put_right.append((table.rounds, banker, wagers[2]))

    def _put_right(self):
        """Yesterday seat 2 was taken for a loser on a push. The house pays it back, or the bank does, or nobody."""
        for number, banker, wager in self.to_put_right:
            how = self.luck.choice([{}, {"seat 2": "paid-by-house"}, {"seat 2": "recovered", "bank 1": "recovered"}])
            changes = {"hands": [{"seat": 2, "hand": "push"}]}
            answer = self.office.put_right("corrections", "A", number, changes=changes, resolutions=how)
            assert answer.status_code == 201, answer.text
            self.exceptions["correction"] += 1
            self._add("rounds", Bank=-wager)
            self.ratings[2].update(result=wager)
            self.ratings[banker].update(result=-wager)
            self._add("third-parties", Result=-wager if banker == THIRD_PARTY else 0)
            self._move_tray(self.tables["A"], "Corrections", -wager if len(how) == 1 else 0)
        self.to_put_right = []

    def _against_the_house(self, table):
        wager, outcome = self.luck.randrange(2000, 10_001, 2000), self.luck.choice(list(SIGNS))
        self._add("rounds", Bank=-SIGNS[outcome] * wager)
        self._move_tray(table, "Play", -SIGNS[outcome] * wager + (wager // 20 if outcome == "win" else 0))
        won = SIGNS[outcome] * wager - (wager // 20 if outcome == "win" else 0)
        self.ratings[4].update(hands=1, wagered=wager, result=won)
        return wager, outcome

    def _house_banks(self, table):
        wager, outcome = self._against_the_house(table)
        table.do("wager", seat=4, amount=wager)
        table.do("no-more-bets")
        table.do("dice", total=9)
        table.do("read", seat=4, hand=outcome)
        table.do("close")

    def _paper(self, table):
        wager, outcome = self._against_the_house(table)
        wagers = [{"seat": 4, "parts": [{"patron": 4, "amount": wager}]}]
        self.office.paper("H", "round", dice=9, hands=[{"seat": 4, "hand": outcome}], wagers=wagers)
        self.office.paper("P", "tally", hands=2, players=2)
        self._poker_fees(self.tables["P"], 2 * COLLECTION, 2 * JACKPOT)
        self.exceptions["late entry"] += 2

    def _poker(self, table):
        table.do("put-in", seat=5, amount=2000)
        table.do("put-in", seat=6, amount=2000)
        if no_flop := self.luck.random() < 0.3:
            table.do("no-flop")
        table.do("show", seat=5, hand="win")
        table.do("award")
        table.do("close")
        self._poker_fees(table, NO_FLOP if no_flop else COLLECTION, JACKPOT)
        self.ratings[5].update(hands=1, wagered=2000, result=2000 - (NO_FLOP if no_flop else COLLECTION) - JACKPOT)
        self.ratings[6].update(hands=1, wagered=2000, result=-2000)

    def _poker_fees(self, table, collection, jackpot):
        self._drop(table, collection)
        self._drop(table, jackpot, "jackpot")
        self._keep_fee(collection, by_a_person=False)

    def _poker_by_time(self, table):
        """Two hands in one half hour."""
        table.do("close")
        table.do("close")
        self._drop(table, 2 * TIME)
        self._keep_fee(2 * TIME)
        for patron in (7, 8):
            self.ratings[patron].update(hands=2, not_entered=2, fees=TIME)

    def _count_tray(self, table):
        if self.luck.random() < 0.1:
            self._move_tray(table, "Over", self.luck.choice([-2500, -100, 500]))
            self.exceptions["tray variance"] += 1
        return table.tray

    def _fill_or_credit(self, table):
        kind, amount = self.luck.choice(["fill", "credit", None]), self.luck.randrange(10_000, 30_000, 500)
        if kind:
            table.tray += amount if kind == "fill" else -amount
            self._add("trays", **{kind.capitalize(): amount})
            slip = f"{table.id}-{next(self.labels)}"
            table.do("fill-or-credit", kind=kind, amount=amount, tray=self._count_tray(table), slip=slip, **SECOND)

    def _swap_boxes(self, table):
        state = self.room.table(table.id)
        self.to_count.append(("drop", table.id, state.box.placed, table.boxes.pop("drop", 0)))
        table.do("swap-box", box=f"{table.id}-{next(self.labels)}", tray=self._count_tray(table), **SECOND)
        if state.jackpot_box:
            self.to_count.append(("jackpot", table.id, state.jackpot_box.placed, table.boxes.pop("jackpot")))
            table.do("change-jackpot-box", box=f"J-{next(self.labels)}", **SECOND)

    def _count_boxes(self):
        """The last day's stay uncounted."""
        for report, table, placed, cents in self.to_count:
            over = self.luck.choice([0, 0, 0, THRESHOLD, THRESHOLD + 1, -min(cents, 300)])
            amounts = [cents + over, cents] if over and self.luck.random() < 0.5 else [cents + over]
            for amount in amounts:
                counts.record(self.room.service, None, [counts.Count(table, placed, amount, ("Ann", "Bo"))])
            self.exceptions.update({"box variance": abs(over) > THRESHOLD, "recount": len(amounts) - 1})
            self._add(report, Counted=amounts[-1], Over=amounts[-1] - cents, Uncounted=-cents)
        self.to_count = []
