"""Defective decks, and rounds that were dealt on paper."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from marshmallow import Schema, ValidationError, fields, validates_schema

from dealerassist.common.fields import Moment, Several, cents, text, whole, yes_or_no
from dealerassist.common.money import MAX_CENTS
from dealerassist.rules.banked.request import FloorCall
from dealerassist.service import defective_decks, paper_rounds, sheets
from dealerassist.service.idempotency import Reply
from dealerassist.service.paper_figures import Equipment, Paper
from dealerassist.service.paper_owners import NamedPart, Who
from dealerassist.service.sheets import MAX_AT_ONCE
from dealerassist.store.projections import room_settings
from dealerassist.table.closing import MAX_SHEET
from dealerassist.table.poker.tally import Tally
from dealerassist.table.wagers import Bank, Part, Parts, Wager
from dealerassist.web.actions.base import ActionCall, action
from dealerassist.web.actions.correction_changes import (
    MAX_SEATS,
    FollowChangeSchema,
    ForfeitChangeSchema,
    HandChangeSchema,
    RulingChangeSchema,
    bet_fields,
    bets_given,
    once_each,
    payer,
    some,
)
from dealerassist.web.actions.paper_form import paper_form


@action(
    "POST /defects",
    "sign",
    {"deck": text(40, "Deck or tile set number", required=True), "note": text(200, "What is wrong", required=True)},
    status=201,
)
def report_defect(call: ActionCall, deck: str, note: str) -> Reply:
    """Record that a deck or tile set is defective."""
    found = defective_decks.report_defect(call.service, call.actor, deck, note)
    return {"message": f"It is recorded as defective. {found.summary}", "deck": found.deck}


@action("POST /tables/<table>/sheets", "sign", {"count": whole(1, MAX_AT_ONCE, "How many", required=True)}, status=201)
def issue_sheets(call: ActionCall, table: str, count: int) -> Reply:
    """Issue numbered paper round sheets, to print and keep for an outage."""
    issued = paper_rounds.issue_sheets(call.service, call.actor, table, count)
    return {"message": f"Sheets {issued.first} to {issued.last} are issued.", **asdict(issued)}


@action(
    "POST /sheets/recovered",
    "sign",
    {
        "table": text(12, "The table printed on them", required=True),
        "first": whole(1, MAX_SHEET, "First sheet", required=True),
        "last": whole(1, MAX_SHEET, "Last sheet", required=True),
    },
    status=201,
)
def recover_sheets(call: ActionCall, table: str, first: int, last: int) -> Reply:
    """After a restore, put back on record sheets that were printed since the backup."""
    paper_rounds.recover_sheets(call.service, call.actor, table, first, last)
    which = f"Sheet {first} is" if first == last else f"Sheets {first} to {last} are"
    return {"message": f"{which} back on record.", "first": first, "last": last}


class _PatronOrNew(fields.Field[int | str]):
    _ID = whole(1, 2**31 - 1)

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> int | str:
        return "new" if value == "new" else self._ID.deserialize(value)


class PaperOwnerSchema(Schema):
    patron = _PatronOrNew(load_default=None, metadata={"description": "An id, or `new` for a walk-in."})
    card = text(40, "A card's number.")
    guest = whole(1, 2**31 - 1, "A guest's number. An id that was never a guest's is refused.")

    @validates_schema
    def check_one_owner(self, data: dict[str, Any], **_: Any) -> None:
        if sum(1 for name in ("patron", "card", "guest") if data.get(name)) > 1:
            raise ValidationError("Give only one of patron, card and guest.")


class PaperPlayerSchema(PaperOwnerSchema):
    seat = whole(1, 99, required=True)

    @validates_schema
    def check_named(self, data: dict[str, Any], **_: Any) -> None:
        if _who(data) is None:
            raise ValidationError("Give a patron, a card or a guest.")


class PaperPartSchema(PaperOwnerSchema):
    amount = cents(1, required=True)
    seat = whole(1, 99, "It is the money of this seat's player.")

    @validates_schema
    def check_seat(self, data: dict[str, Any], **_: Any) -> None:
        if "seat" in data and _who(data):
            raise ValidationError("Give a seat or an owner, and not both.")


class PaperBankSchema(Schema):
    parts = Several(fields.Nested(PaperPartSchema), 1, 8, required=True)


class PaperWagerSchema(PaperBankSchema):
    seat = whole(1, 99, required=True)
    spot = whole(1, 4, load_default=1)
    side = text(40, "Of the coup, in a game that has one.")


class PaperPayerSchema(Schema):
    seat = whole(1, 99, "Left out for a bank.", load_default=None)
    spot = whole(1, 4, "The spot, or the bank.", load_default=1)


class PaperWaiverSchema(PaperPayerSchema):
    reason = text(200, "A published reason.", required=True)


class PaperPaymentSchema(Schema):
    seat = whole(1, 99, required=True)
    net = whole(
        -MAX_CENTS,
        MAX_CENTS,
        "Cents paid to the seat and its backline, on all their bets and after commission; negative if taken. "
        "At a house table, a player's bank too.",
        required=True,
    )


def _heading() -> dict[str, fields.Field[Any]]:
    """What both kinds of sheet start with."""
    return {
        "played_at": Moment(required=True),
        "dealer": text(40, "Dealer's badge", required=True),
        "deck": text(40, "Deck or tile set. By default, the one that the log had at the time."),
        "new_deck": yes_or_no("Take a `deck` that neither the log nor an earlier sheet has.", load_default=False),
        "box": text(40, "Drop box. By default, the one that the log had at the time."),
        "rules_version": whole(1, 2**31 - 1, "After a restore, one of the table's versions that were set since."),
    }


def _who(given: dict[str, Any]) -> Who | None:
    if given.get("patron") == "new":
        return Who("new")
    for by in ("patron", "card", "guest"):
        if given.get(by):
            return Who(by, str(given[by]))
    return None


def _parts(money: dict[str, Any]) -> Parts:
    def part(given: dict[str, Any]) -> Part:
        who = Who("seat", str(given["seat"])) if "seat" in given else _who(given)
        return NamedPart(None, given["amount"], who) if who else Part(None, given["amount"])

    return tuple(map(part, money["parts"]))


def _equipment(given: dict[str, Any]) -> Equipment:
    """It takes its fields out of `given`."""
    names = ("deck", "box", "jackpot_box", "rules_version", "new_deck")
    return Equipment(**{name: given.pop(name) for name in names if name in given})


def _in_the_rooms_time(call: ActionCall, moment: datetime) -> datetime:
    with call.service.database.read() as conn:
        return room_settings(conn).at(moment)


@action(
    "POST /sheets/<int:sheet>/round",
    "sign",
    {
        **_heading(),
        "banker_seat": whole(1, 99, load_default=1),
        "hands_running": whole(1, 99, "The banker's, with this one.", load_default=1),
        "declined": Several(
            whole(1, 99), 0, MAX_SEATS, load_default=list, metadata={"description": "Seats that would not bank."}
        ),
        "dice": whole(3, 18, load_default=None),
        "players": some(PaperPlayerSchema, MAX_SEATS),
        "ask_who": yes_or_no("Refuse a wager that would be unnamed because its seat is in doubt.", load_default=False),
        "hands": some(HandChangeSchema),
        "wagers": some(PaperWagerSchema),
        "banks": some(PaperBankSchema, 4),
        "rulings": some(RulingChangeSchema),
        "forfeits": some(ForfeitChangeSchema),
        "follows": some(FollowChangeSchema),
        "waivers": some(PaperWaiverSchema),
        "free_collections": some(PaperPayerSchema),
        "collection": cents(0, "What the dealer dropped, to be held against the ruling.", load_default=None),
        "paid": some(PaperPaymentSchema, MAX_SEATS),
        "keep_discrepancies": yes_or_no("Enter it though `collection` or `paid` disagrees.", load_default=False),
        **bet_fields(),
    },
    status=201,
    signed=True,
    from_form=paper_form,
)
def enter_late(call: ActionCall, sheet: int, **given: Any) -> Reply:
    """Enter a round that was dealt on paper. It is marked as late, with both times.

    A front wager or the first bank that names no owner is the seat's player's: the one in `players`, or else whoever
    the log, or an earlier sheet, had in that seat at the time. Where those disagree, the seat is in doubt, and
    nobody is assumed.
    """
    wagers = once_each("spot", (((each["seat"], each["spot"]), _parts(each)) for each in given["wagers"]))
    rulings = [
        (each["seat"], each["call"] and FloorCall.checked(each["call"], each["outcome"])) for each in given["rulings"]
    ]
    unpaid = [
        (payer(each["seat"], each["spot"]), each.get("reason")) for each in given["waivers"] + given["free_collections"]
    ]
    players = [(each["seat"], who) for each in given["players"] if (who := _who(each))]
    paper = Paper(
        played_at=_in_the_rooms_time(call, given["played_at"]),
        dealer_badge=given["dealer"],
        banker_seat=given["banker_seat"],
        dice=given["dice"],
        hands=once_each("seat's hand", ((each["seat"], each["hand"]) for each in given["hands"])),
        wagers=tuple(Wager(seat, spot, wagers[seat, spot]) for seat, spot in sorted(wagers)),
        banks=tuple(Bank(None if n else given["banker_seat"], _parts(each)) for n, each in enumerate(given["banks"])),
        equipment=_equipment(given),
        players=once_each("seat's player", players),
        ask_who=given["ask_who"],
        hands_running=given["hands_running"],
        declined=tuple(sorted(set(given["declined"]))),
        rulings=once_each("seat's ruling", rulings),
        forfeited={(each["seat"], each["spot"]): each["forfeited"] for each in given["forfeits"]},
        follows={(each["seat"], each["spot"]): each["follows"] for each in given["follows"]},
        unpaid=once_each("waiver or free collection", unpaid),
        collection=given["collection"],
        paid=once_each("seat's payment", ((each["seat"], each["net"]) for each in given["paid"])),
        keep_discrepancies=given["keep_discrepancies"],
        **bets_given(given),
    )
    reply = _entered(sheet, *paper_rounds.enter_late(call.service, call.actor, call.second, sheet, paper))
    with call.service.database.read() as conn:
        later = ", ".join(map(str, sheets.dealt_after(conn, reply["table"], paper.played_at)))
    if later:
        advice = f"Later sheets were entered first ({later}), and have not taken its players. Check whom they name."
        reply |= {"message": f"{reply['message']} {advice}", "is_warning": True}
    return reply


@action(
    "POST /sheets/<int:sheet>/tally",
    "sign",
    _heading()
    | {
        "jackpot_box": text(40, "Jackpot box. By default, the one that the log had at the time."),
        "hands": whole(1, 200, "Hands dealt", required=True),
        "players": whole(2, 10, "Players in each", required=True),
        "no_flop_hands": whole(0, 200, "Hands with no flop or draw"),
        "time_payments": whole(0, 500, "Time payments taken"),
        "waiver": text(200, "A published reason for waiving the whole sheet's collection."),
    },
    status=201,
    signed=True,
)
def enter_tally(
    call: ActionCall, sheet: int, played_at: datetime, dealer: str, waiver: str | None = None, **given: Any
) -> Reply:
    """Enter a poker table's paper sheet: how many hands were dealt, for their collection."""
    when, equipment = _in_the_rooms_time(call, played_at), _equipment(given)
    tally = Tally(**given)
    done = paper_rounds.enter_tally(
        call.service, call.actor, call.second, sheet, when, dealer, tally, equipment, waiver
    )
    return _entered(sheet, *done)


def _entered(sheet: int, table: str, round: int) -> Reply:
    return {"message": f"Sheet {sheet} is entered.", "table": table, "round": round, "sheet": sheet}
