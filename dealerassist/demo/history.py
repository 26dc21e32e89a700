"""The demo's past: two gaming days of play, with a little of everything that the floor's pages show."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from random import Random

from argon2 import PasswordHasher
from sqlalchemy import func, select

from dealerassist.demo import sample
from dealerassist.demo.player import Player
from dealerassist.demo.simulation import SIMULATED, Sender, simulate
from dealerassist.room.corrections.figures import Changes, Resolution
from dealerassist.room.round_events import DisputeRecorded
from dealerassist.service import (
    checkpoints,
    corrections,
    counts,
    decision_context,
    defective_decks,
    disputes,
    paper_rounds,
    patron_changes,
    patrons,
    queries,
    staff,
)
from dealerassist.service.auth import logins
from dealerassist.service.auth.actors import Actor
from dealerassist.service.auth.signatures import Signature
from dealerassist.service.transaction import Service
from dealerassist.store import search
from dealerassist.store.boxes import BOXES
from dealerassist.store.database import Database
from dealerassist.store.drops import DROPS
from dealerassist.table import commands as c
from dealerassist.table import floor_commands as f
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.wagers import Bank, Part, Wager

ROUNDS_A_DAY = 72
_SECOND = {"supervisor": {"badge": sample.STAFF[3].badge, "pin": sample.STAFF[3].secrets.pin}}


class _Clock:
    """Runs from a moment in the past, a little at each reading, and never past now."""

    def __init__(self) -> None:
        self._end = datetime.now(UTC)
        self.go_back(hours=25)

    def go_back(self, **by: float) -> None:
        self._moment = self._end - timedelta(**by)

    def __call__(self) -> datetime:
        self._moment = min(self._end, self._moment + timedelta(seconds=0.4))
        return self._moment


def make(database: Database) -> None:
    clock = _Clock()
    service = Service(database, clock, PasswordHasher(time_cost=1, memory_cost=1024))  # its secrets are public
    sample.create(service)
    floor, dealer = (_actor(service, badge) for badge in (sample.STAFF[2].badge, sample.ROBOTS[0].badge))
    simulate(service, ROUNDS_A_DAY, seed=1)
    for table in SIMULATED:
        Sender(service, floor, table).send(f.SwapBox(f"{table}-B", 500_000), **_SECOND)
    Sender(service, floor, sample.JACKPOT_TABLE).send(f.ChangeJackpotBox(f"{sample.JACKPOT_TABLE}-JB"), **_SECOND)
    Sender(service, floor, "3").send(f.ChangeDeck("DECK-3B"))
    defective_decks.report_defect(service, floor, "SET-3", "Sample: a marked queen")

    clock.go_back(minutes=58)
    simulate(service, ROUNDS_A_DAY, seed=2)
    _mistakes(service, floor, dealer)
    _a_third_party_banks(service, dealer)
    _an_outage(service, floor)
    _count_the_drop(service)
    Sender(service, floor, "5").send(f.MoveChips("fill", 100_000, 600_000, "F-0001"), **_SECOND)
    patron_changes.bar(service, floor, len(sample.CARDS), "Sample: changed a wager after no more bets")
    calling = Sender(service, dealer, "4")
    calling.take()
    calling.send(f.CallFloor(note="Sample: a player asks for the floor"))
    for actor in (floor, dealer):
        logins.sign_out(service, actor)
    search.catch_up(database, batch=2000)
    checkpoints.sign(service)


def _actor(service: Service, badge: str) -> Actor:
    with service.database.read() as conn:
        person = staff.by_badge(conn, badge)
    return sample.own_token(service, person.id, "sample history", 3).actor


def _mistakes(service: Service, floor: Actor, dealer: Actor) -> None:
    """One dealer pays one player on a losing hand three times, and the floor puts it right."""
    sender = Sender(service, dealer, "1")
    witness = Signature(dealer.id, supervises=False)
    table = sender.take()
    for seat in table.seats:
        sender.send(c.Leave(seat))
    for seat in (1, 2, 3):
        sender.send(c.Sit(seat, 100 + seat))
    rounds: list[tuple[int, int, Resolution]] = [(1, 3, "recovered"), (3, 1, "written-off"), (1, 3, "open")]
    for banker, other, resolution in rounds:
        for command in (
            c.Accept(banker),
            c.Stake(1, (Part(None, 6000),)),
            *(c.Bet(n, 1, (Part(None, 4000),)) for n in (2, other)),
        ):
            table = sender.send(command)
        if resolution == "open":
            sender.send(f.Waive(sample.WAIVERS[1], other), **_SECOND)
        for command in (
            c.CloseBets(),
            c.Dice(8 if banker == 1 else 10),
            c.Read(2, "win"),
            c.Read(other, "lose"),
            c.Close(),
        ):
            sender.send(command)
        with service.database.read() as conn:
            latest = queries.closed_round(conn, "1", table.number).latest
        why = "Sample: the camera shows a push at seat 2"
        changes = Changes(hands={2: "push"})
        corrections.correct(service, floor, witness, "1", table.number, latest, why, changes, {"seat 2": resolution})
    dispute = DisputeRecorded("Sample: says that the tiles were misread", "The camera agrees with the dealer.", 2)
    disputes.record_dispute(service, floor, "1", 2, dispute)
    with service.database.read() as conn:
        context = partial(decision_context.context, service, conn, dealer)
        table = sender.take()
        assert isinstance(table, BankedTable)
        Player(table, context, sender.send, range(104, 112), Random(3)).settle_a_round()


def _a_third_party_banks(service: Service, dealer: Actor) -> None:
    """The usual table: the guests decline the bank, so the third party goes on for a second turn."""
    sender = Sender(service, dealer, sample.THIRD_PARTY_TABLE)
    with service.database.read() as conn:
        third_party = patrons.by_card(conn, sample.THIRD_PARTY_CARD)
    assert third_party
    seats = sender.take().seats
    guests = list(seats.values())[:3]
    for seat in seats:
        sender.send(c.Leave(seat))
    for seat, patron in enumerate([third_party.id, *guests], 1):
        sender.send(c.Sit(seat, patron))
    first_hand: list[c.Command] = [c.Accept(1), c.Stake(1, (Part(None, 200_000),))]
    first_hand += [c.Bet(seat, 1, (Part(None, 2500),)) for seat in (2, 3, 4)]
    for opening in (first_hand, [c.Repeat()], [c.Repeat(all_declined=True)], [c.Repeat()]):
        for command in (*opening, c.CloseBets(), c.Dice(10), c.Read(2, "win"), c.Read(3, "lose"), c.Read(4, "push")):
            sender.send(command)
        sender.send(c.Close())


def _an_outage(service: Service, floor: Actor) -> None:
    sheet = paper_rounds.issue_sheets(service, floor, "2", 5).first
    paper = paper_rounds.Paper(
        played_at=service.clock() - timedelta(hours=3),
        dealer_badge=sample.ROBOTS[1].badge,
        banker_seat=1,
        dice=9,
        hands={2: "win"},
        wagers=(Wager(seat=2, spot=1, parts=(Part(patron=112, amount=10_000),)),),
        banks=(Bank(seat=1, parts=(Part(patron=113, amount=50_000),)),),
    )
    with service.database.read() as conn:
        second = Signature(staff.by_badge(conn, sample.STAFF[3].badge).id, supervises=True)
    paper_rounds.enter_late(service, floor, second, sheet, paper)


def _count_the_drop(service: Service) -> None:
    """Yesterday's boxes. The first is miscounted and counted again, the second is short, and the last is to do."""
    with service.database.read() as conn:
        box = DROPS.c.table_id, DROPS.c.placed
        off = (
            select(*box, func.sum(DROPS.c.cents))
            .group_by(*box)
            .where(BOXES.c.table_id == DROPS.c.table_id, BOXES.c.placed == DROPS.c.placed, BOXES.c.removed.is_not(None))
        )
        found = [
            counts.Count(table, placed, amount, ("Sample Counter A", "Sample Counter B"))
            for table, placed, amount in conn.execute(off.order_by(*box))
        ]
    counts.record(service, None, [replace(count, amount=count.amount - 500) for count in found[:2]])
    counts.record(service, None, [found[0], *found[2:-1]])
