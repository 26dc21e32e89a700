"""The house-banked room's past: five shifts over three gaming days, each with its own boxes, fills and credits."""

from dataclasses import replace

from dealerassist.demo import cage, house_room, past, sample
from dealerassist.demo.simulation import Sender, simulate
from dealerassist.service import counts
from dealerassist.service.auth.actors import Actor
from dealerassist.service.transaction import Service
from dealerassist.store.database import Database
from dealerassist.table import commands as c
from dealerassist.table.floor_commands import SwapBox

HOURS_AGO = (49, 41, 25, 17, 1)  # when each shift's play began. The last is still going on
ROUNDS_A_SHIFT = 18


def make(database: Database) -> None:
    clock = past.Clock(hours=HOURS_AGO[0])
    service = past.service_on(database, clock)
    house_room.create(service)
    floor, dealer = past.floor_and_dealer(service)
    tables = [*house_room.TABLES]
    for shift, next_began in enumerate(HOURS_AGO[1:], 1):
        simulate(service, ROUNDS_A_SHIFT, seed=shift, among=tables)
        for table in tables:
            _everyone_leaves(service, dealer, table)
        cage.move(service, tables[shift], "credit", 50_000)  # odd chips that have built up
        clock.go_back(hours=next_began)
        for table in tables:
            sample.sign_for(service, table, SwapBox(f"{table}-{'AB'[shift % 2]}", cage.in_the_tray(service, table)))
    _count_the_drop(service)
    simulate(service, ROUNDS_A_SHIFT, seed=len(HOURS_AGO), among=tables)
    past.finish(service, floor, dealer)


def _everyone_leaves(service: Service, dealer: Actor, table: str) -> None:
    sender = Sender(service, dealer, table)
    for seat in sender.take().seats:
        sender.send(c.Leave(seat))


def _count_the_drop(service: Service) -> None:
    """One box is $20 short, and the last is still to do."""
    short, *exact, _ = past.true_counts(service)
    counts.record(service, None, [replace(short, amount=max(0, short.amount - 2000)), *exact])
