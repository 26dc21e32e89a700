"""One table and its rounds. Its dealer sees these too, so that a supervisor can sign on the dealer's tablet."""

from datetime import datetime
from functools import partial
from typing import Any

from flask import Blueprint, request
from sqlalchemy import Connection, select

from dealerassist.common.fields import load
from dealerassist.common.refusal import Refusal
from dealerassist.reports.entry_wording import in_words
from dealerassist.room.corrections import poker as poker_corrections
from dealerassist.room.corrections import summary
from dealerassist.room.corrections.books import Books
from dealerassist.room.corrections.figures import voided
from dealerassist.room.corrections.wording import what_changes
from dealerassist.room.round_events import RoundCorrected
from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.banked.bets.offered import offered_in_words
from dealerassist.screen.banked.felt import felt
from dealerassist.screen.poker import felt as poker_felt
from dealerassist.service import (
    corrections,
    decision_context,
    disputes,
    floor_form_versions,
    loose_ends,
    queries,
    round_books,
    sheets,
)
from dealerassist.service.auth import signatures
from dealerassist.service.round_rules import rules_of_round
from dealerassist.store import buy_ins, log, partial_room, transfers, trays
from dealerassist.store.projections import DIFFERENCES, lapses
from dealerassist.table.any_table import AnyTable, prompt
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.chips.wording import postings_in_words
from dealerassist.table.closing import PAPER
from dealerassist.table.commands import Context
from dealerassist.table.event import Names
from dealerassist.table.guards import supervisor_at
from dealerassist.table.poker.live_ruling import in_play
from dealerassist.web.actions.correction_changes import STILL_FREE, ChangesSchema, changes_form
from dealerassist.web.auth import actor, requires, service
from dealerassist.web.pages.common import page, position

TRANSFERS_TO_CORRECT = 10  # that the page offers
BUY_INS_TO_CORRECT = 10
routes = Blueprint("rounds", __name__, url_prefix="/floor/tables/<table>")
A_PAGE = 30
routes.add_app_template_filter(offered_in_words)
routes.add_app_template_filter(summary.in_full)
routes.add_app_template_global(BETS.__getitem__, "bonus_bet")


@routes.get("")
@requires("signed-in")
def listing(table: str) -> str:
    with service().database.read() as conn:
        found = queries.table_for(conn, actor(), table)
        is_restoring = partial_room.first(conn) > 0
        closed = queries.rounds(conn, found.id, A_PAGE + 1, position("before"))
        context = decision_context.context(service(), conn, None, found)
        now = prompt(found, context).words()
        before = closed[A_PAGE - 1].seq if closed[A_PAGE:] else None
        shown = {
            "rounds": queries.last_dealt_first(closed[:A_PAGE]),
            "before": before,
            "lacks_earlier": is_restoring and before is None,
            "in_brief": partial(corrections.in_brief, conn),
            "loose_ends": loose_ends.of_table(conn, found, context),
        }
        return page(conn, "floor/rounds", table=found, prompt=now, **shown)


@routes.get("/desk")
@requires("deal")
def desk(table: str) -> str:
    with service().database.read() as conn:
        found = queries.table_for(conn, actor(), table)
        context = decision_context.context(service(), conn, actor(), found)
        alone = supervisor_at(found, context) is not None
        editable = partial(floor_form_versions.editable, found)
        return page(
            conn,
            "floor/desk",
            table=found,
            alone=alone,
            loose_ends=loose_ends.of_table(conn, found, context),
            editable=editable,
            tray=trays.of_table(conn, found.id),
            transfers=transfers.latest(conn, found.id, TRANSFERS_TO_CORRECT),
            buy_ins=buy_ins.latest(conn, found.id, BUY_INS_TO_CORRECT),
        )


@routes.get("/rounds/<round:number>")
@requires("signed-in")
def replay(table: str, number: int) -> str:
    with service().database.read() as conn:
        found = queries.table_with_round(conn, queries.table_for(conn, actor(), table).id, number)
        frames = corrections.frames(conn, found.id, number)
        names = queries.names(conn)
        step = min(position("step") or len(frames), len(frames))
        shown = _frame(frames[step - 1].table, frames[step - 1].entries[0].time, names) if frames else {}
        steps = {entry.seq: n for n, frame in enumerate(frames, 1) for entry in frame.entries}
        return page(
            conn,
            "floor/round",
            table=found,
            step=step,
            steps=steps,
            frame=shown,
            next_sheet=_next_sheet(conn, found, number),
            seats=_seats(conn, found, number, frames),
            **_file(conn, found, number),
        )


def _seats(conn: Connection, table: AnyTable, number: int, frames: list[corrections.Frame]) -> dict[int, int | None]:
    """Every seat of a closed round, with its patron, for a dispute to choose from."""
    if number == table.number:
        return {}
    round = queries.closed_round(conn, table.id, number)
    wagers = corrections.last_ruled(conn, round.latest).wagers
    patrons = {wager.seat: wager.parts[0].patron for wager in wagers if wager.spot == 1}
    patrons |= {round.banker_seat: round.banker} if round.banker_seat else {}
    patrons |= frames[-1].table.seats if frames else {}
    return {seat: patrons.get(seat) for seat in range(1, disputes.seat_count_of(conn, table, round) + 1)}


def _next_sheet(conn: Connection, table: AnyTable, number: int) -> int | None:
    """The one after this on the table's pad, if it has still to be entered."""
    sheet = sheets.find(conn, number - PAPER + 1) if number > PAPER else None
    return sheet.number if sheet and sheet.table == table.id and not sheet.round else None


def _frame(state: AnyTable, at: datetime, names: Names) -> dict[str, Any]:
    if not isinstance(state, BankedTable):
        return {"state": state, "felt": poker_felt.felt(state, in_play(state), names)}
    reckoning = state.reckoning
    rows = reckoning.settlements if reckoning else ()
    return {"state": state, "felt": felt(state, Context(None, at), reckoning, names), "rows": rows}


@routes.get("/rounds/<round:number>/print")
@requires("read")
def printed(table: str, number: int) -> str:
    with service().database.read() as conn:
        found = queries.table_with_round(conn, table, number)
        queries.closed_round(conn, found.id, number)
        return page(conn, "floor/dispute_file", table=found, **_file(conn, found, number))


def _unconfirmed(conn: Connection, round: queries.RoundSummary, books: Books) -> dict[str, Any]:
    """The chips that the dealer has not confirmed, in words, and whether a correction has taken them over."""
    is_corrected = round.latest != round.seq
    return {
        "to_move": postings_in_words(books.to_move),
        "lapsed": postings_in_words(books.lapsed),
        "are_counted": is_corrected and all(seq < round.latest for seq in lapses(conn, round.table, round.number)),
    }


def _file(conn: Connection, table: AnyTable, number: int) -> dict[str, Any]:
    """All that is known of a round."""
    entries = log.of_rounds(conn, table.id, [number])
    round = None if number == table.number else queries.closed_round(conn, table.id, number)
    books = corrections.books_of(conn, table, round) if round else None
    settled = {
        (r.seq, r.party): r.resolution
        for r in conn.execute(select(DIFFERENCES).filter_by(table_id=table.id, number=number))
    }
    made = []  # each correction, with those of its differences that no later one has replaced
    for entry in entries:
        if isinstance(event := entry.event, RoundCorrected):
            made.append((entry, event, [each for each in event.differences if (entry.seq, each.party.id) in settled]))
    return {
        "number": number,
        "round": round,
        "rules": rules_of_round(conn, table, round.seq if round else None),
        "story": in_words(entries, queries.names(conn)),
        "original": books and books.played,
        "unconfirmed": _unconfirmed(conn, round, books) if round and books else None,
        "corrections": made,
        "settled": settled,
        "books": books,
        "editable_books": books and round_books.editable(books),
        "supervises": round and signatures.may_sign_alone("dispute", actor(), corrections.dealers_of(conn, round)),
    }


@routes.get("/rounds/<round:number>/what-if")
@requires("signed-in")
def what_if(table: str, number: int) -> str:
    """The changes are in the address, so that nothing is stored and the link can be shared.

    The page has either the boxes to change or a ruling to sign, and never both. So what is signed is what was ruled.
    """
    with service().database.read() as conn:
        found = queries.table_for(conn, actor(), table)
        round = queries.closed_round(conn, found.id, number)
        books = corrections.books_of(conn, found, round)
        before = corrections.figures_at(conn, round.latest)
        start = corrections.last_ruled(conn, round.latest)
        shown: dict[str, Any] = {"after": None, "refusal": None}
        try:
            if request.args and "edit" not in request.args:
                if "void" in request.args:
                    after = voided(before, "return_collection" in request.args)
                else:
                    after = corrections.what_if(conn, round, books, load(ChangesSchema(), changes_form(request.args)))
                shown |= {
                    "after": after,
                    "changed": what_changes(start, after, queries.names(conn)) if after.request else [],
                    "differences_found": books.differences(after),
                    "changes_anything": corrections.changes_anything(before, after, books),
                }
            # The form holds every figure that it was opened with, so it would undo a correction made since.
            corrections.require_latest(conn, round, request.args.get("latest", round.latest, type=int))
        except Refusal as refusal:
            shown |= {"after": None, "refusal": refusal}
        return page(
            conn,
            "floor/what_if",
            table=found,
            round=round,
            before=before,
            start=start,
            books=books,
            editable_books=round_books.editable(books),
            is_up_to_date=not corrections.changes_anything(before, before, books),
            unconfirmed=_unconfirmed(conn, round, books),
            is_banked=start.kind == "banked",
            played=summary.request_in(start),
            poker=poker_corrections,
            STILL_FREE=STILL_FREE,
            **shown,
        )
