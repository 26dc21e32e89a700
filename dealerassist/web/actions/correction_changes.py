"""The changes that a correction makes to a round, as JSON and as a form."""

import re
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from marshmallow import Schema, ValidationError, fields, post_load, validates_schema

from dealerassist.common.fields import Several, cents, one_of, text, whole, yes_or_no
from dealerassist.common.money import read_dollars
from dealerassist.common.refusal import Refusal, about_field
from dealerassist.room.corrections.figures import Changes
from dealerassist.rules.banked.bets.offered import MAX_OFFERED
from dealerassist.rules.banked.request import FLOOR_CALLS, FloorCall
from dealerassist.rules.banked.showdown import OUTCOMES
from dealerassist.service import paper_owners
from dealerassist.table.banked.betting import MAX_BANKS
from dealerassist.table.parties import Party, bank_number, wager_at
from dealerassist.table.wagers import HousePart
from dealerassist.web.actions.base import Form
from dealerassist.web.actions.typed_bets import SPOTS, bets_form, side_and_money
from dealerassist.web.actions.typed_money import typed_parts
from dealerassist.web.auth import service
from dealerassist.web.forms import number

STILL_FREE = "(still free)"  # what the form sends for a free collection that is left as it is
MAX_SEATS = 14
MAX_SPOTS = MAX_SEATS * len(SPOTS)
Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


def once_each(what: str, pairs: Iterable[tuple[Key, Value]]) -> dict[Key, Value]:
    found: dict[Key, Value] = {}
    for key, value in pairs:
        if key in found:
            raise Refusal("bad-request", f"One {what} is given twice.")
        found[key] = value
    return found


def some(schema: type[Schema], most: int = MAX_SPOTS + MAX_BANKS) -> Several:
    return Several(fields.Nested(schema), 0, most, load_default=list)


def _amounts(required: bool = True) -> Several:
    return Several(cents(1), 0, 8, required=required, metadata={"description": "One for each person in it."})


class HandChangeSchema(Schema):
    seat = whole(1, 99, "The banker's too, and the house's when it plays against a player's bank.", required=True)
    hand = text(200, "In poker, `fold` too.", required=True)


class WagerChangeSchema(Schema):
    seat = whole(1, 99, required=True)
    spot = whole(1, 4, "In poker, 1 is what the seat put in, and 2 its penalties.", load_default=1)
    amounts = _amounts(required=False)
    side = text(40, "Of the coup. A wager keeps its own if this is left out, and its amounts if those are.")
    patrons = Several(
        whole(1, 2**31 - 1),
        0,
        8,
        metadata={"description": "Whose each amount is, for a wager that is added, or on paper is rebooked."},
    )

    @validates_schema
    def check_amounts(self, data: dict[str, Any], **_: Any) -> None:
        if "amounts" not in data and ("side" not in data or data.get("patrons")):
            raise ValidationError("Missing data for required field.", "amounts")


class BetChangeSchema(Schema):
    seat = whole(1, 99, required=True)
    spot = whole(1, 4, load_default=1)
    bet = text(40, "A bonus bet that the table offered then.", required=True)
    amount = cents(0, "0 takes it off.", required=True)


class LineChangeSchema(Schema):
    seat = whole(1, 99, "May be left out for a bet that makes the same at every seat.", load_default=None)
    bet = text(40, required=True)
    line = text(40, "A line of that bet, or `nothing`. Other seats' lines follow, where they must.", required=True)


class HouseChangeSchema(Schema):
    wager = cents(1, "Its hand goes in `hands`, as seat 1's.")
    co_bank = yes_or_no("In place of a hand and a wager.")

    @validates_schema
    def check_part(self, data: dict[str, Any], **_: Any) -> None:
        if ("wager" in data) == data.get("co_bank", False):
            raise ValidationError("The house has a wager, or else it co-banks.")


def bet_fields() -> dict[str, fields.Field[Any]]:
    """What a correction and a sheet both take, for the tables that have these things."""
    return {
        "bets": some(BetChangeSchema, MAX_SPOTS * MAX_OFFERED),
        "lines": some(LineChangeSchema, MAX_SEATS * MAX_OFFERED),
        "coup": text(100, "A reading, or the two hands with a slash between them.", load_default=None),
        "banker_pushes": yes_or_no("Whether the banker's hand pushes every wager.", load_default=None),
        "house": fields.Nested(
            HouseChangeSchema, load_default=None, metadata={"description": "When a player banked at a house table."}
        ),
    }


def bets_given(data: dict[str, Any]) -> dict[str, Any]:
    """`bet_fields` and the wagers' sides, as the arguments of `Changes` or of a `Paper`."""
    bets = (((each["seat"], each["spot"], each["bet"]), each["amount"]) for each in data["bets"])
    return {
        "sides": {(each["seat"], each["spot"]): each["side"] for each in data["wagers"] if "side" in each},
        "bets": once_each("bonus bet", bets),
        "lines": once_each("line", (((each["seat"], each["bet"]), each["line"]) for each in data["lines"])),
        "coup": data["coup"],
        "banker_pushes": data["banker_pushes"],
        "house": HousePart(data["house"].get("wager")) if data["house"] else None,
    }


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
    seat = whole(1, 99, "Left out for a bank, and in poker.", load_default=None)
    spot = whole(1, 4, "The spot, or the bank.", load_default=1)
    reason = text(200, "A published reason. Null charges the collection.", required=True, allow_none=True)


class StakeChangeSchema(Schema):
    bank = whole(1, 99, required=True)
    amounts = _amounts()


class PokerChangeSchema(Schema):
    board = text(200, least=0)
    up_cards = text(400, least=0)
    button = whole(1, 10)
    dead = cents(0, "The pot's other chips, apart from penalties.")
    legs = Several(whole(1, 10), 0, 10)
    checked = Several(whole(1, 10), 0, 10)
    before_draw = cents()
    no_flop = yes_or_no("Whether the hand ended before the flop or the draw, and so pays the smaller collection.")


class ChangesSchema(Schema):
    dice = whole(3, 18, load_default=None)
    hands = some(HandChangeSchema)
    wagers = some(WagerChangeSchema)
    stakes = some(StakeChangeSchema)
    rulings = some(RulingChangeSchema)
    forfeits = some(ForfeitChangeSchema)
    follows = some(FollowChangeSchema)
    waivers = some(WaiverChangeSchema)
    poker = fields.Nested(PokerChangeSchema, load_default=dict)

    class Meta:
        include = bet_fields()

    @post_load
    def make(self, data: dict[str, Any], **_: Any) -> Changes:
        wagers = [each for each in data["wagers"] if "amounts" in each]
        return Changes(
            data["dice"],
            {each["seat"]: each["hand"] for each in data["hands"]},
            {(each["seat"], each["spot"]): tuple(each["amounts"]) for each in wagers},
            {each["bank"]: tuple(each["amounts"]) for each in data["stakes"]},
            {(each["seat"], each["spot"]): tuple(each.get("patrons", ())) for each in wagers},
            {
                each["seat"]: each["call"] and FloorCall.checked(each["call"], each["outcome"])
                for each in data["rulings"]
            },
            {(each["seat"], each["spot"]): each["forfeited"] for each in data["forfeits"]},
            {(each["seat"], each["spot"]): each["follows"] for each in data["follows"]},
            {payer(each["seat"], each["spot"]): each["reason"] for each in data["waivers"]},
            data["poker"],
            **bets_given(data),
        )


def payer(seat: int | None, spot: int) -> Party:
    return wager_at(seat, spot) if seat else bank_number(spot)


def named(form: Form, prefix: str) -> list[tuple[list[int], str]]:
    """The inputs called prefix-1 or prefix-1-2, each with its numbers."""
    found = ((re.fullmatch(rf"{prefix}((?:-[0-9]{{1,2}})+)", name), value) for name, value in form.items())
    return [([*map(int, match[1].split("-")[1:])], value.strip()) for match, value in found if match]


def typed_hands(form: Form) -> list[dict[str, Any]]:
    return [{"seat": at[0], "hand": hand} for at, hand in named(form, "hand") if hand]


def changes_form(form: Form) -> dict[str, Any]:
    def stake(bank: int, typed: str) -> dict[str, Any]:
        with about_field(f"stake-{bank}"):
            if re.search("card|guest|seat|new", typed.lower()):
                raise Refusal("bad-request", "A correction cannot change whose a bank is. Give only its amounts.")
            return {"bank": bank, "amounts": [read_dollars(part) for part in typed.split("+")] if typed else []}

    def wager(seat: int, spot: int, typed: str) -> dict[str, Any]:
        side, typed = side_and_money(typed)
        parts = parts_form(typed, f"wager-{seat}-{spot}") if typed else []
        owners = [part["patron"] for part in parts if part["patron"]]
        return {"seat": seat, "spot": spot, "amounts": [part["amount"] for part in parts], "patrons": owners, **side}

    def ruling(chosen: str) -> dict[str, Any]:
        call, _, outcome = chosen.partition(" ")
        return {"call": call or None, "outcome": outcome or None}

    def by_spot(prefix: str, read: Callable[[str], dict[str, Any]]) -> list[dict[str, Any]]:
        return [{"seat": at[0] or None, "spot": at[-1], **read(typed)} for at, typed in named(form, prefix)]

    for name, what in (("coup", "the coup"), ("house", "the house's wager, or say co-bank")):
        if name in form and not form[name].strip():
            raise Refusal("bad-request", f"Give {what}.", field=name)
    waivers = by_spot("waiver", lambda chosen: {"reason": chosen or None})
    return {
        **({"dice": number(form["dice"], "The dice total")} if form.get("dice") else {}),
        "hands": typed_hands(form),
        "wagers": [wager(at[0], at[-1], typed) for at, typed in named(form, "wager")],
        "stakes": [stake(at[0], typed) for at, typed in named(form, "stake")],
        "rulings": [{"seat": at[0], **ruling(chosen)} for at, chosen in named(form, "ruling")],
        "forfeits": by_spot("forfeit", lambda chosen: {"forfeited": chosen == "yes"}),
        "follows": by_spot("follows", lambda chosen: {"follows": chosen == "yes"}),
        "waivers": [each for each in waivers if each["reason"] != STILL_FREE],
        "poker": _poker_form(form),
        **bets_form(form),
    }


def _poker_form(form: Form) -> dict[str, Any]:
    readers: dict[str, Callable[[str], Any]] = {
        **dict.fromkeys(("board", "up_cards"), str),
        **dict.fromkeys(("dead", "before_draw"), lambda typed: read_dollars(typed or "0")),
        "no_flop": lambda typed: typed == "yes",
        "button": lambda typed: number(typed, "The button"),
        "checked": lambda typed: [number(seat, "A seat") for seat in typed.replace(",", " ").split()],
    }
    return {name: read(form[f"poker-{name}"].strip()) for name, read in readers.items() if f"poker-{name}" in form}


def parts_form(typed: str, field: str) -> list[dict[str, Any]]:
    """The amounts in one box of a wager, each with the id of any owner that it names."""
    parts = []
    with about_field(field), service().database.read() as conn:
        for part in typed_parts(typed):
            if "patron" in part or "seat" in part:
                raise Refusal("bad-request", "A correction names a wager's owner by their card, or as a guest.")
            if "guest" in part:
                paper_owners.require_guest(conn, part["guest"])
            patron = paper_owners.card_holder(conn, part["card"]) if "card" in part else part.get("guest")
            parts.append({"amount": part["amount"], "patron": patron})
    return parts
