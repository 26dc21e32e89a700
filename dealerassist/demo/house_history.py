"""The house-banked room's past: five shifts over three gaming days, each with its own boxes, fills and credits."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from dealerassist.demo import house_room, past
from dealerassist.demo.simulation import Sender, simulate
from dealerassist.service import counts
from dealerassist.service.auth.actors import Actor
from dealerassist.service.transaction import Service
from dealerassist.store import trays
from dealerassist.store.database import Database
from dealerassist.table import commands as c
from dealerassist.table import floor_commands as f

HOURS_AGO = (49, 41, 25, 17, 1)  # when each shift's play began. The last is still going on
ROUNDS_A_SHIFT = 18
_STACK = 50_000  # chips go to and from the cage in whole stacks


def make(database: Database) -> None:
    clock = past.Clock(hours=HOURS_AGO[0])
    service = past.service_on(database, clock)
    house_room.create(service)
    floor, dealer = past.floor_and_dealer(service)
    slips = (f"S-{number:04}" for number in count(1))
    for shift, hours in enumerate(HOURS_AGO[1:], 1):
        simulate(service, ROUNDS_A_SHIFT, seed=shift, among=[*house_room.TABLES])
        for table in house_room.TABLES:
            _everyone_leaves(service, dealer, table)
            _fill_or_credit(service, floor, table, slips)
        clock.go_back(hours=hours)
        for table in house_room.TABLES:
            swap = f.SwapBox(f"{table}-{'AB'[shift % 2]}", _in_the_tray(service, table))
            Sender(service, floor, table).send(swap, **past.SECOND_SIGNATURE)
    _count_the_drop(service)
    simulate(service, ROUNDS_A_SHIFT, seed=len(HOURS_AGO), among=[*house_room.TABLES])
    past.finish(service, floor, dealer)


def _everyone_leaves(service: Service, dealer: Actor, table: str) -> None:
    sender = Sender(service, dealer, table)
    for seat in sender.take().seats:
        sender.send(c.Leave(seat))


def _in_the_tray(service: Service, table: str) -> int:
    with service.database.read() as conn:
        tray = trays.of_table(conn, table)
    assert tray
    return tray.on_record


def _fill_or_credit(service: Service, floor: Actor, table: str, slips: Iterator[str]) -> None:
    """Brings the tray back to within a stack of what it opened with."""
    held = _in_the_tray(service, table)
    amount = abs(held - house_room.TRAY) // _STACK * _STACK
    if amount:
        kind, after = ("fill", held + amount) if held < house_room.TRAY else ("credit", held - amount)
        Sender(service, floor, table).send(f.MoveChips(kind, amount, after, next(slips)), **past.SECOND_SIGNATURE)


def _count_the_drop(service: Service) -> None:
    """One box is $20 short, and the last is still to do."""
    short, *exact, _ = past.true_counts(service)
    counts.record(service, None, [replace(short, amount=max(0, short.amount - 2000)), *exact])
