"""One gaming day at the sample room's seven banked tables, played quickly.

Simulated players deal each table by the real rules, in memory, and the taps are then logged in order of time. That
skips only logins, stored replies and a commit for each tap. The floor's work goes through the real service.
"""

from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache
from random import Random
from typing import NamedTuple

from sqlalchemy import Connection, select

from dealerassist.common.refusal import Refusal
from dealerassist.demo import past, sample
from dealerassist.demo.player import Player
from dealerassist.demo.simulation import Sender
from dealerassist.room.corrections.figures import Changes
from dealerassist.room.proof_events import SignedOff
from dealerassist.room.round_events import DisputeRecorded
from dealerassist.service import (
    corrections,
    counts,
    decision_context,
    defective_decks,
    difference_resolutions,
    disputes,
    patron_changes,
    patrons,
    queries,
    staff,
)
from dealerassist.service.auth import logins
from dealerassist.service.auth.actors import Actor
from dealerassist.service.auth.credentials import Secrets
from dealerassist.service.auth.signatures import Signature
from dealerassist.service.transaction import Service
from dealerassist.store import log, table_state
from dealerassist.store.projections import ROUNDS, today
from dealerassist.table.any_table import AnyTable, advance, decide
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.commands import Command, Context, Leave
from dealerassist.table.floor_commands import ChangeDeck, SwapBox

DEALERS = {table: f"80{table}" for table in sample.TABLES}  # the badge of each table's dealer
SECONDS_A_TAP = 7  # on average, which makes about 40 rounds an hour
CORRECTIONS_A_DAY = 2
GUESTS_A_DAY = 40
_WITH_CARDS = [
    table for table, rules in sample.TABLES.items() if rules.game.piece == "card"
]  # a tile set stays in play


class Clock:
    """Moves on a little at each reading."""

    def __init__(self, start: datetime) -> None:
        self.moment = start

    def __call__(self) -> datetime:
        self.moment += timedelta(seconds=0.4)
        return self.moment


class _Tap(NamedTuple):
    time: datetime
    entries: list[log.Pending]


def hire_dealers(service: Service) -> None:
    hired = {robot.badge for robot in sample.ROBOTS}
    for table, badge in DEALERS.items():
        if badge not in hired:
            staff.add(service, None, badge, f"Simulated Dealer {table}", "dealer", Secrets(), origin="own")


def deck(table: str, day: int) -> str:
    return f"DECK-{table}-{day}"


def play(service: Service, clock: Clock, day: int, rounds: int, luck: Random) -> None:
    """`day` counts from 1. It starts with new boxes and decks, and ends with empty seats."""
    floor = _sign_in(service, sample.STAFF[2].badge)
    dealers = {table: _sign_in(service, badge) for table, badge in DEALERS.items()}
    for table, dealer in dealers.items():
        Sender(service, floor, table).send(SwapBox(f"{table}-{day}", 500_000), **past.SECOND_SIGNATURE)
        if table in _WITH_CARDS:
            Sender(service, floor, table).send(ChangeDeck(deck(table, day)))
        Sender(service, dealer, table).take()
    counts.record(service, None, _yesterdays_counts(service))
    _deal(service, clock, dealers, rounds // len(dealers), luck)
    _put_mistakes_right(service, floor, rounds, luck)
    defective_decks.report_defect(service, floor, deck(luck.choice(_WITH_CARDS), day), "A marked card")
    _meet_guests(service, floor, luck)
    compliance = _sign_in(service, sample.STAFF[4].badge)
    _sign_off(service, compliance)
    for actor in (floor, compliance, *dealers.values()):
        logins.sign_out(service, actor)


def _sign_in(service: Service, badge: str) -> Actor:
    with service.database.read() as conn:
        person = staff.by_badge(conn, badge)
    return sample.own_token(service, person.id, "benchmark", 1).actor


def _yesterdays_counts(service: Service) -> list[counts.Count]:
    """Of the last box that came off each table."""
    return list({count.table: count for count in past.true_counts(service)}.values())


def _meet_guests(service: Service, floor: Actor, luck: Random) -> None:
    """So that the room's patrons grow with it. One guest turns out to have a card, and one is barred for the day."""
    with service.transaction(floor, "patrons") as tx:
        table = table_state.load(tx.conn, _WITH_CARDS[0])
        day = today(tx.conn).date
        guests = [patrons.placeholder(tx, table) for _ in range(GUESTS_A_DAY)]
    patron_changes.identify(service, floor, guests[0], card=str(luck.choice(sample.CARDS)))
    patron_changes.bar(service, floor, guests[1], "Changed a wager after no more bets", until=day)


def _sign_off(service: Service, compliance: Actor) -> None:
    with service.database.read() as conn:
        day, size = today(conn).date, log.head(conn).size
    counts.sign_off(service, compliance, SignedOff("drop", day, day, size, ""))


def _deal(service: Service, clock: Clock, dealers: dict[str, Actor], rounds_each: int, luck: Random) -> None:
    with service.transaction(None, "signed-in") as tx:
        crowd = [patron.id for patron in patrons.page(tx.conn, 0, len(sample.CARDS))]
        luck.shuffle(crowd)
        tables = [_TableInMemory(service, tx.conn, name, dealer, luck) for name, dealer in dealers.items()]
        for place, table in enumerate(tables):
            table.play(rounds_each, crowd[place :: len(tables)])
        for tap in sorted((tap for table in tables for tap in table.taps), key=lambda tap: tap.time):
            clock.moment = tap.time
            log.append(tx.conn, tap.entries, clock)
        table_state.save(tx.conn, [table.state for table in tables], service.now())


class _TableInMemory:
    def __init__(self, service: Service, conn: Connection, name: str, dealer: Actor, luck: Random) -> None:
        self.state = table_state.load(conn, name)
        self.taps: list[_Tap] = []
        self._dealer = dealer
        self._luck = luck
        context = decision_context.context(service, conn, dealer, self.state)
        self._context: Context = replace(context, facts=cache(context.facts), now=service.clock())

    def play(self, rounds: int, crowd: list[int]) -> None:
        assert isinstance(self.state, BankedTable)
        player = Player(self.state, lambda: self._context, self._send, crowd, self._luck)
        for _ in range(rounds):
            player.settle_a_round()
        for seat in self.state.seats:
            self._send(Leave(seat))

    def _send(self, command: Command) -> AnyTable:
        before = self.state
        events = decide(before, command, self._context)
        after = self.state = advance(before, events)
        entries = [
            log.Pending(
                event, self._dealer.id, table=before.id, round=before.number, version=after.version, after=after
            )
            for event in events
        ]
        now = self._context.now
        self.taps.append(_Tap(now, entries))
        wait = timedelta(seconds=self._luck.uniform(1, 2 * SECONDS_A_TAP - 1))
        self._context = replace(self._context, now=now + wait)
        return after


def _put_mistakes_right(service: Service, floor: Actor, rounds: int, luck: Random) -> None:
    """Some of the day's rounds are disputed, and a seat that won or lost is found to have pushed."""
    with service.database.read() as conn:
        second = Signature(staff.by_badge(conn, sample.STAFF[3].badge).id, supervises=True)
        latest = queries.summaries(conn, select(ROUNDS).order_by(ROUNDS.c.seq.desc()).limit(rounds))
    luck.shuffle(latest)
    corrected = 0
    for round in latest:
        seats = [int(seat) for seat, net in round.seats.items() if net and int(seat) != round.banker_seat]
        if round.status != "settled" or not seats:
            continue
        seat = seats[0]
        changes = Changes(hands={seat: "push"})
        try:
            made = corrections.correct(
                service, floor, second, round.table, round.number, round.latest, "The camera shows a push", changes, {}
            )
        except Refusal:  # not every hand can be read as a push
            continue
        with service.database.read() as conn:
            entry = queries.closed_round(conn, round.table, round.number).latest
        for difference, resolution in zip(made.differences, made.resolutions, strict=True):
            if resolution == "open":
                difference_resolutions.resolve(service, floor, entry, difference.party.id, "written-off", "Too small")
        dispute = DisputeRecorded("Says that the hand was misread", "The round is corrected.", seat)
        disputes.record_dispute(service, floor, round.table, round.number, dispute)
        corrected += 1
        if corrected == CORRECTIONS_A_DAY:
            return
