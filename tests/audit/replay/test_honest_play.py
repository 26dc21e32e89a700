"""Whatever honest staff do, in whatever order, `verify` never calls the log false."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random

import pytest

from dealerassist.common.refusal import Refusal
from dealerassist.demo import sample
from dealerassist.demo.player import Player
from dealerassist.demo.poker_player import PokerPlayer
from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.fees import Schedule
from dealerassist.rules.poker import game_file
from dealerassist.service import rooms, verifying
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.commands import Context, write_command
from tests.support.evidence import SECOND, FloorOffice, said
from tests.support.felt import rules
from tests.support.poker import poker_rules

pytestmark = pytest.mark.slow

POKER = ("guts", "two-leg-stud", "california-lowball", "woolworth", "follow-mary", "pan", "chinese-poker")
WAIVER = sample.WAIVERS[0]


class Interrupted(Exception):
    pass


class Staff:
    """They play some taps, and then try something at random. Most of that is refused, which is no matter."""

    def __init__(self, room, seed):
        self.room, self.luck, self.office = room, Random(seed), FloorOffice(room)
        self.dealer, self.days = self.office.table("T", self.some_rules(poker=seed % 2)), []

    def some_rules(self, poker):
        luck = self.luck
        if poker:
            return poker_rules(luck.choice(luck.choice([POKER, POKER[:2], game_file.IDS])))
        house = luck.random() < 0.2
        chosen = rules(luck.choice([*GAMES]), house=house, free_collection="on", bank_use=luck.choice(["net", "gross"]))
        return replace(chosen, fees=Schedule(((4000, 300), (0, 100)), () if house else ((0, 200),)))

    def seat(self):
        return self.luck.choice([*self.dealer.table.seats] or [1])

    def cents(self):
        return self.luck.choice([100, 400, 1000, 2500, 6000, 15_000])

    def play(self):
        taps = iter(range(self.luck.randint(1, 25)))

        def send(command):
            if next(taps, None) is None or "error" in self.dealer.send(
                command.name, **write_command(command), **SECOND
            ):
                raise Interrupted
            return self.dealer.table

        table, context = self.dealer.table, partial(Context, self.dealer.actor.dealer, self.room.clock())
        with suppress(Interrupted):
            player = Player if isinstance(table, BankedTable) else PokerPlayer
            player(table, context, send, range(1, 60), self.luck).settle_a_round()

    def tap(self):
        seat, cents, pick = self.seat(), self.cents(), self.luck.choice
        either = [("undo", {})] * 4 + [("misdeal", {"reason": "dice"}), ("close", {}), ("leave", {"seat": seat})]
        either += [("move", {"seat": seat, "to": pick(range(1, 7))}), ("waive", {"reason": WAIVER})]
        banked = [
            ("wager", {"seat": seat, "spot": pick([1, 2]), "amount": pick([0, cents])}),
            ("stake", {"amount": cents}),
            ("read", {"seat": seat, "hand": pick(["win", "lose", "push", "+win | lose"])}),
            ("waive", {"seat": seat, "reason": WAIVER}),
            ("forfeit", {"seat": seat}),
            ("rule-hand", {"seat": seat, "call": pick(["foul", "dead"])}),
            ("withdraw-bank", {}),
            ("repeat", {}),
        ]
        poker = [(name, {"seat": seat, "amount": cents}) for name in ("put-in", "penalty", "checked")]
        poker += [("dead-money", {"amount": cents}), ("kill", {"seat": seat}), ("fold", {"seat": seat})]
        poker += [("redeal", {}), ("award", {}), ("award", {}), ("leg", {"seat": seat, "has": True})]
        name, body = pick(either + (banked if isinstance(self.dealer.table, BankedTable) else poker))
        self.dealer.send(name, **body, **SECOND)

    def put_right(self):
        seat, pick, latest = self.seat(), self.luck.choice, self.dealer.table.number - 1
        changes = [
            {"hands": [{"seat": seat, "hand": pick(["win", "lose", "push", "fold"])}]},
            {"wagers": [{"seat": seat, "spot": pick([1, 2]), "amounts": pick([[], [self.cents()]])}]},
            {"stakes": [{"bank": 1, "amounts": [self.cents()]}]},
            {"waivers": [{"seat": pick([None, seat]), "reason": pick([None, WAIVER])}]},
            {"waivers": [{"reason": pick([None, WAIVER])}]},
            {"forfeits": [{"seat": seat, "forfeited": True}]},
            {"poker": {"dead": self.cents()}},
        ]
        number = pick([latest, latest, pick(range(latest + 1))])
        if number and self.luck.random() < 0.3:
            self.office.put_right("void", "T", number, return_collection=pick([True, False]))
        elif number:
            self.office.put_right("corrections", "T", number, changes=pick(changes))

    def break_the_game(self):
        for seat in self.dealer.table.seats:
            self.dealer.send("leave", seat=seat)
        if self.luck.random() < 0.5 and "error" not in self.dealer.send("close-table", tray=0, **SECOND):
            sample.open_table(self.room.service, "T")
        with suppress(Refusal):
            rooms.change_table(self.room.service, None, "T", self.some_rules(poker=self.luck.random() < 0.5))

    def change_the_limits(self):
        now = self.dealer.table.rules
        with suppress(Refusal):
            limits = replace(now.limits, min=self.luck.choice([200, 400]))
            rooms.change_table(self.room.service, None, "T", replace(now, limits=limits))

    def next_day(self):
        self.days.append(self.office.next_day())
        self.dealer.send("release")
        self.dealer = self.room.dealer(table="T")

    def work(self, turns):
        acts = self.play, self.tap, self.put_right, self.next_day, self.break_the_game, self.change_the_limits
        for act in self.luck.choices(acts, (30, 40, 20, 5, 2, 2), k=turns):
            act()


@pytest.mark.parametrize("seed", range(4))
def test_an_honest_log_holds_whole_by_the_day_and_in_receipts(lite_room, tmp_path, seed):
    lite_room.move_out_of_california()
    staff = Staff(lite_room, seed)
    staff.work(100)
    assert verifying.verify(lite_room.service).replayer.notes == []
    corrected = {entry.round for entry in lite_room.entries("round.corrected")}
    files = [staff.office.export(day=day) for day in staff.days]
    files += [staff.office.export("receipt", table="T", round=number) for number in corrected]
    assert files
    for content in files:
        assert said(content, tmp_path).startswith("The log holds: ")
