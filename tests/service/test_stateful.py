"""Random commands, legal and not, through the real service."""

import re
from collections import Counter, defaultdict
from functools import partial
from itertools import count
from random import Random

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from dealerassist.common.json_forms import write_json
from dealerassist.common.messages import ENGLISH
from dealerassist.demo import sample
from dealerassist.demo.player import Player
from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.banked.games.base import Turn
from dealerassist.rules.banked.request_schema import read_request
from dealerassist.rules.banked.ruling import rule as rule_on
from dealerassist.service import rooms, verifying
from dealerassist.table.commands import Context, write_command
from dealerassist.table.wagers import total_of
from tests.support.felt import rules
from tests.support.room import SIGNATURE

pytestmark = pytest.mark.slow

SEATS, PATRONS = st.integers(1, 9), st.integers(1, 12) | st.just("new")
CENTS = st.sampled_from([100, 500, 1000, 2500, 2550, 6000, 15_000])
MONEY = st.fixed_dictionaries({"amount": CENTS | st.just(0)}, optional={"patron": PATRONS}) | st.fixed_dictionaries(
    {"pool": st.lists(st.fixed_dictionaries({"patron": PATRONS, "amount": CENTS}), min_size=1, max_size=3)}
)
NOTHING = st.just({})
READINGS = st.sampled_from(["win", "push", "lose", "natural", "+win", "lose | +win", "unread", "nonsense"])


def hands(game):
    pieces = st.lists(st.sampled_from(sorted(game.supply(game.options({})))), min_size=7, max_size=7)

    def whole(pieces, house_way):
        turn = Turn(game.options({}), house_way=house_way)
        return next(filter(None, (game.draft(pieces[:size], turn).hand for size in range(2, 8))), " ".join(pieces))

    return READINGS | st.builds(whole, pieces, st.booleans())


def commands(game):
    def form(name, money=NOTHING, **fields):
        return st.builds(lambda body, more: (name, body | more), st.fixed_dictionaries(fields), money)

    return st.one_of(
        *(
            form(name)
            for name in ("undo", "repeat", "no-more-bets", "close", "all-decline", "new-game", "withdraw-bank")
        ),
        *(form(name, seat=SEATS) for name in ("leave", "accept-bank")),
        *(form(name, seat=SEATS, patron=PATRONS) for name in ("sit", "accept-bank")),
        *(form(name, seat=SEATS, hand=hands(game)) for name in ("read", "hand", "house-way")),
        form("move", seat=SEATS, to=SEATS),
        form("backline", seat=SEATS, allowed=st.booleans()),
        form("stake", MONEY, bank=st.integers(1, 3)),
        form("wager", MONEY, seat=SEATS, spot=st.integers(1, 4)),
        form("follow", seat=SEATS, spot=st.integers(2, 3), follows=st.booleans()),
        form("waive", seat=SEATS, reason=st.just(sample.WAIVERS[0])),
        form("forfeit", seat=SEATS),
        form("rule-hand", seat=SEATS, call=st.sampled_from(["foul", "dead"])),
        form("swap-box", box=st.sampled_from("AB"), tray=CENTS),
        form("count-tray", tray=CENTS),
        *(form(name, total=st.integers(3, 18)) for name in ("dice", "change-dice")),
        *(form(name) for name in ("same-again", "chips-moved", "chips-moved-earlier", "chips-not-moved")),
        form("misdeal", reason=st.sampled_from(["dice", "other"])),
    )


def signature(command):
    return {"supervisor": SIGNATURE} if command.name == "misdeal" else {}


class Enough(Exception):
    pass


SETTINGS = st.fixed_dictionaries(
    {},
    optional={
        "bank_use": st.just("net"),
        "free_collection": st.just("on"),
        "rotation_clock": st.sampled_from(["warn", "enforce"]),
        "most": st.none(),
    },
) | st.just({"house": True, "commission_bp": 500})


@pytest.mark.parametrize("game", GAMES)
def test_any_commands_keep_the_money_whole_and_the_log_complete(room, game):
    room.move_out_of_california()
    numbers, actor, rounds = count(100), room.token("101").actor, []

    class Table(RuleBasedStateMachine):
        @initialize(chosen=SETTINGS)
        def open(self, chosen):
            table = rooms.add_table(room.service, None, str(next(numbers)), rules(game, **chosen))
            sample.open_table(room.service, table.id)
            self.dealer, self.commands = room.dealer(table=table.id, actor=actor), commands(GAMES[game])
            self.moved, self.to_move = defaultdict(Counter), defaultdict(Counter)

        def send(self, name, body):
            before = self.dealer.table
            reply = self.dealer.send(name, **body)
            after = self.dealer.table
            assert after == before if "error" in reply else after.version == before.version + 1
            if before.dealt and after.number == before.number and "supervisor" not in body:
                assert (after.round.wagers, after.round.banks) == (before.round.wagers, before.round.banks)
            events = [(event["type"], event["data"]) for event in reply.get("events", ())]
            for kind, data in events:
                self.follow(kind, data)
            for kind, data in events:
                if kind in ("round.settled", "round.voided"):
                    self.check_chips(before.number, data["ruling"]["settlements"] if kind == "round.settled" else ())
                if kind == "round.settled":
                    self.check_ruling(data)
            return after

        def follow(self, kind, data):
            """Keeps each wager's chips as a program would, from the postings alone."""
            if kind in ("chips.posted", "chips.to_move"):
                cents = Counter()
                for posting in data["postings"]:
                    if re.fullmatch(r"wager-\d+-\d+", posting["party"]):
                        cents[posting["party"]] += posting["cents"]
                if kind == "chips.posted":
                    self.moved[data["round"]].update(cents)
                else:
                    self.to_move[data["round"]] = cents

        def check_chips(self, number, settlements):
            unexplained = Counter()
            for row in settlements:
                unexplained[f"wager-{row['seat']}-{row['spot']}"] += row["net"]
            unexplained.subtract(self.moved[number])
            unexplained.subtract(self.to_move[number])
            assert not any(unexplained.values())

        def check_ruling(self, data):
            ruling = data["ruling"]
            assert sum(row["net"] + row.get("commission", 0) for row in ruling["settlements"] + ruling["banks"]) == 0
            for bank, result in zip(data["banks"], ruling["banks"], strict=False):
                assert abs(result["net"]) <= sum(part["amount"] for part in bank["parts"])
            assert write_json(rule_on(read_request(data["request"])), ENGLISH) == ruling
            rounds.append(ruling)

        @rule(taps=st.integers(1, 14), seed=st.integers(0, 999))
        def play_on(self, taps, seed):
            left = iter(range(taps))

            def send(command):
                if next(left, None) is None:
                    raise Enough
                return self.send(command.name, write_command(command) | signature(command))

            try:
                context = partial(Context, actor.dealer, room.clock())
                Player(self.dealer.table, context, send, range(1, 30), Random(seed)).settle_a_round()
            except Enough:
                return

        @rule(data=st.data(), signed=st.booleans())
        def anything(self, data, signed):
            for name, body in data.draw(st.lists(self.commands, min_size=1, max_size=3)):
                self.send(name, body | ({"supervisor": SIGNATURE} if signed else {}))

        @rule(minutes=st.integers(1, 30))
        def time_passes(self, minutes):
            room.clock.advance(minutes=minutes)

        @invariant()
        def no_bank_passes_its_stake_and_nobody_banks_a_third_hand(self):
            table = self.dealer.table
            if reckoning := table.reckoning:
                for bank, net in zip(table.round.banks, reckoning.bank_nets, strict=False):
                    assert abs(net) <= total_of(bank.parts)
            assert not table.play.past.run or max(table.play.past.run.hands, table.play.past.run.seat_hands) <= 2

    examples = settings().max_examples // 10
    run_state_machine_as_test(Table, settings=settings(max_examples=examples, stateful_step_count=40))
    assert len(rounds) >= 5
    assert verifying.verify(room.service).tree.size == len(room.entries())
