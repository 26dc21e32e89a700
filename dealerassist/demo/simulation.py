"""Seeded rounds, played through the real service."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, islice
from random import Random
from typing import Any
from uuid import uuid4

from dealerassist.common.refusal import Refusal
from dealerassist.demo import cage, sample
from dealerassist.demo.player import Player
from dealerassist.demo.poker_player import PokerPlayer
from dealerassist.service import checkpoints, commands, decision_context, patrons, staff
from dealerassist.service.auth import logins
from dealerassist.service.auth.actors import Actor
from dealerassist.service.command_schemas import read_command_request
from dealerassist.service.transaction import Service
from dealerassist.store import search, table_state
from dealerassist.table import commands as c
from dealerassist.table.any_table import AnyTable
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.commands import write_command

ROUNDS_A_DOWN = 8  # how long a dealer stays at a table
SIMULATED = (*sample.TABLES, *sample.POKER_TABLES)


def simulate(
    service: Service,
    rounds: int,
    seed: int,
    after_each: Callable[[], object] = lambda: None,
    among: Sequence[str] = SIMULATED,
) -> None:
    """Settle exactly `rounds` rounds, over the sample room's tables in turn."""
    with service.database.read() as conn:
        sample.require_sample_room(conn)
        robots = [staff.by_badge(conn, robot.badge).id for robot in sample.ROBOTS]
        crowd = [patron.id for patron in patrons.page(conn, 0, len(sample.CARDS))]
        tables = table_state.load_all(conn, table_state.TABLES.c.id.in_(among))
    among = [table.id for table in tables]
    luck = Random(seed)
    crowds = _shared_out(crowd, tables)
    down = max(1, min(ROUNDS_A_DOWN, rounds // len(among)))
    dealers = [sample.own_token(service, robot, "simulation", 30).actor for robot in robots]
    try:
        for table_id, played in zip(cycle(among), range(0, rounds, down), strict=False):
            dealer = luck.choice(dealers)
            with service.database.read() as conn:
                sender = Sender(service, dealer, table_id)
                context = partial(decision_context.context, service, conn, dealer)
                if (
                    not (table := sender.take()).box
                    or table.hold
                    or (isinstance(table, BankedTable) and table.resume_due)
                ):
                    raise Refusal(
                        "out-of-order", f"Table {table_id} is closed or waiting for the floor, so it cannot be played."
                    )
                player: Player | PokerPlayer
                if isinstance(table, BankedTable):
                    player = Player(table, context, sender.send, crowds[table_id], luck)
                else:
                    player = PokerPlayer(table, context, sender.send, crowds[table_id], luck)
                for _ in islice(range(played, rounds), down):
                    player.settle_a_round()
                    after_each()
            if isinstance(table, BankedTable) and table.rules.house_bank:
                cage.level(service, table_id)
    finally:
        for dealer in dealers:
            logins.sign_out(service, dealer)
    search.catch_up(service.database)
    checkpoints.sign(service)


def _shared_out(crowd: Sequence[int], tables: Sequence[AnyTable]) -> dict[str, list[int]]:
    """Each table gets its own patrons, as far as they go round, and always enough for some to be standing."""
    share, patrons_in_turn = len(crowd) // len(tables), cycle(crowd)
    return {table.id: [*islice(patrons_in_turn, max(share, table.seat_count + 4))] for table in tables}


class Sender:
    def __init__(self, service: Service, dealer: Actor, table_id: str) -> None:
        self._service = service
        self._dealer = dealer
        self._table = self._load(table_id)

    def _load(self, table_id: str) -> AnyTable:
        with self._service.database.read() as conn:
            return table_state.load(conn, table_id)

    def take(self) -> AnyTable:
        return self._table if self._table.dealer == self._dealer.dealer else self.send(c.Take())

    def send(self, command: c.Command, **more: Any) -> AnyTable:
        request = read_command_request(command.name, {**write_command(command), "version": self._table.version, **more})
        reply = commands.submit(self._service, self._dealer, self._table.id, request, uuid4().hex)
        if "error" in reply:
            raise Refusal(**reply["error"])
        self._table = self._load(self._table.id)
        return self._table
