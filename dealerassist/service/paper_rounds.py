"""Rounds that were dealt on paper: issuing their sheets, and entering them afterwards."""

from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection, select

from dealerassist.audit.entry import stamp
from dealerassist.common.refusal import Refusal, about_field
from dealerassist.room.roles import RIGHTS
from dealerassist.room.round_events import SheetsPrinted, SheetsRecovered
from dealerassist.rules.banked.ruling import REVISION
from dealerassist.service import bars, corrections, patrons, sheets, staff
from dealerassist.service.auth import signatures
from dealerassist.service.auth.actors import Actor
from dealerassist.service.auth.signatures import Signature
from dealerassist.service.paper_figures import AS_LOGGED, Equipment, banker_of, discrepancies_in, figures_on
from dealerassist.service.paper_figures import Paper as Paper  # what callers give to `enter_late`
from dealerassist.service.paper_owners import Owners
from dealerassist.service.table_history import TableThen, table_then
from dealerassist.service.transaction import Service, Transaction
from dealerassist.store import table_state
from dealerassist.store.projections import ROUNDS, room_settings
from dealerassist.table.any_table import AnyTable
from dealerassist.table.banked.rotation import MAX_HANDS
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.closing import PAPER, Forgone, Late, RoundCollected, RoundSettled
from dealerassist.table.floor import label_of
from dealerassist.table.floor_events import OutageNoted
from dealerassist.table.parties import THE_TABLE
from dealerassist.table.poker.rules import PokerRules
from dealerassist.table.poker.tally import Tally
from dealerassist.table.retirement import require_in_service
from dealerassist.table.wagers import Bank, ThirdParty


def issue_sheets(service: Service, actor: Actor, table_id: str, count: int) -> SheetsPrinted:
    with service.transaction(actor, "sign", whole_room=True) as tx:
        numbers = sheets.to_issue(tx.conn, count)
        event = SheetsPrinted(numbers[0], numbers[-1])
        require_in_service(table := table_state.load(tx.conn, table_id))
        tx.record(event, table)
        return event


def recover_sheets(service: Service, actor: Actor, table_id: str, first: int, last: int) -> None:
    """Put back on record sheets that were printed in a time that the room has lost."""
    with service.transaction(actor, "sign", whole_room=True) as tx:
        sheets.require_lost(tx.conn, table_id, first, last)
        tx.record(SheetsRecovered(first, last), table_state.load(tx.conn, table_id))


def _sheet(
    tx: Transaction, sheet: int, played_at: datetime, badge: str, equipment: Equipment
) -> tuple[AnyTable, TableThen, int]:
    """A sheet's table, now and at its time, and its dealer."""
    table = table_state.load(tx.conn, sheets.get(tx.conn, sheet).table, lock=True)
    found = sheets.get(tx.conn, sheet)  # read again, under the table's lock
    if found.round:
        raise Refusal("already-exists", f"Sheet {sheet} has been entered. Correct that round instead.")
    then = table_then(tx.conn, found, played_at, tx.service.clock(), equipment.rules_version)
    with about_field("dealer"):
        dealer = staff.by_badge(tx.conn, badge)
    if "deal" not in RIGHTS[dealer.role]:
        why = f"Badge {dealer.badge} is neither a dealer's nor a supervisor's."
        raise Refusal("bad-request", why, field="dealer")
    return table, replace(then, deck=_deck(then, equipment)), dealer.id


def _deck(then: TableThen, equipment: Equipment) -> str | None:
    """A mistyped deck would keep the round off its real deck's list, so one that is not known is refused at first."""
    if not equipment.deck:
        return then.deck
    deck = label_of(equipment.deck)
    if deck not in then.decks and not equipment.new_deck:
        known = f"They have {', '.join(then.decks)}. " if then.decks else ""
        raise Refusal(
            "bad-request",
            f"Neither the log nor an earlier sheet has {deck} on this table. {known}Check what you typed. "
            "If the sheet really says that, confirm that it is a new deck or set.",
            field="deck",
        )
    return deck


def enter_late(service: Service, actor: Actor, signature: Signature, sheet: int, paper: Paper) -> tuple[str, int]:
    """Rule on a paper round by the rules of its time, and put its fee in the box of its time."""
    with service.transaction(actor, "sign") as tx:
        table, then, dealer = _sheet(tx, sheet, paper.played_at, paper.dealer_badge, paper.equipment)
        signatures.require(tx.conn, "paper round", actor, signature, [dealer])
        rules = then.rules
        if not isinstance(rules, BankedRules):
            raise Refusal("bad-request", f"Table {table.id} dealt poker at that time, so enter the sheet as a tally.")
        box = then.box("collection", paper.equipment.box)
        owners = Owners(tx, table, sheet, then, paper.players)
        banks = tuple(owners.of_bank(number, bank) for number, bank in enumerate(paper.banks, 1))
        paper = replace(paper, banks=banks, wagers=tuple(owners.of_wager(each, paper.ask_who) for each in paper.wagers))
        banker = banker_of(rules, paper)
        paper = replace(paper, banks=tuple(_with_third_parties(tx.conn, bank) for bank in paper.banks))
        figures = figures_on(tx.conn, rules, paper, banker)
        assert figures.request and figures.ruling
        also = {"long-turn": banker.hand > MAX_HANDS, "later-box": box.is_later}
        flags = (*_flags(tx.conn, paper), *(flag for flag in also if also[flag]))
        late = Late(
            sheet=sheet,
            played_at=paper.played_at,
            dealer=dealer,
            signatures=(actor.id, signature.staff),
            flags=flags,
            players=owners.players,
            declined=paper.declined,
            discrepancies=discrepancies_in(paper, figures),
        )
        settled = RoundSettled(
            kind="banked",
            rules_version=rules.version,
            banker=banker,
            banks=paper.banks,
            wagers=figures.wagers,
            collection=figures.collection,
            forgone=figures.forgone,
            rates=figures.rates,
            box=box.placed,
            deck=then.deck,
            revision=REVISION,
            request=figures.request,
            ruling=figures.ruling,
            late=late,
        )
        tx.record(settled, table, PAPER + sheet)
        later = select(ROUNDS.c.seq).filter_by(table_id=table.id, played_at=None)
        later = later.where(ROUNDS.c.at > stamp(paper.played_at)).order_by(ROUNDS.c.seq.desc()).limit(1)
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
    equipment: Equipment = AS_LOGGED,
    waiver: str | None = None,
) -> tuple[str, int]:
    """A poker table's sheet counts hands, so that their fees reach the box of their time. A waiver is of them all."""
    with service.transaction(actor, "sign") as tx:
        table, then, dealer = _sheet(tx, sheet, played_at, dealer_badge, equipment)
        signatures.require(tx.conn, "paper round", actor, signature, [dealer])
        rules = then.rules
        if not isinstance(rules, PokerRules):
            raise Refusal(
                "bad-request", f"Table {table.id} dealt a banked game at that time, so enter the whole round."
            )
        if tally.players > then.seat_count:
            raise Refusal("bad-request", f"Table {table.id} has only {then.seat_count} seats.", field="players")
        box = then.box("collection", equipment.box)
        jackpot_box = then.box("jackpot", equipment.jackpot_box) if rules.takes_jackpot_drop else None
        later_jackpot_box = jackpot_box.placed if jackpot_box and jackpot_box.is_later else None
        flags = ("later-box",) if box.is_later or later_jackpot_box else ()
        rates = tally.rates(rules)
        due = sum(fee * count for fee, count in rates)
        if waiver:
            corrections.require_published(tx.conn, waiver)
            if not due:
                raise Refusal("bad-request", "No collection was due, so there is none to waive.", field="waiver")
        collected = RoundCollected(
            kind="poker",
            rules_version=rules.version,
            collection=0 if waiver else due,
            forgone=(Forgone(THE_TABLE, waiver, due),) if waiver else (),
            rates=() if waiver else rates,
            jackpot=rules.jackpot_drop * tally.hands,
            box=box.placed,
            deck=then.deck,
            request={"game": rules.game_id, "seats": []},
            late=Late(sheet, played_at, dealer, (actor.id, signature.staff), flags, jackpot_box=later_jackpot_box),
        )
        tx.record(collected, table, PAPER + sheet)
        return table.id, PAPER + sheet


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
        "both-sides": bool({each.person for each in banking} & {each.person for each in betting}),
    }
    return tuple(flag for flag in raised if raised[flag])
