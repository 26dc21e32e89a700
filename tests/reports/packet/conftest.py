from dataclasses import dataclass
from datetime import date, timedelta

import pytest

from dealerassist.service import counts
from tests.support import eventful, packets
from tests.support.evidence import SECOND, FloorOffice
from tests.support.room import Dealer

TABLES = "A,L,N"


@dataclass
class Case:
    office: FloorOffice
    days: list[date]
    packet: packets.Packet  # of days 2 and 3, with notes

    @property
    def room(self):
        return self.office.room


@pytest.fixture(scope="session")
def case(tmp_path_factory):
    """The eventful room, in which table N is played on day 3. On day 4, some of that is put right."""
    played = eventful.play(tmp_path_factory.mktemp("case") / "data")
    office, room = played.office, played.room
    days = [played.second_day + timedelta(days=n) for n in range(-1, 3)]
    packets.export(room, days[1], tables="J", case="Another case")
    eventful.type_everywhere(office)
    office.void("N", 1, return_collection=True)
    dealer = Dealer(room, room.token("101").actor, "N")
    dealer.do("decide", decision="It stands", **SECOND)
    dealer.do("misdeal", reason="exposed", **SECOND)
    dealer.do("swap-box", box="N-B", tray=500_000, **SECOND)
    placed = next(entry.version for entry in room.entries("table.opened") if entry.table == "N")
    counts.record(room.service, None, [counts.Count("N", placed, 700, ("Ann", "Bo"))])
    yield Case(office, days, packets.export(room, days[1], days[2], TABLES, notes=True))
    room.database.close()
