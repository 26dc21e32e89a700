"""A house-banked table whose real chips and cash are kept beside the log, for the books to be held against."""

from dataclasses import replace
from datetime import timedelta

from dealerassist.rules.fees import Schedule
from dealerassist.service import counts, difference_resolutions, paper_rounds, rooms, verifying
from dealerassist.service.auth.signatures import Signature
from dealerassist.table.wagers import Part, Wager
from tests.support.evidence import FloorOffice
from tests.support.felt import rules
from tests.support.room import SIGNATURE, Dealer

OPENING_TRAY = 500_000
FEE = 100


def gain_of_the_house(outcome, wager):
    """It takes 5% of a win."""
    return {"lose": wager, "push": 0, "win": -wager + wager // 20}[outcome]


class HouseTable:
    def __init__(self, room, name="H", fee=FEE, **options):
        self.room, self.id, self.fee = room, name, fee
        self.tray, self.boxes, self.box = OPENING_TRAY, {}, None  # each box's cash, by its `placed`
        room.move_out_of_california()
        fees = Schedule(((0, fee),), ())
        rooms.add_table(room.service, None, name, replace(rules(house=True, commission_bp=500, **options), fees=fees))
        self.open()

    def floor(self, name, **body):
        return Dealer(self.room, self.room.token("202").actor, self.id).do(name, supervisor=SIGNATURE, **body)

    def sign_in(self):
        self.dealer = Dealer(self.room, self.room.token("101").actor, self.id)
        self.dealer.send("take")

    def _put_a_box_on(self, command):
        self.box = self.floor(command, box=f"{self.id}-{len(self.boxes) + 1}", tray=self.tray)["version"]
        self.boxes[self.box] = 0

    def open(self):
        self._put_a_box_on("open-table")
        self.sign_in()
        self.dealer.do("sit", seat=2, patron=2)

    def swap(self):
        self._put_a_box_on("swap-box")

    def close(self):
        self.floor("close-table", tray=self.tray)
        self.box = None

    def count_tray(self):
        self.floor("count-tray", tray=self.tray)

    def count_boxes(self):
        off = [counts.Count(self.id, n, cash, ("Ann", "Bo")) for n, cash in self.boxes.items() if n != self.box]
        counts.record(self.room.service, None, off)

    def transfer(self, kind, amount, typed=None):
        """Returns its entry."""
        self.tray += amount if kind == "fill" else -amount
        self.floor("fill-or-credit", kind=kind, amount=typed or amount, tray=self.tray)
        return self.room.entries("chips.moved")[-1].seq

    def sell(self, amount):
        """With no entry."""
        self.tray -= amount
        self.boxes[self.box] += amount

    def buy_in(self, amount, typed=None):
        """Returns its number."""
        self.sell(amount)
        return self.dealer.do("buy-in", seat=2, amount=typed or amount)["events"][-1]["data"]["number"]

    def bet(self, wager):
        self.dealer.do("wager", seat=2, amount=wager)
        self.dealer.do("no-more-bets")
        self.boxes[self.box] += self.fee

    def settle(self, outcome, wager):
        self.dealer.do("dice", total=9)
        self.dealer.do("read", seat=2, hand=outcome)
        self.dealer.do("close")
        self.tray += gain_of_the_house(outcome, wager)

    def deal(self, outcome, wager):
        self.bet(wager)
        self.settle(outcome, wager)

    def deal_on_paper(self, outcome, wager):
        """Returns a function that enters the sheet."""
        self.room.clock.advance(minutes=1)
        self.tray += gain_of_the_house(outcome, wager)
        self.boxes[self.box] += self.fee
        paper = paper_rounds.Paper(self.room.clock(), "101", 1, 9, {2: outcome}, (Wager(2, 1, (Part(2, wager),)),), ())
        self.room.clock.advance(minutes=1)

        def enter():
            floor, second = self.room.token("201").actor, Signature(self.room.record("202").id, supervises=True)
            sheet = paper_rounds.issue_sheets(self.room.service, floor, self.id, 1).first
            paper_rounds.enter_late(self.room.service, floor, second, sheet, paper)

        return enter

    def sell_on_paper(self, amount):
        """Returns a function that enters it."""
        self.sell(amount)
        bought_at = (self.room.clock() + timedelta(minutes=1)).isoformat()
        self.room.clock.advance(minutes=2)
        return lambda: self.floor("late-buy-in", bought_at=bought_at, seat=2, amount=amount)

    def give_back_a_lost_wager(self, number, wager):
        """The round turns out to have been a push."""
        FloorOffice(self.room).correct(self.id, number, hands=[{"seat": 2, "hand": "push"}])
        correction, floor = self.room.entries("round.corrected")[-1].seq, self.room.token("201").actor
        difference_resolutions.resolve(self.room.service, floor, correction, "seat 2", "recovered", "")
        self.tray -= wager

    def assert_verifies(self):
        assert verifying.verify(self.room.service).replayer.unchecked == []
