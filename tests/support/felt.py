"""A table with no database behind it, whose every entry the verifier follows."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import orjson
import pytest

from dealerassist.audit.entry import read_entry, stamp
from dealerassist.audit.entry_types import FORMAT
from dealerassist.audit.replay.replayer import Replayer
from dealerassist.common.refusal import Refusal
from dealerassist.room.settings import RoomSettings
from dealerassist.room.table_setup import checked
from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.fees import Schedule
from dealerassist.rules.limits import Limits
from dealerassist.service.command_schemas import read_command_request
from dealerassist.store import notes, table_state
from dealerassist.table.any_table import advance, decide, new_table, prompt
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.base import Box, Dealer
from dealerassist.table.chips.events import ChipsPosted
from dealerassist.table.chips.wording import ChipWords
from dealerassist.table.commands import Context, Facts
from dealerassist.table.event import Names
from dealerassist.table.events import TableAdded
from dealerassist.table.floor_events import Counted
from dealerassist.table.tray import Tray

DEALER, SUPERVISOR = Dealer(1, 1), 2
ELSEWHERE = RoomSettings("Test room", "UTC", "other")
FEES = Schedule(((0, 100),), ((0, 200),))


def rules(game="pai-gow-tiles", most=10_000, room=ELSEWHERE, house=False, offered=(), chip=100, **options):
    """`offered` has pay tables, or the ids of bets that have their common ones."""
    offered = tuple(BETS[each].common if isinstance(each, str) else each for each in offered)
    fees = replace(FEES, banker=()) if house else FEES
    return checked(BankedRules(1, game, "", Limits(1000, most, chip), fees, options, house, offered=offered), room)


class Felt:
    """The patron in seat N has the id 100 + N."""

    def __init__(self, *seated, **settings):
        self._open(rules(**settings), seated)

    def _open(self, rules, seats):
        self.replayer, self.entries, self.dealer = Replayer(), [], DEALER
        self.now, self.facts, self.tray = datetime(2026, 1, 1, tzinfo=UTC), {}, None
        self.table = replace(new_table("1", rules), dealer=DEALER, box=Box("A", 0))
        self.apply([TableAdded(rules)])
        for seat in seats:
            self.do("sit", seat=seat, patron=100 + seat)

    def apply(self, events):
        number = self.table.number
        self.events, self.table = events, advance(self.table, events)
        for event in events:
            line = {
                "seq": len(self.entries),
                "at": stamp(self.now),
                "type": event.type,
                "v": FORMAT,
                "by": 1,
                "device": 1,
            }
            line |= {"table": "1", "round": number, "version": self.table.version, "data": notes.split(event)[0]}
            self.entries.append(read_entry(orjson.dumps(line)))
            self.replayer(self.entries[-1].seq, self.entries[-1].line)
            if isinstance(event, Counted):
                self.tray = Tray(event.tray)
            elif isinstance(event, ChipsPosted) and self.tray:
                self.tray = self.tray.after(event.postings)
        assert table_state.read(table_state.written(self.table)) == self.table
        return self

    @property
    def context(self):
        return Context(
            self.dealer,
            self.now,
            lambda patron: self.facts.get(patron, Facts()),
            waiver_reasons=lambda: ("Birthday",),
            tray=lambda: self.tray,
        )

    def wait(self, minutes):
        self.now += timedelta(minutes=minutes)
        return self

    def do(self, name, signed=False, **body):
        command = read_command_request(name, {"version": 0, **body}).command
        signer = SUPERVISOR if signed else None
        return self.apply(decide(self.table, command, replace(self.context, signer=signer, witness=signer)))

    def refusal(self, name, **body):
        with pytest.raises(Refusal) as refused:
            self.do(name, **body)
        return refused.value

    @property
    def told(self):
        return [event.words(Names()) for event in self.events]

    @property
    def prompt(self):
        return prompt(self.table, self.context).words()

    @property
    def to_move(self):
        return {
            tally.owner.party: str(ChipWords(self.table).instruction(tally)) for tally in self.table.chips.to_put_right
        }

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
        self.do("no-more-bets")
        return self.do("dice", total=dice) if self.table.game.dice else self

    def finish(self):
        """Every seat pushes."""
        self.deal()
        while seat := self.table.reckoning.waiting_for:
            self.do("read", seat=seat, hand="push")
        return self.do("close")

    def hand(self, banker, **how):
        return self.bet(banker, **how).finish()
