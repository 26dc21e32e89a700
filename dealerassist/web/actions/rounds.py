"""Corrections, disputes and incidents."""

import re
from collections.abc import Callable
from dataclasses import asdict
from datetime import datetime
from typing import Any

from marshmallow import Schema, fields, post_load

from dealerassist.room import naming
from dealerassist.room.corrections import RESOLUTIONS, Changes, Resolution
from dealerassist.room.round_events import DisputeRecorded
from dealerassist.rules.money import read_dollars
from dealerassist.rules.reading import Several, cents, one_of, text, whole, yes_or_no
from dealerassist.rules.refusal import Refusal, quoted
from dealerassist.rules.request import FLOOR_CALLS, FloorCall
from dealerassist.rules.showdown import OUTCOMES
from dealerassist.service import closed_rounds, incidents, patrons
from dealerassist.service.once import Reply
from dealerassist.store.projections import room_settings
from dealerassist.table.state import Bank, Part, Wager
from dealerassist.web.access import service
from dealerassist.web.actions.base import Call, Form, action
from dealerassist.web.forms import Moment, number, signature

_ROUND = "/tables/<table>/rounds/<int:round>"


def _some(schema: type[Schema], most: int = 40) -> Several:
    return Several(fields.Nested(schema), 0, most, load_default=list)


def _amounts() -> Several:
    return Several(cents(1), 0, 8, required=True, metadata={"description": "One for each person in it."})


class HandChangeSchema(Schema):
    seat = whole(1, 99, "The banker's too.", required=True)
    hand = text(200, required=True)


class WagerChangeSchema(Schema):
    seat = whole(1, 99, required=True)
    spot = whole(1, 4, load_default=1)
    amounts = _amounts()
    patrons = Several(
        whole(1, 2**31 - 1), 0, 8, metadata={"description": "Whose each amount is, for a wager that is added."}
    )


class RulingChangeSchema(Schema):
    seat = whole(1, 99, required=True)
    call = one_of(FLOOR_CALLS, "Null lifts the floor's ruling.", required=True, allow_none=True)
    outcome = one_of(OUTCOMES, "After an illegal draw.", load_default=None)


class ForfeitChangeSchema(Schema):
    seat = whole(1, 99, required=True)
    spot = whole(1, 4, load_default=1)
    forfeited = yes_or_no(required=True)


class FollowChangeSchema(Schema):
    seat = whole(1, 99, required=True)
    spot = whole(2, 4, required=True)
    follows = yes_or_no(required=True)


class WaiverChangeSchema(Schema):
    seat = whole(1, 99, "Left out for a bank.", load_default=None)
    spot = whole(1, 4, "The spot, or the bank.", load_default=1)
    reason = text(200, "A published reason. Null charges the collection.", required=True, allow_none=True)


class StakeChangeSchema(Schema):
    bank = whole(1, 99, required=True)
    amounts = _amounts()


class ChangesSchema(Schema):
    dice = whole(3, 18, load_default=None)
    hands = _some(HandChangeSchema)
    wagers = _some(WagerChangeSchema)
    stakes = _some(StakeChangeSchema)
    rulings = _some(RulingChangeSchema)
    forfeits = _some(ForfeitChangeSchema)
    follows = _some(FollowChangeSchema)
    waivers = _some(WaiverChangeSchema)

    @post_load
    def make(self, data: dict[str, Any], **_: Any) -> Changes:
        return Changes(
            data["dice"],
            {each["seat"]: each["hand"] for each in data["hands"]},
            {(each["seat"], each["spot"]): tuple(each["amounts"]) for each in data["wagers"]},
            {each["bank"]: tuple(each["amounts"]) for each in data["stakes"]},
            {(each["seat"], each["spot"]): tuple(each.get("patrons", ())) for each in data["wagers"]},
            {
                each["seat"]: each["call"] and FloorCall.checked(each["call"], each["outcome"])
                for each in data["rulings"]
            },
            {(each["seat"], each["spot"]): each["forfeited"] for each in data["forfeits"]},
            {(each["seat"], each["spot"]): each["follows"] for each in data["follows"]},
            {(each["seat"] or 0, each["spot"]): each["reason"] for each in data["waivers"]},
        )


def _named(form: Form, prefix: str) -> list[tuple[list[int], str]]:
    """The inputs called prefix-1 or prefix-1-2, each with its numbers."""
    found = ((re.fullmatch(rf"{prefix}((?:-[0-9]{{1,2}})+)", name), value) for name, value in form.items())
    return [([*map(int, match[1].split("-")[1:])], value.strip()) for match, value in found if match]


def _hands(form: Form) -> list[dict[str, Any]]:
    return [{"seat": at[0], "hand": hand} for at, hand in _named(form, "hand") if hand]


def changes_form(form: Form) -> dict[str, Any]:
    def amounts(typed: str) -> list[int]:
        return [read_dollars(part) for part in typed.split("+")] if typed else []

    def wager(typed: str) -> dict[str, Any]:
        parts = _parts_form(typed) if typed else []
        return {"amounts": [part["amount"] for part in parts], "patrons": [p["patron"] for p in parts if p["patron"]]}

    def ruling(chosen: str) -> dict[str, Any]:
        call, _, outcome = chosen.partition(" ")
        return {"call": call or None, "outcome": outcome or None}

    def by_spot(prefix: str, read: Callable[[str], dict[str, Any]]) -> list[dict[str, Any]]:
        return [{"seat": at[0] or None, "spot": at[-1], **read(typed)} for at, typed in _named(form, prefix)]

    return {
        **({"dice": number(form["dice"], "The dice total")} if form.get("dice") else {}),
        "hands": _hands(form),
        "wagers": by_spot("wager", wager),
        "stakes": [{"bank": at[0], "amounts": amounts(typed)} for at, typed in _named(form, "stake")],
        "rulings": [{"seat": at[0], **ruling(chosen)} for at, chosen in _named(form, "ruling")],
        "forfeits": by_spot("forfeit", lambda chosen: {"forfeited": chosen == "yes"}),
        "follows": by_spot("follows", lambda chosen: {"follows": chosen == "yes"}),
        "waivers": by_spot("waiver", lambda chosen: {"reason": chosen or None}),
    }


def _correction_form(form: Form) -> dict[str, Any]:
    voiding = {"return_collection": "return_collection" in form} if "void" in form else {"changes": changes_form(form)}
    resolutions = dict(zip(form.getlist("who"), form.getlist("resolution"), strict=False))
    given = {"latest": number(form.get("latest", ""), "latest"), "reason": form.get("reason", "").strip()}
    return given | voiding | {"resolutions": resolutions} | signature(form)


def _correction() -> dict[str, fields.Field[Any]]:
    return {
        "latest": whole(0, 2**53, "The round's `latest` as you saw it.", required=True),
        "reason": text(500, required=True),
        "resolutions": fields.Dict(
            text(60), one_of(RESOLUTIONS), load_default=dict, metadata={"description": "By `who`. The rest stay open."}
        ),
    }


def _correct(call: Call, table: str, round: int, changes: Changes | None = None, **given: Any) -> Reply:
    done = closed_rounds.correct(call.service, call.actor, call.second, table, round, changes=changes, **given)
    return {
        "message": f"The round is {'corrected' if changes else 'void'}.",
        "differences": [asdict(each) | {"short": each.short} for each in done.differences],
    }


@action(
    f"POST {_ROUND}/corrections",
    "deal",
    _correction() | {"changes": fields.Nested(ChangesSchema, required=True)},
    status=201,
    signed=True,
    from_form=_correction_form,
)
def correct_round(call: Call, **given: Any) -> Reply:
    """Correct a closed round, or restore a voided one, with two signatures. The original stays in the log."""
    return _correct(call, **given)


@action(
    f"POST {_ROUND}/void",
    "deal",
    _correction() | {"return_collection": yes_or_no()},
    status=201,
    signed=True,
    from_form=_correction_form,
)
def void_round(call: Call, **given: Any) -> Reply:
    """Void a closed round, with two signatures."""
    return _correct(call, **given)


@action(
    "PUT /corrections/<int:correction>/resolution",
    "sign",
    {
        "who": text(60, required=True),
        "resolution": one_of(RESOLUTIONS, "How it was settled", required=True),
        "note": text(200, "Note", load_default=""),
    },
)
def resolve_difference(call: Call, correction: int, who: str, resolution: Resolution, note: str) -> Reply:
    """Record how one difference of a correction was settled. `correction` is its entry's number."""
    closed_rounds.resolve(call.service, call.actor, correction, who, resolution, note)
    return {"message": "That is recorded."}


@action(
    f"POST {_ROUND}/disputes",
    "sign",
    {
        "seat": whole(1, 99, "From seat", load_default=None),
        "complaint": text(500, "The complaint", required=True),
        "decision": text(500, "The decision", required=True),
    },
    status=201,
)
def record_dispute(call: Call, table: str, round: int, **dispute: Any) -> Reply:
    """Record a complaint about a closed round and its decision, whether or not money moves."""
    closed_rounds.record_dispute(call.service, call.actor, table, round, DisputeRecorded(**dispute))
    return {"message": "The dispute is recorded."}


@action(
    "POST /defects",
    "sign",
    {"deck": text(40, "Deck or tile set number", required=True), "note": text(200, "What is wrong", required=True)},
    status=201,
)
def report_defect(call: Call, deck: str, note: str) -> Reply:
    """Record that a deck or tile set is defective."""
    found = incidents.report_defect(call.service, call.actor, deck, note)
    return {"message": f"It touched {len(found.rounds)} rounds and {len(found.patrons)} patrons.", "deck": found.deck}


@action("POST /tables/<table>/sheets", "sign", {"count": whole(1, 200, "How many", required=True)}, status=201)
def issue_sheets(call: Call, table: str, count: int) -> Reply:
    """Issue numbered paper round sheets, to print and keep for an outage."""
    issued = incidents.issue_sheets(call.service, call.actor, table, count)
    return {"message": f"Sheets {issued.first} to {issued.last} are issued.", **asdict(issued)}


class PaperPartSchema(Schema):
    patron = whole(1, 2**31 - 1, load_default=None)
    amount = cents(1, required=True)


class PaperBankSchema(Schema):
    parts = Several(fields.Nested(PaperPartSchema), 1, 8, required=True)


class PaperWagerSchema(PaperBankSchema):
    seat = whole(1, 99, required=True)
    spot = whole(1, 4, load_default=1)


def _parts_form(typed: str) -> list[dict[str, Any]]:
    """`25`, `25 card 1001`, or for a pool `20 card 1001 + 10 guest 17`."""
    parts: list[dict[str, Any]] = []
    for part in typed.split("+"):
        match = re.fullmatch(r"\s*(\S+)(?:\s+(card|guest)\s*([0-9 -]+?))?\s*", part, re.IGNORECASE)
        if not match:
            raise Refusal("bad-request", f"{quoted(part)} is not like 25, or 25 card 1001, or 25 guest 17.")
        patron = number(match[3], "A guest's number") if (match[2] or "").lower() == "guest" else None
        if match[2] and not patron:
            with service().database.read() as conn:
                holder = patrons.by_card(conn, match[3])
            if holder is None:
                raise Refusal("not-found", f"No patron has card {naming.card(match[3])}.")
            patron = holder.id
        parts.append({"amount": read_dollars(match[1]), "patron": patron})
    return parts


def _paper_form(form: Form) -> dict[str, Any]:
    return {
        **{name: form.get(name, "").strip() for name in ("played_at", "dealer")},
        **{
            name: number(form[name], name.replace("_", " ").capitalize())
            for name in ("banker_seat", "dice")
            if form.get(name)
        },
        "hands": _hands(form),
        "wagers": [
            {"seat": at[0], "spot": at[-1], "parts": _parts_form(typed)} for at, typed in _named(form, "wager") if typed
        ],
        "banks": [{"parts": _parts_form(typed)} for _, typed in _named(form, "stake") if typed],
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
        "hands": _some(HandChangeSchema),
        "wagers": _some(PaperWagerSchema),
        "banks": _some(PaperBankSchema, 4),
    },
    status=201,
    signed=True,
    from_form=_paper_form,
)
def enter_late(
    call: Call, sheet: int, played_at: datetime, dealer: str, banker_seat: int, dice: int | None, **lists: Any
) -> Reply:
    """Enter a round that was dealt on paper. It is marked as late, with both times."""

    def parts(each: dict[str, Any]) -> tuple[Part, ...]:
        return tuple(Part(**part) for part in each["parts"])

    wagers = {(each["seat"], each["spot"]): parts(each) for each in lists["wagers"]}
    if len(wagers) < len(lists["wagers"]):
        raise Refusal("bad-request", "One spot is given twice.")
    with call.service.database.read() as conn:
        when = room_settings(conn).at(played_at)
    paper = incidents.Paper(
        *(when, dealer, banker_seat, dice, {each["seat"]: each["hand"] for each in lists["hands"]}),
        tuple(Wager(*at, each) for at, each in sorted(wagers.items())),
        tuple(Bank(None if n else banker_seat, parts(each)) for n, each in enumerate(lists["banks"])),
    )
    table, round = incidents.enter_late(call.service, call.actor, call.second, sheet, paper)
    return {"message": f"Sheet {sheet} is entered.", "table": table, "round": round}
