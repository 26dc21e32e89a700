"""The simulated player plays every kind of table, and what it taps is true to the cards that it dealt."""

from dataclasses import replace
from random import Random

import pytest

from dealerassist.demo import california, dealing, house_room
from dealerassist.demo.player import Player
from dealerassist.room.table_setup import checked
from dealerassist.rules.banked import ruling
from dealerassist.rules.banked.bets import is_bonus
from dealerassist.table import commands as c
from dealerassist.table.any_table import decide
from dealerassist.table.banked import round_request
from tests.support.felt import ELSEWHERE, Felt

TABLES = california.BONUS_TABLES | house_room.TABLES


def by_the_cards(request, deal):
    """The same round, with every hand in place of what the dealer read."""
    if request.game.has_coup:
        return replace(request, coup=deal.banker.text)
    seats = tuple(replace(seat, hand=deal.hands[seat.seat].text, makes={}) for seat in request.seats)
    house = request.house
    if house and house.wager:
        house = replace(house, hand=deal.hands[house.seat].text)
    return replace(request, banker_hand=deal.banker.text, banker_pushes=False, seats=seats, house=house)


def money(request):
    reckoning = ruling.reckon(request)
    rows = [(row.seat, row.spot, row.bet, row.net, row.commission) for row in reckoning.settlements if row.net]
    return rows, reckoning.bank_nets


class Game(Felt):
    """A simulated table. `seen` names each thing that has happened at it."""

    def __init__(self, rules, seed, monkeypatch):
        self._open(checked(rules, ELSEWHERE), ())
        self.seen, self.last_deal, real_deal = set(), None, dealing.deal

        def deal(*arguments):
            self.last_deal = real_deal(*arguments)
            return self.last_deal

        monkeypatch.setattr(dealing, "deal", deal)
        self.player = Player(self.table, lambda: self.context, self.send, range(1, 40), Random(seed))

    def send(self, command):
        self.seen.add(command.name)
        if isinstance(command, c.Close):
            request = round_request.request(self.table)
            assert money(request) == money(by_the_cards(request, self.last_deal))
            self._note_the_round(request)
        self.apply(decide(self.table, command, self.context))
        if isinstance(command, c.Repeat) and any(wager.bonus for wager in self.events[-1].wagers):
            self.seen.add("bonus repeated")
        return self.table

    def _note_the_round(self, request):
        rows = self.table.reckoning.settlements
        self.seen |= {f"{row.bet} wins" for row in rows if row.bet and row.net > 0}
        marks = {"|": "split", "+": "double", "surrender": "surrender"}
        self.seen |= {name for mark, name in marks.items() for seat in request.seats if mark in seat.hand}
        if request.coup:
            self.seen.add("coup by cards" if "/" in request.coup else "coup by reading")
        in_full = {row[:3]: row[3] for row in money(replace(request, banks=(10**9,)))[0]} if request.banks else {}
        if any(is_bonus(row.bet) and 0 < row.net < in_full[row.seat, row.spot, row.bet] for row in rows if in_full):
            self.seen.add("bonus partly paid")

    def play(self, rounds):
        for _ in range(rounds):
            self.player.settle_a_round()


@pytest.mark.parametrize("table", TABLES)
def test_every_round_pays_what_the_cards_say_and_verifies(table, monkeypatch):
    game = Game(TABLES[table], 1, monkeypatch)
    game.play(12)
    assert sum(entry.type == "round.settled" for entry in game.entries) == 12


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "happens"),
    [
        ("21", {"fortune wins", "envy wins", "read-bonus", "bonus repeated", "bonus partly paid"}),
        ("22", {"ace-high wins", "banker-pushes", "fortune wins"}),
        ("23", {"coup by cards", "coup by reading", "tie wins", "dragon-7 wins", "panda-8 wins", "bonus partly paid"}),
        ("24", {"split", "double", "surrender", "insurance wins", "buster wins"}),
        ("1", {"accept-bank", "co-bank", "house-wager"}),
        ("2", {"accept-bank", "co-bank", "fortune wins"}),
        ("5", {"same-again", "player wins", "banker wins"}),
    ],
)
def test_all_that_a_table_offers_comes_up_in_time(table, happens, monkeypatch):
    game = Game(TABLES[table], 2, monkeypatch)
    for _ in range(100):
        if not happens <= game.seen:
            game.play(10)
    assert happens <= game.seen
