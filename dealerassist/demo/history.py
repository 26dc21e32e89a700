"""The California room's past: two gaming days of play, with a little of everything that the floor's pages show."""

from dataclasses import replace
from datetime import timedelta
from functools import partial
from random import Random

from dealerassist.demo import california, past, sample
from dealerassist.demo.player import Player
from dealerassist.demo.simulation import Sender, simulate
from dealerassist.room.corrections.figures import Changes, Resolution
from dealerassist.room.round_events import DisputeRecorded
from dealerassist.service import (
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
from dealerassist.service.auth.actors import Actor
from dealerassist.service.auth.signatures import Signature
from dealerassist.service.transaction import Service
from dealerassist.store.database import Database
from dealerassist.table import commands as c
from dealerassist.table import floor_commands as f
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.wagers import Bank, Part, Wager

ROUNDS_A_DAY = 64


def make(database: Database) -> None:
    clock = past.Clock(hours=25)
    service = past.service_on(database, clock)
    california.create(service)
    floor, dealer = past.floor_and_dealer(service)
    simulate(service, ROUNDS_A_DAY, seed=1, among=california.SIMULATED)
    for table in california.SIMULATED:
        Sender(service, floor, table).send(f.SwapBox(f"{table}-B", 500_000), **past.SECOND_SIGNATURE)
    Sender(service, floor, sample.JACKPOT_TABLE).send(
        f.ChangeJackpotBox(f"{sample.JACKPOT_TABLE}-JB"), **past.SECOND_SIGNATURE
    )
    Sender(service, floor, "3").send(f.ChangeDeck("DECK-3B"))
    defective_decks.report_defect(service, floor, "SET-3", "Sample: a marked queen")

    clock.go_back(minutes=58)
    simulate(service, ROUNDS_A_DAY, seed=2, among=california.SIMULATED)
    _mistakes(service, floor, dealer)
    _a_third_party_banks(service, dealer)
    _an_outage(service, floor)
    _count_the_drop(service)
    Sender(service, floor, "5").send(f.MoveChips("fill", 100_000, 600_000, "F-0001"), **past.SECOND_SIGNATURE)
    patron_changes.bar(service, floor, len(sample.CARDS), "Sample: changed a wager after no more bets")
    calling = Sender(service, dealer, "4")
    calling.take()
    calling.send(f.CallFloor(note="Sample: a player asks for the floor"))
    past.finish(service, floor, dealer)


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
            sender.send(f.Waive(sample.WAIVERS[1], other), **past.SECOND_SIGNATURE)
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
    found = past.true_counts(service)
    counts.record(service, None, [replace(count, amount=count.amount - 500) for count in found[:2]])
    counts.record(service, None, [found[0], *found[2:-1]])
