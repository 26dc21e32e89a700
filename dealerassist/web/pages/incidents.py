"""Defective decks, and paper sheets: printing them, and entering them afterwards."""

from datetime import datetime
from functools import partial
from typing import Any

from flask import Blueprint, redirect, request, url_for
from marshmallow import Schema
from sqlalchemy import Connection
from werkzeug.wrappers import Response

from dealerassist.common.fields import Moment, load, text
from dealerassist.common.refusal import Refusal, about_field, quoted
from dealerassist.service import corrections, defective_decks, loose_ends, restores, sheets, staff
from dealerassist.service.paper_seats import doubt_in_words
from dealerassist.service.table_history import TableThen, table_then
from dealerassist.store import table_state
from dealerassist.store.projections import room_settings
from dealerassist.table.closing import MAX_SHEET
from dealerassist.web.auth import actor, requires, service
from dealerassist.web.pages.common import page, position, typed_in

routes = Blueprint("incidents", __name__, url_prefix="/floor")
SHEETS_LISTED = 20
_DECK = Schema.from_dict({"deck": text(40)})
_WHEN = Schema.from_dict({"played_at": Moment()})


@routes.get("/incidents")
@requires("read")
def overview() -> str:
    deck = typed_in(_DECK).get("deck")
    with service().database.read() as conn:
        return _overview(conn, deck=deck)


def _overview(conn: Connection, deck: str | None = None, refusal: Refusal | None = None) -> str:
    return page(
        conn,
        "floor/incidents",
        touched=defective_decks.touched(conn, deck, before=position("before")) if deck else None,
        tables=table_state.load_all(conn),
        is_defective=partial(loose_ends.is_defective, conn),
        unsettled=loose_ends.unsettled_rounds(conn),
        entered=sheets.latest_entered(conn, SHEETS_LISTED),
        restores=restores.every_restore(conn),
        has_lost_records=sheets.has_lost_records(conn),
        refusal=refusal,
        in_brief=partial(corrections.in_brief, conn),
    )


@routes.get("/sheets/stock")
@requires("sign")
def stock() -> str:
    """One table's sheets: those in hand, those entered, and issuing more."""
    with service().database.read() as conn:
        table = table_state.load(conn, request.args.get("table", ""))
        entered = sheets.latest_entered(conn, SHEETS_LISTED, table.id)
        return page(
            conn,
            "floor/sheet_stock",
            table=table,
            unused=sheets.unused(conn, table.id),
            entered=entered,
            in_brief=partial(corrections.in_brief, conn),
        )


@routes.get("/sheets")
@requires("sign")
def to_print() -> str:
    """A sheet that has been entered is left out, since its number cannot be used again."""
    first = position("first") or 1
    last = min(position("last") or first, first + sheets.MAX_AT_ONCE - 1)
    with service().database.read() as conn:
        found = [sheets.get(conn, number) for number in range(first, last + 1)]
        tables = {sheet.number: table_state.load(conn, sheet.table) for sheet in found if not sheet.round}
        return page(conn, "floor/sheets", tables=tables)


@routes.get("/sheets/<int:number>")
@requires("read")
def by_number(number: int) -> Response:
    """Its round, or else the form to enter it."""
    with service().database.read() as conn:
        sheet = sheets.find(conn, number)
    if sheet and sheet.round:
        return redirect(url_for("rounds.replay", table=sheet.table, number=sheet.round.number))
    return redirect(url_for(".enter", sheet=number))


@routes.get("/sheets/enter")
@requires("read")
def enter() -> str:
    """Asks when the round was dealt, and then for what the game of that time needs."""
    with service().database.read() as conn:
        try:
            number = _typed_sheet()
            if actor().may("sign") and not sheets.find(conn, number) and sheets.may_be_lost(conn, number):
                return page(
                    conn, "floor/lost_sheet", number=number, tables=table_state.load_all(conn, with_retired=True)
                )
            sheet = sheets.get(conn, number)
        except Refusal as refusal:
            return _overview(conn, refusal=refusal)
        shown: dict[str, Any] = {"then": None, "refusal": None}
        try:
            if request.args.get("played_at") and not sheet.round:
                shown["then"] = _table_then(conn, sheet)
        except Refusal as refusal:
            shown["refusal"] = refusal
        return page(
            conn, "floor/paper", sheet=sheet, carried=_carried(conn, sheet), doubt_in_words=doubt_in_words, **shown
        )


def _carried(conn: Connection, sheet: sheets.Sheet) -> dict[str, Any]:
    """What the form starts from, for someone who has come from the sheet before."""
    before = sheets.find(conn, position("after") or 0)
    if not (before and before.table == sheet.table and (round := before.round) and round.played_at and round.dealer):
        return {}
    dealt = datetime.fromisoformat(round.played_at).astimezone(room_settings(conn).zone)
    return {
        "after": before.number,
        "played_at": f"{dealt:%Y-%m-%dT%H:%M:%S}",
        "dealer": staff.by_id(conn, round.dealer).badge,
        "deck": round.deck or "",
    }


def _typed_sheet() -> int:
    typed = request.args.get("sheet", "")
    digits = typed.lower().strip().removeprefix("sheet").strip()
    if not (digits.isdecimal() and len(digits) <= len(str(MAX_SHEET))):
        raise Refusal("bad-request", f"{quoted(typed)} is not a sheet's number.", field="sheet")
    return int(digits)


def _table_then(conn: Connection, sheet: sheets.Sheet) -> TableThen:
    with about_field("played_at"):
        moment = room_settings(conn).at(load(_WHEN(), {"played_at": request.args["played_at"]})["played_at"])
    return table_then(conn, sheet, moment, service().clock(), position("rules_version"))
