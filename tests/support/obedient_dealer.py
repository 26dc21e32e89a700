"""A dealer with real piles of chips, who moves them only as the words on the screen say."""

import re
from collections import Counter
from dataclasses import replace

from dealerassist.common.money import read_dollars
from dealerassist.screen.build import build
from dealerassist.screen.focus import Focus
from dealerassist.screen.to_move import LIST
from dealerassist.table.event import Names
from tests.support.felt import SUPERVISOR

BOX, TRAY = "the drop box", "the tray"
COLLECTIONS = "everyone's collections"  # a drop is told as one amount, so its payers are one pile
JACKPOT_BOX, JACKPOT_DROPS = "the jackpot box", "everyone's jackpot drops"
AMOUNT = r"\$\d+(?:,\d{3})*(?:\.\d\d)?"
_LEG = re.compile(
    rf"({AMOUNT}) (from|to) (bank \d|(?:seat|patron) \d+'s bank|seat \d+"
    r"|patron \d+, who had seat \d+|the drop box|the jackpot box|the tray|the next pot|the pot)"
)


class NoRoom:
    def last_rounds(self, count):
        return []

    def address_of(self, page):
        return page


class ObedientDealer:
    """It may be slow to carry an order out. It remembers an order only while that stays on the screen."""

    def __init__(self, felt):
        self.felt = felt
        self.piles = Counter()
        self.on_the_screen = {}  # each pile's order, as last seen
        self.not_done = {}  # the legs of each pile's last order, until it is carried out

    def screen(self, focus=None, as_the_floor=False):
        context = replace(self.felt.context, signer=SUPERVISOR) if as_the_floor else self.felt.context
        return build(self.felt.table, context, focus or Focus(), Names(), NoRoom())

    def tap(self, button):
        self.felt.do(button.command, signed=button.signed, **button.body)
        self.look()

    def legs_in(self, words):
        """What someone gains from each pile, by words such as "$25 from bank 1, $15 to bank 2"."""
        found = _LEG.findall(words)
        return {self.pile(name): read_dollars(amount) * (1 if way == "from" else -1) for amount, way, name in found}

    def pile(self, name):
        """A bank's chips belong to whoever put it up, wherever it stands in line."""
        table = self.felt.table
        if bank := re.fullmatch(r"bank (\d)|seat (\d+)'s bank|patron (\d+)'s bank", name):
            number, seat, patron = (int(each or 0) for each in bank.groups())
            return f"the bank of {patron or table.seats.get(seat) or table.owner_of_bank(number)}"
        return name.rpartition("who had ")[2]

    def move(self, pile, legs):
        for other, cents in legs.items():
            assert other not in (BOX, JACKPOT_BOX) or cents <= 0, "Nothing comes out of a drop box."
            self.piles[pile] += cents
            self.piles[other] -= cents

    def orders(self):
        """The ordinary orders that the screen shows now: each pile's words, and their legs."""
        raise NotImplementedError

    def look(self):
        orders = self.orders()
        for pile, (words, legs) in orders.items():
            if self.on_the_screen.get(pile) != words and "only if not" not in words:
                assert pile not in self.not_done, f"An order for {pile} was dropped with no question asked."
                self.not_done[pile] = legs
        self.on_the_screen = {pile: words for pile, (words, _) in orders.items()}

    def carry_out(self):
        for pile in self.on_the_screen.keys() & self.not_done.keys():
            self.move(pile, self.not_done.pop(pile))

    def rows_to_put_right(self):
        panel = self.screen(LIST).panel
        return [row for row in panel.shows["rows"] if not row.answered] if panel.template == "to_move" else []

    def put_right(self, row, mis_taps=False):
        where, _, _ = row.line.partition(":")
        pile = COLLECTIONS if "collection" in where else re.sub(r" in round \d+|.*who had ", "", where).lower()
        pile = JACKPOT_DROPS if "jackpot" in where else self.pile(pile)
        denial, done = row.buttons
        had_moved = pile not in self.not_done
        wrong = denial if had_moved else done
        if mis_taps and wrong:
            self.felt.do(wrong.command, signed=wrong.signed, **wrong.body)
            self.felt.do("withdraw-answer", signed=wrong.signed, **wrong.body)
        if had_moved:
            self.move(pile, self.legs_in(row.detail.partition("Move ")[2]))
        else:
            del self.not_done[pile]
        self.tap(done if had_moved else denial)

    def catch_up(self):
        """Does all that the screen says."""
        while rows := self.rows_to_put_right():
            self.put_right(rows[0])
        self.carry_out()
        assert self.not_done == {}

    def drop(self, button):
        """For a button that says how much has been dropped."""
        if amount := re.match(AMOUNT, button.note):
            self.move(COLLECTIONS, {BOX: -read_dollars(amount[0])})
        self.tap(button)

    def check_the_box(self):
        posted = [
            each for entry in self.felt.entries if entry.type == "chips.posted" for each in entry.data["postings"]
        ]
        assert self.piles[BOX] == -sum(each["cents"] for each in posted if each["other"] == "drop-box")
        assert self.piles[JACKPOT_BOX] == -sum(each["cents"] for each in posted if each["other"] == "jackpot-box")
