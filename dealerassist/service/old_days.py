"""When old gaming days are sealed: a little at a time by the server, or all at once by `dealerassist seal`."""

import time
from collections.abc import Callable

from dealerassist.audit.hash_checks import Fault
from dealerassist.room import alarm_messages as says
from dealerassist.service import alarms
from dealerassist.service.transaction import Service
from dealerassist.store import blocks, partial_room, sealing, search

DAYS_LEFT_BY_THE_SERVER = 2  # the open day and the one before it, whose rounds are looked at most
_SECONDS_BETWEEN_BLOCKS = 0.005  # for the taps that have waited meanwhile


def seal_a_little(service: Service, give_way: Callable[[], None]) -> None:
    """One block. At every worker's every tick, that is several times the pace at which 300 tables fill them."""
    with service.database.read() as conn:
        if partial_room.first(conn):
            return
    try:
        sealing.seal_a_block(service.database, DAYS_LEFT_BY_THE_SERVER, give_way)
    except Fault:
        with service.transaction(None, "signed-in") as tx:
            alarms.raise_alarm(tx, "damage", [says.SEALING_STOPPED(seq=blocks.end(tx.conn))])


def seal_now(service: Service) -> int:
    """Every closed day. Returns how many entries that was."""
    search.catch_up(service.database)
    total = 0
    while sealed := sealing.seal_a_block(service.database, days_left=1):
        total += sealed
        time.sleep(_SECONDS_BETWEEN_BLOCKS)
    service.database.give_back_free_space()
    return total
