"""Checking a request that comes from outside, as far as that needs no hand to be read."""

from typing import Any

from marshmallow import Schema, ValidationError, fields, post_load, validate, validates_schema

from dealerassist.common.fields import Several, cents, load, text, whole
from dealerassist.common.messages import say
from dealerassist.common.money import Amount
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.games import GAMES, find_game
from dealerassist.rules.banked.request import FLOOR_CALLS, Request, fees_from_json, from_json
from dealerassist.rules.banked.showdown import OUTCOMES
from dealerassist.rules.fees import Schedule
from dealerassist.rules.limits import Limits

MAX_ITEMS = 100  # of spots in a seat, partners in a pool, banks, and bands
_CENTS = cents(1)
_POOL: fields.Field[Any] = Several(_CENTS, 1, MAX_ITEMS)
_AMOUNT_DOC = {"oneOf": [{"type": "integer", "minimum": 1}, {"type": "array", "items": {"type": "integer"}}]}


class _Amount(fields.Field[Amount]):
    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Amount:
        return tuple(_POOL.deserialize(value)) if isinstance(value, list) else _CENTS.deserialize(value)


def _amounts(least: int, **kwargs: Any) -> Several:
    doc = {"description": "Cents, or a list of them for a kum-kum pool.", **_AMOUNT_DOC}
    return Several(_Amount(metadata=doc), least, MAX_ITEMS, **kwargs)


def _numbers(doc: str) -> Several:
    return Several(whole(1, MAX_ITEMS), 0, MAX_ITEMS, metadata={"description": doc})


class _Banks(fields.Field[tuple[Amount, ...]]):
    _stakes = _amounts(1)

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> tuple[Amount, ...]:
        if value != "house" and not isinstance(value, list):
            raise ValidationError('Must be a list of stakes, or "house".')
        return () if value == "house" else tuple(self._stakes.deserialize(value))


class LimitsSchema(Schema):
    min = cents()
    max = cents(1, "Cents; null or left out for no limit.", allow_none=True)
    chip = cents(1, "The smallest chip, in cents.")

    @post_load
    def make(self, data: dict[str, Any], **_: Any) -> Limits:
        return Limits(**data)


class BandSchema(Schema):
    start = cents(data_key="from", required=True)
    fee = cents(required=True)


class FeesSchema(Schema):
    player = Several(fields.Nested(BandSchema), 0, MAX_ITEMS)
    banker = Several(fields.Nested(BandSchema), 0, MAX_ITEMS)

    @post_load(pass_original=True)
    def make(self, _: object, written: dict[str, Any], **__: Any) -> Schedule:
        return fees_from_json(written)


class BankerSchema(Schema):
    seat = whole(1, 99, load_default=1)
    hand = text(1000, "May be left out when every seat has the dealer's reading.", least=0)
    free = _numbers("The banks, from 1, that have a free collection.")
    banks = _Banks(
        metadata={
            "description": "The stakes in order of action. The default is a house bank.",
            "oneOf": [{"type": "array", "items": _AMOUNT_DOC}, {"type": "string", "enum": ["house"]}],
        }
    )


class FloorCallSchema(Schema):
    call = fields.String(required=True, validate=validate.OneOf(FLOOR_CALLS))
    outcome = fields.String(load_default=None, validate=validate.OneOf(OUTCOMES))


class SeatSchema(Schema):
    seat = whole(1, 99, required=True)
    hand = text(1000, "The pieces, the dealer's reading, or `unread`.", least=0, required=True)
    wagers = _amounts(0, required=True)
    spots = _numbers("The wagers' spots, if not 1, 2, 3 and so on.")
    free = _numbers("The spots that have a free collection.")
    not_following = _numbers("The backline spots that do not follow a split or a double.")
    forfeited = _numbers("The spots whose wagers the floor forfeits.")
    floor = fields.Nested(FloorCallSchema, metadata={"description": "The floor's ruling on the hand."})

    @validates_schema
    def check_spots(self, data: dict[str, Any], **_: Any) -> None:
        spots = data.get("spots", [*range(1, len(data["wagers"]) + 1)])
        if len(spots) != len(data["wagers"]) or spots != sorted(set(spots)):
            raise ValidationError("Must be one rising number for each wager.", "spots")
        for name in ("free", "forfeited"):
            if not set(data.get(name, ())) <= set(spots):
                raise ValidationError("Must be spots that hold a wager.", name)
        if not set(data.get("not_following", ())) <= set(spots) - {1}:
            raise ValidationError("Must be backline spots that hold a wager.", "not_following")


class RulingRequestSchema(Schema):
    game = fields.String(required=True, metadata={"enum": list(GAMES)})
    options = fields.Dict(metadata={"description": "The table's settings."})
    limits = fields.Nested(LimitsSchema)
    fees = fields.Nested(FeesSchema)
    dice = whole(3, 18, "The total of three dice.")
    banker = fields.Nested(BankerSchema, required=True)
    seats = Several(fields.Nested(SeatSchema), 0, 99)


_SCHEMA = RulingRequestSchema()


def read_request(data: Any) -> Request:
    if isinstance(data, dict) and isinstance(data.get("game"), str):
        find_game(data["game"])  # an unknown game is a better answer than its unknown fields
    load(_SCHEMA, data)
    request = from_json(data | {"options": find_game(data["game"]).options(data.get("options", {}))})
    _check_seats(request)
    _check_money(request)
    return request


def _check_seats(request: Request) -> None:
    game = request.game
    numbers = [seat.seat for seat in request.seats]
    for number in (request.banker_seat, *numbers):
        if number > game.seats:
            raise Refusal("bad-request", f"There is no seat {number}: {game.name} has {game.seats} seats.")
        if numbers.count(number) > 1:
            raise Refusal("bad-request", f"Seat {number} is given twice.")
    if request.banker_seat in numbers:
        raise Refusal("bad-request", f"Seat {request.banker_seat} is the banker's, and cannot hold a wager.")
    if request.dice and not game.dice:
        raise Refusal("bad-request", f"{game.name} is dealt with no dice.")
    if numbers and game.dice and request.dice is None:
        raise Refusal("bad-request", f"{game.name} needs the dice total, to know where action starts.")


def _check_money(request: Request) -> None:
    request.limits.check()
    if max(request.free_banks, default=0) > len(request.banks):
        raise Refusal("bad-request", f"There is no bank {max(request.free_banks)} to have a free collection.")
    for number, stake in enumerate(request.banks, 1):
        request.limits.check_chips(stake, say("The stake of bank {bank}", bank=number))
    for seat in request.seats:
        for spot, wager in seat.wagers.items():
            whose = say("The wager on seat {seat}, spot {spot}", seat=seat.seat, spot=spot)
            request.limits.check_chips(wager, whose)
    request.fees.check()
