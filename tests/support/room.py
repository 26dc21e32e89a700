"""A sample room to test with, and a short way to deal in it."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
from argon2 import PasswordHasher

from dealerassist.common.refusal import Refusal
from dealerassist.demo import sample
from dealerassist.room.events import RoomChanged
from dealerassist.service import commands, staff, tablets
from dealerassist.service.auth import logins, sign_in
from dealerassist.service.command_schemas import read_command_request
from dealerassist.service.transaction import Service
from dealerassist.store import log, table_state
from dealerassist.store.projections import room_settings

PEOPLE = {person.badge: person for person in (sample.ADMIN, *sample.STAFF)}
BADGES = {"dealer": "101", "supervisor": "201", "compliance": "301", "admin": "901"}
SIGNATURE = {"badge": "201", "pin": "3333"}
TABLE = sample.EMPTY_TABLE


class Clock:
    def __init__(self):
        self.now = datetime.now(UTC)

    def __call__(self):
        return self.now

    def advance(self, **by):
        self.now += timedelta(**by)


def quick_service(database, clock=None):
    return Service(database, clock or Clock(), PasswordHasher(time_cost=1, memory_cost=8, parallelism=1))


def code(action, *arguments, **keywords):
    """The code with which this is refused."""
    with pytest.raises(Refusal) as refused:
        action(*arguments, **keywords)
    return refused.value.code


def is_live(room, issued):
    try:
        return logins.authenticate(room.service, issued.token) == issued.actor
    except Refusal:
        return False


class Room:
    def __init__(self, service):
        self.service, self.clock, self.database = service, service.clock, service.database

    def move_out_of_california(self):
        self._set(jurisdiction="other")

    def make_real(self):
        """Its staff keep their secrets, but new ones are held to a real room's standard."""
        self._set(sample=False)

    def _set(self, **settings):
        with self.service.transaction(None, "set-up", whole_room=True) as tx:
            before = room_settings(tx.conn)
            tx.record(RoomChanged(before, replace(before, **settings)))

    def record(self, badge):
        with self.database.read() as conn:
            return staff.by_badge(conn, badge)

    def token(self, badge):
        return sample.own_token(self.service, self.record(badge).id, "test", 30)

    def tablet(self):
        return tablets.enrol(self.service, tablets.add(self.service, None, "Test tablet")[1], "127.0.0.1")

    def sign_in(self, badge, tablet):
        return sign_in.with_pin(self.service, badge, PEOPLE[badge].secrets.pin, tablet)

    def dealer(self, badge="101", table=TABLE, actor=None):
        dealer = Dealer(self, actor or self.token(badge).actor, table)
        dealer.do("take")
        return dealer

    def table(self, table=TABLE):
        with self.database.read() as conn:
            return table_state.load(conn, table)

    def entries(self, *types):
        with self.database.read() as conn:
            return [entry for entry in log.entries(conn) if not types or entry.type in types]


class Dealer:
    def __init__(self, room, actor, table):
        self.room, self.actor, self.id = room, actor, table

    @property
    def table(self):
        return self.room.table(self.id)

    def send(self, name, key=None, **body):
        order = read_command_request(name, {"version": self.table.version, **body})
        return commands.submit(self.room.service, self.actor, self.id, order, key or uuid4().hex)

    def do(self, name, **body):
        reply = self.send(name, **body)
        assert "error" not in reply, reply
        return reply

    def refused(self, name, **body):
        return self.send(name, **body)["error"]["code"]

    def short_bank_round(self):
        """A $40 bank pays seat 3 its $25, and so takes only $15 of seat 2's."""
        self.to_the_dice(stake=4000).do("dice", total=9)
        self.do("read", seat=3, hand="win")
        self.do("read", seat=2, hand="lose")
        self.do("close")
        return self

    def to_the_dice(self, seats=(1, 2, 3), stake=10_000, wager=2500):
        """Seat 1 banks, and the others wager."""
        for seat in seats:
            self.do("sit", seat=seat, patron=seat)
        self.do("accept-bank", seat=1)
        self.do("stake", amount=stake)
        for seat in seats[1:]:
            self.do("wager", seat=seat, amount=wager)
        self.do("no-more-bets")
        return self
