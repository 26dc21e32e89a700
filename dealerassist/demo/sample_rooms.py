"""The two sample rooms, and which of them a database holds."""

from collections.abc import Callable
from dataclasses import dataclass

from dealerassist.demo import california, history, house_history, house_room, sample
from dealerassist.room.events import RoomOpened
from dealerassist.service.transaction import Service
from dealerassist.store import log
from dealerassist.store.database import Database


@dataclass(frozen=True)
class SampleRoom:
    name: str
    create: Callable[[Service], None]
    make_with_history: Callable[[Database], None]
    simulated: tuple[str, ...]  # its other tables are left empty, for whoever tries the room
    where_to_start: str


_CARDS = f"Patrons' cards are {sample.CARDS[0]} to {sample.CARDS[-1]}"

CALIFORNIA = SampleRoom(
    "the California sample room",
    california.create,
    history.make,
    california.SIMULATED,
    f"Tables {sample.EMPTY_TABLE} (tiles) and {sample.EMPTY_POKER_TABLE} (poker) are empty. "
    f"Tables {min(california.BONUS_TABLES)} to {max(california.BONUS_TABLES)} have bonus bets."
    f"\n{_CARDS}, and a third party's is {sample.THIRD_PARTY_CARD}.",
)
HOUSE_BANKED = SampleRoom(
    "the house-banked sample room",
    house_room.create,
    house_history.make,
    (*house_room.TABLES,),
    f"The house banks every table. Table {sample.EMPTY_TABLE} (tiles) is empty.\n{_CARDS}.",
)


def chosen(house_banked: bool) -> SampleRoom:
    return HOUSE_BANKED if house_banked else CALIFORNIA


def kept_in(database: Database) -> SampleRoom:
    """Told by where the room was opened, since its admin may change any setting later. A real room is refused."""
    with database.read() as conn:
        sample.require_sample_room(conn)
        opened = log.entry_at(conn, 0).event
    assert isinstance(opened, RoomOpened)
    return chosen(house_banked=opened.settings.jurisdiction != "california")
