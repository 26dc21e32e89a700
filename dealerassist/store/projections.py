"""The rows that each entry adds or changes. They come from the entry alone, so the log can remake them."""

from dataclasses import asdict

import orjson
from sqlalchemy import Connection

from dealerassist.audit.entry import Entry
from dealerassist.room import events as room
from dealerassist.store.models import Chart, ClosedRound, Room, Staff, Tablet, core
from dealerassist.table import events as play
from dealerassist.table.event import Event
from dealerassist.table.state import total_of

_STAFF, _TABLETS = core(Staff), core(Tablet)


def project(conn: Connection, entry: Entry, event: Event) -> None:
    match event:
        case play.RoundClosed():
            conn.execute(core(ClosedRound).insert(), _closed_round(entry, event))
        case play.DealerArrived(tablet=tablet):
            conn.execute(_TABLETS.update().where(_TABLETS.c.table_id == entry.table).values(table_id=None))
            conn.execute(_TABLETS.update().where(_TABLETS.c.id == tablet).values(table_id=entry.table))
        case room.RoomOpened(settings):
            conn.execute(core(Room).insert(), {"id": 1, "settings": orjson.dumps(settings)})
        case room.ChartLoaded():
            conn.execute(core(Chart).insert(), {**asdict(event), "at": entry.at})
        case room.StaffAdded(staff):
            conn.execute(_STAFF.insert(), asdict(staff))
        case room.StaffChanged(_, staff):
            conn.execute(_STAFF.update().where(_STAFF.c.id == staff.id).values(asdict(staff)))
        case room.TabletAdded(tablet, name):
            conn.execute(_TABLETS.insert(), {"id": tablet, "name": name, "status": "waiting", "table_id": None})
        case room.TabletEnrolled(tablet):
            conn.execute(_TABLETS.update().where(_TABLETS.c.id == tablet).values(status="enrolled"))
        case room.TabletRevoked(tablet):
            conn.execute(_TABLETS.update().where(_TABLETS.c.id == tablet).values(status="revoked", table_id=None))


def _closed_round(entry: Entry, event: play.RoundClosed) -> dict[str, object]:
    settled = event if isinstance(event, play.RoundSettled) else None
    seats: dict[str, int | None] = {}
    for row in settled.ruling["settlements"] if settled else ():
        seat = str(row["seat"])
        seats[seat] = seats.get(seat) if row["cover"] == "none" else (seats.get(seat) or 0) + row["net"]
    return {
        "table_id": entry.table,
        "number": entry.round,
        "seq": entry.seq,
        "at": entry.at,
        "status": "settled" if settled else "voided",
        "dealer_id": entry.by,
        "banker_seat": event.banker and event.banker.seat,
        "banker_id": event.banker and event.banker.patron,
        "wagered": sum(total_of(wager.parts) for wager in event.wagers),
        "bank_net": settled.bank_net if settled else 0,
        "collection": event.collection,
        "seats": orjson.dumps(seats),
    }
