"""Defective decks, and rounds that were dealt on paper."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from marshmallow import Schema, fields

from dealerassist.common.fields import Several, cents, text, whole
from dealerassist.common.refusal import Refusal
from dealerassist.service import defective_decks, paper_rounds
from dealerassist.service.idempotency import Reply
from dealerassist.store.projections import room_settings
from dealerassist.table.poker.tally import Tally
from dealerassist.table.wagers import Bank, Part, Wager
from dealerassist.web.actions.base import ActionCall, Form, action
from dealerassist.web.actions.correction_changes import HandChangeSchema, named, parts_form, some, typed_hands
from dealerassist.web.forms import Moment, number, signature


@action(
    "POST /defects",
    "sign",
    {"deck": text(40, "Deck or tile set number", required=True), "note": text(200, "What is wrong", required=True)},
    status=201,
)
def report_defect(call: ActionCall, deck: str, note: str) -> Reply:
    """Record that a deck or tile set is defective."""
    found = defective_decks.report_defect(call.service, call.actor, deck, note)
    return {"message": f"It touched {len(found.rounds)} rounds and {len(found.patrons)} patrons.", "deck": found.deck}


@action("POST /tables/<table>/sheets", "sign", {"count": whole(1, 200, "How many", required=True)}, status=201)
def issue_sheets(call: ActionCall, table: str, count: int) -> Reply:
    """Issue numbered paper round sheets, to print and keep for an outage."""
    issued = paper_rounds.issue_sheets(call.service, call.actor, table, count)
    return {"message": f"Sheets {issued.first} to {issued.last} are issued.", **asdict(issued)}


class PaperPartSchema(Schema):
    patron = whole(1, 2**31 - 1, load_default=None)
    amount = cents(1, required=True)


class PaperBankSchema(Schema):
    parts = Several(fields.Nested(PaperPartSchema), 1, 8, required=True)


class PaperWagerSchema(PaperBankSchema):
    seat = whole(1, 99, required=True)
    spot = whole(1, 4, load_default=1)


def _paper_form(form: Form) -> dict[str, Any]:
    return {
        **{name: form.get(name, "").strip() for name in ("played_at", "dealer")},
        **{
            name: number(form[name], name.replace("_", " ").capitalize())
            for name in ("banker_seat", "dice")
            if form.get(name)
        },
        "hands": typed_hands(form),
        "wagers": [
            {"seat": at[0], "spot": at[-1], "parts": parts_form(typed)} for at, typed in named(form, "wager") if typed
        ],
        "banks": [{"parts": parts_form(typed)} for _, typed in named(form, "stake") if typed],
        **signature(form),
    }


@action(
    "POST /sheets/<int:sheet>/round",
    "sign",
    {
        "played_at": Moment(required=True),
        "dealer": text(40, "The badge of whoever dealt it.", required=True),
        "banker_seat": whole(1, 99, load_default=1),
        "dice": whole(3, 18, load_default=None),
        "hands": some(HandChangeSchema),
        "wagers": some(PaperWagerSchema),
        "banks": some(PaperBankSchema, 4),
    },
    status=201,
    signed=True,
    from_form=_paper_form,
)
def enter_late(
    call: ActionCall, sheet: int, played_at: datetime, dealer: str, banker_seat: int, dice: int | None, **lists: Any
) -> Reply:
    """Enter a round that was dealt on paper. It is marked as late, with both times."""

    def parts(each: dict[str, Any]) -> tuple[Part, ...]:
        return tuple(Part(**part) for part in each["parts"])

    wagers = {(each["seat"], each["spot"]): parts(each) for each in lists["wagers"]}
    if len(wagers) < len(lists["wagers"]):
        raise Refusal("bad-request", "One spot is given twice.")
    with call.service.database.read() as conn:
        when = room_settings(conn).at(played_at)
    paper = paper_rounds.Paper(
        played_at=when,
        dealer_badge=dealer,
        banker_seat=banker_seat,
        dice=dice,
        hands={each["seat"]: each["hand"] for each in lists["hands"]},
        wagers=tuple(Wager(seat, spot, each) for (seat, spot), each in sorted(wagers.items())),
        banks=tuple(Bank(None if n else banker_seat, parts(each)) for n, each in enumerate(lists["banks"])),
    )
    table, round = paper_rounds.enter_late(call.service, call.actor, call.second, sheet, paper)
    return {"message": f"Sheet {sheet} is entered.", "table": table, "round": round}


@action(
    "POST /sheets/<int:sheet>/tally",
    "sign",
    {
        "played_at": Moment(required=True),
        "dealer": text(40, "Dealer's badge", required=True),
        "hands": whole(1, 200, "Hands dealt", required=True),
        "players": whole(2, 10, "Players in each", required=True),
        "no_flop_hands": whole(0, 200, "Hands with no flop or draw"),
        "time_payments": whole(0, 500, "Time payments taken"),
    },
    status=201,
    signed=True,
)
def enter_tally(call: ActionCall, sheet: int, played_at: datetime, dealer: str, **counts: int) -> Reply:
    """Enter a poker table's paper sheet: how many hands were dealt, for their collection."""
    with call.service.database.read() as conn:
        when = room_settings(conn).at(played_at)
    table, round = paper_rounds.enter_tally(call.service, call.actor, call.second, sheet, when, dealer, Tally(**counts))
    return {"message": f"Sheet {sheet} is entered.", "table": table, "round": round}
