"""A table with no database behind it."""

import pytest

from dealerassist.room.settings import RoomSettings
from dealerassist.room.tables import checked
from dealerassist.rules.fees import Schedule
from dealerassist.rules.limits import Limits
from dealerassist.rules.refusal import Refusal
from dealerassist.service.orders import read_order
from dealerassist.table.apply import advance
from dealerassist.table.commands import Context
from dealerassist.table.decide import decide
from dealerassist.table.event import Names
from dealerassist.table.prompt import prompt
from dealerassist.table.rules import TableRules
from dealerassist.table.state import Dealer, Table

DEALER, SUPERVISOR = Dealer(1, 1), 2
ELSEWHERE = RoomSettings("Test room", "UTC", "other")
FEES = Schedule(((0, 100),), ((0, 200),))


def rules(game="pai-gow-tiles", most=10_000, room=ELSEWHERE, **options):
    return checked(TableRules(1, game, "", Limits(1000, most, 100), FEES, options), room)


class Felt:
    """The patron in seat N has the id 100 + N."""

    def __init__(self, *seats, **settings):
        self.table = Table("1", rules(**settings), dealer=DEALER)
        for seat in seats:
            self.do("sit", seat=seat, patron=100 + seat)

    def do(self, name, signed=False, **body):
        command = read_order(name, {"version": 0, **body}).command
        self.events = decide(self.table, command, Context(DEALER, SUPERVISOR if signed else None))
        self.table = advance(self.table, self.events)
        return self

    def refusal(self, name, **body):
        with pytest.raises(Refusal) as refused:
            self.do(name, **body)
        return refused.value

    @property
    def told(self):
        return [event.words(Names()) for event in self.events]

    @property
    def prompt(self):
        return prompt(self.table)

    @property
    def wagers(self):
        return {(w.seat, w.spot): [(p.patron, p.amount) for p in w.parts] for w in self.table.round.wagers}

    def bet(self, banker, stake=50_000, players=None, wager=2500):
        """The bank is taken and every other seat, or each of `players`, wagers."""
        self.do("accept-bank", seat=banker).do("stake", amount=stake)
        for seat in players or sorted(self.table.play.seats.keys() - {banker}):
            self.do("wager", seat=seat, amount=wager)
        return self

    def deal(self, dice=9):
        return self.do("no-more-bets").do("dice", total=dice)

    def finish(self):
        """Every seat pushes."""
        self.deal()
        for seat in self.table.game.around_from(self.events[0].first_seat):
            if self.table.round.wagers_at(seat):
                self.do("read", seat=seat, hand="push")
        return self.do("close")

    def hand(self, banker, **how):
        return self.bet(banker, **how).finish()
