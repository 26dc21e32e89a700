"""300 tables added to a sample room, each with a dealer signed in on a tablet and part of the way through a round."""

from contextlib import closing
from pathlib import Path
from random import Random
from typing import NamedTuple

from argon2 import PasswordHasher

from benchmarks.scripts import RULES, opening, scripts
from dealerassist.demo import sample
from dealerassist.room.events import TabletAdded, TabletEnrolled
from dealerassist.service import rooms, staff, tablets, upkeep
from dealerassist.service.auth import logins
from dealerassist.service.auth.secrets import digest, new_token
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import search, table_state
from dealerassist.store.database import Database
from dealerassist.table.base import Dealer

TABLES, SCREENS = 300, 20


class Place(NamedTuple):
    table: str
    token: str
    script: int
    played: int  # how many of the script's taps


class Room(NamedTuple):
    places: list[Place]
    screens: list[str]  # a supervisor's token for each
    auditor: str


def new_room(folder: Path, url: str | None = None) -> Room:
    with closing(Database(folder, url)) as database:
        sample.create(Service(database, hasher=PasswordHasher(time_cost=1, memory_cost=1024)))
    return seat(folder, url)


def seat(folder: Path, url: str | None = None) -> Room:
    with closing(Database(folder, url)) as database:
        service, luck, names = Service(database), Random(1), [str(1001 + n) for n in range(TABLES)]
        for n, name in enumerate(names):
            rooms.add_table(service, None, name, RULES[n % len(RULES)])
        with service.transaction(None, "set-up", whole_room=True) as tx:
            first = tablets.next_id(tx.conn)
            for tablet, name in enumerate(names, first):
                staff.enter(tx, name, f"Dealer {name}", "dealer", {"pin": None, "password": None})
                tx.conn.execute(tablets.SECRETS.insert(), {"tablet_id": tablet, "digest": digest(new_token())})
                tx.record(TabletAdded(tablet, f"Tablet {name}"))
                tx.record(TabletEnrolled(tablet))
        with service.transaction(None, "set-up", whole_room=True) as tx:
            one, other, auditor = (staff.by_badge(tx.conn, person.badge).id for person in sample.STAFF[2:])
            places = [
                _place(tx, name, first + n, (one, other), n % len(RULES), luck.randrange(20, 60))
                for n, name in enumerate(names)
            ]
            *screens, token = (
                logins.start(tx, person, None, "password", logins.SESSION).token
                for person in [*[one] * SCREENS, auditor]
            )
        search.catch_up(database, batch=5000)
        upkeep.tick(service)
    return Room(places, screens, token)


def _place(tx: Transaction, name: str, tablet: int, supervisors: tuple[int, int], script: int, played: int) -> Place:
    dealer, table = staff.by_badge(tx.conn, name).id, table_state.load(tx.conn, name)
    tx.by, tx.device = dealer, tablet
    token = logins.start(tx, dealer, tablet, "pin", logins.SESSION).token
    for events in [
        *opening(table, Dealer(dealer, tablet), supervisors),
        *(t.events for t in scripts()[script][:played]),
    ]:
        table = tx.advance(table, events)
    return Place(name, token, script, played)
