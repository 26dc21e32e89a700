"""Rounds that were dealt on paper: issuing their sheets, and entering them afterwards."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from sqlalchemy import Connection, func, select

from dealerassist.audit.entry import stamp
from dealerassist.common.refusal import Refusal
from dealerassist.room.corrections import banked
from dealerassist.room.roles import RIGHTS
from dealerassist.room.round_events import SheetsPrinted
from dealerassist.rules.banked.request import UNREAD, Request, Seat
from dealerassist.rules.banked.ruling import REVISION
from dealerassist.service import bars, house_way_charts, patrons, staff
from dealerassist.service.auth import signatures
from dealerassist.service.auth.actors import Actor
from dealerassist.service.auth.signatures import Signature
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import boxes, log, search, table_state
from dealerassist.store.projections import ROUNDS, SHEETS, room_settings
from dealerassist.table.any_table import AnyTable
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.closing import PAPER, Late, RoundCollected, RoundSettled
from dealerassist.table.events import AnyRules, RulesChanged, TableAdded
from dealerassist.table.floor_events import OutageNoted
from dealerassist.table.poker.rules import PokerRules
from dealerassist.table.poker.tally import Tally
from dealerassist.table.wagers import HOUSE, Bank, Banker, ThirdParty, Wager, amount_of


def issue_sheets(service: Service, actor: Actor, table_id: str, count: int) -> SheetsPrinted:
    with service.transaction(actor, "sign", whole_room=True) as tx:
        last = tx.conn.scalar(select(func.max(SHEETS.c.number))) or 0
        event = SheetsPrinted(last + 1, last + count)
        tx.record(event, table_state.load(tx.conn, table_id))
        return event


def sheet_table(conn: Connection, sheet: int) -> str:
    table: str | None = conn.scalar(select(SHEETS.c.table_id).filter_by(number=sheet))
    if table is None:
        raise Refusal("not-found", f"No sheet {sheet} has been issued.")
    return table


@dataclass(frozen=True, slots=True)
class Paper:
    """What is written on a sheet."""

    played_at: datetime
    dealer_badge: str
    banker_seat: int
    dice: int | None
    hands: dict[int, str]
    wagers: tuple[Wager, ...]
    banks: tuple[Bank, ...]


def rules_at(conn: Connection, table_id: str, moment: datetime) -> AnyRules:
    wanted = [[f"t{table_id}"], [f"k{TableAdded.type}", f"k{RulesChanged.type}"]]
    for entry in search.find(conn, wanted, 0, log.head(conn).size, 500):
        event = entry.event
        if isinstance(event, TableAdded | RulesChanged) and entry.time <= moment:
            return event.rules
    raise Refusal("bad-request", f"Table {table_id} had not been set up at that time.")


def table_then(conn: Connection, table_id: str, moment: datetime, now: datetime) -> tuple[AnyRules, int]:
    """The rules and the drop box of a time when a round could have been dealt."""
    if moment > now:
        raise Refusal("bad-request", "That time has not come yet.")
    rules = rules_at(conn, table_id, moment)
    box = boxes.placed_at(conn, table_id, "collection", moment)
    if box is None:
        raise Refusal("bad-request", f"Table {table_id} was closed at that time, with no drop box on. Check the time.")
    return rules, box


_DECKS = select(ROUNDS.c.deck).filter_by(played_at=None).order_by(ROUNDS.c.seq.desc()).limit(1)


def _sheet(
    tx: Transaction, sheet: int, played_at: datetime, badge: str
) -> tuple[AnyTable, AnyRules, int, str | None, int]:
    """A sheet's table; the rules, the box and the deck of its time; and its dealer."""
    table = table_state.load(tx.conn, sheet_table(tx.conn, sheet), lock=True)
    if tx.conn.scalar(select(ROUNDS.c.seq).filter_by(table_id=table.id, number=PAPER + sheet)):
        raise Refusal("already-exists", f"Sheet {sheet} has been entered. Correct that round instead.")
    rules, box = table_then(tx.conn, table.id, played_at, tx.service.clock())
    dealer = staff.by_badge(tx.conn, badge)
    if "deal" not in RIGHTS[dealer.role]:
        raise Refusal("bad-request", f"Badge {dealer.badge} is neither a dealer's nor a supervisor's.")
    deck = tx.conn.scalar(_DECKS.filter_by(table_id=table.id).where(ROUNDS.c.at <= stamp(played_at))) or table.deck
    return table, rules, box, deck, dealer.id


def enter_late(service: Service, actor: Actor, signature: Signature, sheet: int, paper: Paper) -> tuple[str, int]:
    """Rule on a paper round by the rules of its time, and put its fee in the box of its time."""
    with service.transaction(actor, "sign") as tx:
        table, rules, box, deck, dealer = _sheet(tx, sheet, paper.played_at, paper.dealer_badge)
        signatures.require(tx.conn, "paper round", actor, signature, [dealer])
        if not isinstance(rules, BankedRules):
            raise Refusal("bad-request", f"Table {table.id} dealt poker at that time, so enter the sheet as a tally.")
        banker = _banker(tx.conn, rules, paper)
        paper = replace(paper, banks=tuple(_with_third_parties(tx.conn, bank) for bank in paper.banks))
        figures = banked.figures(
            _request(rules, paper, banker), paper.wagers, paper.banks, partial(house_way_charts.find, tx.conn)
        )
        assert figures.request and figures.ruling
        late = Late(sheet, paper.played_at, dealer, (actor.id, signature.staff), _flags(tx.conn, paper))
        settled = RoundSettled(
            kind="banked",
            rules_version=rules.version,
            banker=banker,
            banks=paper.banks,
            wagers=paper.wagers,
            collection=figures.collection,
            rates=figures.rates,
            box=box,
            deck=deck,
            revision=REVISION,
            request=figures.request,
            ruling=figures.ruling,
            late=late,
        )
        tx.record(settled, table, PAPER + sheet)
        later = _DECKS.filter_by(table_id=table.id).where(ROUNDS.c.at > stamp(paper.played_at))
        rotates = isinstance(table, BankedTable) and not (table.rules.house_bank or table.resume_due)
        if rotates and table.box and not (tx.conn.execute(later).first() or table.opened):
            tx.advance(table, [OutageNoted()])
        return table.id, PAPER + sheet


def enter_tally(
    service: Service,
    actor: Actor,
    signature: Signature,
    sheet: int,
    played_at: datetime,
    dealer_badge: str,
    tally: Tally,
) -> tuple[str, int]:
    """A poker table's sheet counts hands, so that their fees reach the box of their time."""
    with service.transaction(actor, "sign") as tx:
        table, rules, box, deck, dealer = _sheet(tx, sheet, played_at, dealer_badge)
        signatures.require(tx.conn, "paper round", actor, signature, [dealer])
        if not isinstance(rules, PokerRules):
            raise Refusal(
                "bad-request", f"Table {table.id} dealt a banked game at that time, so enter the whole round."
            )
        if rules.takes_jackpot_drop and boxes.placed_at(tx.conn, table.id, "jackpot", played_at) is None:
            raise Refusal("bad-request", f"Table {table.id} had no jackpot box on at that time. Check the time.")
        rates = tally.rates(rules)
        late = Late(sheet, played_at, dealer, (actor.id, signature.staff))
        collected = RoundCollected(
            kind="poker",
            rules_version=rules.version,
            collection=sum(fee * count for fee, count in rates),
            rates=rates,
            jackpot=rules.jackpot_drop * tally.hands,
            box=box,
            deck=deck,
            request={"game": rules.game_id, "seats": []},
            late=late,
        )
        tx.record(collected, table, PAPER + sheet)
        return table.id, PAPER + sheet


def _banker(conn: Connection, rules: BankedRules, paper: Paper) -> Banker:
    money: list[Wager | Bank] = [*paper.wagers, *paper.banks]
    for patron in {part.patron for each in money for part in each.parts if part.patron}:
        patrons.get(conn, patron)
    if not paper.wagers or rules.house_bank == bool(paper.banks):
        raise Refusal("bad-request", "A sheet needs a wager, and a stake unless the house banks.")
    if any(part.patron is None for each in money if isinstance(each, Bank) or each.parts[1:] for part in each.parts):
        raise Refusal("name-needed", "Everyone in a bank or a pool must be named.")
    people = ([part.patron and patrons.get(conn, part.patron).person for part in each.parts] for each in money)
    if any(len(set(pool)) < len(pool) for pool in people):
        raise Refusal("bad-request", "One patron is in a pool twice.")
    banker = HOUSE if rules.house_bank else Banker(paper.banker_seat, paper.banks[0].parts[0].patron)
    if strays := paper.hands.keys() - {banker.seat, *(wager.seat for wager in paper.wagers)}:
        raise Refusal("bad-request", f"Seat {min(strays)} has a hand, but no wager.")
    return banker


def _with_third_parties(conn: Connection, bank: Bank) -> Bank:
    people = (patrons.get(conn, part.patron) for part in bank.parts if part.patron)
    found = (ThirdParty(each.id, each.company, each.badge) for each in people if each.company and each.badge)
    return replace(bank, third_parties=tuple(found))


def _flags(conn: Connection, paper: Paper) -> tuple[str, ...]:
    banking = [patrons.get(conn, part.patron) for bank in paper.banks for part in bank.parts if part.patron]
    betting = [patrons.get(conn, part.patron) for wager in paper.wagers for part in wager.parts if part.patron]
    raised = {
        "barred": any(bars.was_barred(conn, each.id, paper.played_at) for each in (*banking, *betting)),
        "staff-banked": room_settings(conn).jurisdiction == "california" and any(each.is_staff for each in banking),
        "both-sides": bool({p.same_as or p.id for p in banking} & {p.same_as or p.id for p in betting}),
    }
    return tuple(flag for flag in raised if raised[flag])


def _request(rules: BankedRules, paper: Paper, banker: Banker) -> dict[str, object]:
    seats = tuple(
        Seat(seat, paper.hands.get(seat, UNREAD), {w.spot: amount_of(w.parts) for w in paper.wagers if w.seat == seat})
        for seat in dict.fromkeys(wager.seat for wager in paper.wagers)
    )
    return Request(
        game=rules.game,
        options=rules.options,
        limits=rules.limits,
        fees=rules.fees,
        dice=paper.dice,
        banker_seat=banker.seat,
        banker_hand=paper.hands.get(banker.seat),
        banks=tuple(amount_of(bank.parts) for bank in paper.banks),
        seats=seats,
    ).to_json()
