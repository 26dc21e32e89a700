"""Rounds played ahead of time, so that sending them takes little of the processor from the server."""

import os
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from random import Random
from typing import NamedTuple

import orjson

from dealerassist.demo import sample
from dealerassist.demo.player import Player
from dealerassist.room.settings import RoomSettings
from dealerassist.room.table_setup import checked
from dealerassist.table import commands as c
from dealerassist.table.banked.apply import advance
from dealerassist.table.banked.decide import decide
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.base import Dealer
from dealerassist.table.commands import write_command
from dealerassist.table.event import Event
from dealerassist.table.floor_commands import OpenTable

MINUTES = max(10, int(os.environ.get("MINUTES", 10)))  # of the soak
ROUNDS = 44 * MINUTES // 10  # more than any table plays in that time, at four times the pace
_SETTINGS = RoomSettings("Sample Cardroom", "America/Los_Angeles", "california")
# An enforced rotation clock would refuse a script that is sent later than it was played.
RULES = [
    checked(replace(rules, options=rules.options | {"rotation_clock": "warn"}), _SETTINGS)
    for rules in sample.TABLES.values()
]


class Tap(NamedTuple):
    name: str
    body: bytes
    events: list[Event]
    after: BankedTable


def opening(table: BankedTable, dealer: Dealer, supervisors: tuple[int, int]) -> Iterator[list[Event]]:
    """The events that take a new table to where its script starts."""
    now = datetime.now(UTC)
    floor = c.Context(Dealer(supervisors[0], None), now, witness=supervisors[1], supervises=True)
    for command, context in ((OpenTable("A", 500_000, "SET"), floor), (c.Take(), c.Context(dealer, now))):
        yield (events := decide(table, command, context))
        table = advance(table, events)


@cache
def scripts() -> list[list[Tap]]:
    """One for each of the sample room's tables, so every game is there."""
    return [_played(rules, Random(seed)) for seed, rules in enumerate(RULES)]


def taps_a_round() -> float:
    return sum(map(len, scripts())) / len(RULES) / ROUNDS


def _played(rules: BankedRules, luck: Random) -> list[Tap]:
    table, taps = BankedTable("0", rules, version=1), list[Tap]()
    context = c.Context(Dealer(1, 1), datetime.now(UTC))
    for events in opening(table, Dealer(1, 1), (2, 3)):
        table = advance(table, events)

    def send(command: c.Command) -> BankedTable:
        before = taps[-1].after if taps else table
        events, body = decide(before, command, context), {**write_command(command), "version": before.version}
        taps.append(Tap(command.name, orjson.dumps(body), events, advance(before, events)))
        return taps[-1].after

    player = Player(table, lambda: context, send, range(1, len(sample.CARDS) + 1), luck)
    for _ in range(ROUNDS):
        player.settle_a_round()
    return taps
