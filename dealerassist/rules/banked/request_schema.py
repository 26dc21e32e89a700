"""Checking a request that comes from outside, as far as that needs no hand to be read."""

from typing import Any

from marshmallow import Schema, ValidationError, fields, post_load, validate, validates_schema

from dealerassist.common.fields import Several, cents, load, text, whole, yes_or_no
from dealerassist.common.messages import say
from dealerassist.common.money import Amount
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.bets.base import NOTHING
from dealerassist.rules.banked.bets.offered import offered_field
from dealerassist.rules.banked.games import GAMES, find_game
from dealerassist.rules.banked.games.base import Game
from dealerassist.rules.banked.request import FLOOR_CALLS, Request, fees_from_json, from_json
from dealerassist.rules.banked.request_checks import check_request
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
    seat = whole(0, 99, "0 is the house at baccarat, where it needs no seat.", load_default=1)
    pushes = yes_or_no("The dealer's own reading that the banker's hand pushes every wager, as in Face Up Pai Gow.")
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


class BetSchema(Schema):
    bet = text(40, "A bonus bet that is offered. In baccarat, also `player` or `banker`.", required=True)
    spot = whole(1, MAX_ITEMS, load_default=1)
    amount = _Amount(required=True, metadata=_AMOUNT_DOC)


class _Makes(fields.Field[Any]):
    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        if value != NOTHING and not (isinstance(value, dict) and all(isinstance(n, str) for n in value.values())):
            raise ValidationError(f'Must give a line for each bet, as {{"fortune": "flush"}}, or be "{NOTHING}".')
        return value


class _CoupSchema(Schema):
    player = text(100, required=True, least=0)
    banker = text(100, required=True, least=0)


class _Coup(fields.Field[Any]):
    _hands, _reading = fields.Nested(_CoupSchema), text(100)

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        return (self._hands if isinstance(value, dict) else self._reading).deserialize(value)


class HouseSchema(Schema):
    seat = whole(1, 99, required=True)
    hand = text(1000, "The pieces, or the dealer's reading from the house's side.", least=0)
    wager = cents(1, "The house's own, against the banker.")
    co_bank = yes_or_no("In place of a hand and a wager.")

    @validates_schema
    def check_part(self, data: dict[str, Any], **_: Any) -> None:
        given = [name in data for name in ("hand", "wager")]
        if any(given) if data.get("co_bank") else not all(given):
            raise ValidationError("The house has a hand and a wager, or else it co-banks and has neither.")


_MAKES_DOC = {
    "description": "The dealer's own reading: by bet, the line that it makes or `nothing`. `nothing` alone is for all.",
    "oneOf": [{"type": "string", "enum": [NOTHING]}, {"type": "object", "additionalProperties": {"type": "string"}}],
}
_COUP_DOC = {
    "description": "Baccarat: each hand's cards in the order dealt, or the dealer's own reading, such as `dragon-7`.",
    "oneOf": [
        {"type": "string"},
        {
            "type": "object",
            "properties": {"player": {"type": "string"}, "banker": {"type": "string"}},
            "required": ["player", "banker"],
            "additionalProperties": False,
        },
    ],
}


class SeatSchema(Schema):
    seat = whole(1, 99, required=True)
    hand = text(1000, "The pieces, the dealer's reading, or `unread`. Baccarat has none.", least=0)
    wagers = _amounts(0)
    bets = Several(fields.Nested(BetSchema), 0, MAX_ITEMS)
    makes = _Makes(metadata=_MAKES_DOC)
    spots = _numbers("The wagers' spots, if not 1, 2, 3 and so on.")
    free = _numbers("The spots that have a free collection.")
    not_following = _numbers("The backline spots that do not follow a split or a double.")
    forfeited = _numbers("The spots whose wagers the floor forfeits.")
    floor = fields.Nested(FloorCallSchema, metadata={"description": "The floor's ruling on the hand."})

    @validates_schema
    def check_spots(self, data: dict[str, Any], **_: Any) -> None:
        count = len(data.get("wagers", ()))
        spots = data.get("spots", [*range(1, count + 1)])
        if len(spots) != count or spots != sorted(set(spots)):
            raise ValidationError("Must be one rising number for each wager.", "spots")
        for name in ("free", "forfeited"):
            if not set(data.get(name, ())) <= {*spots, *(bet["spot"] for bet in data.get("bets", ()))}:
                raise ValidationError("Must be spots that hold a wager.", name)
        if not set(data.get("not_following", ())) <= set(spots) - {1}:
            raise ValidationError("Must be backline spots that hold a wager.", "not_following")


class RulingRequestSchema(Schema):
    game = fields.String(required=True, metadata={"enum": list(GAMES)})
    options = fields.Dict(metadata={"description": "The table's settings."})
    limits = fields.Nested(LimitsSchema)
    fees = fields.Nested(FeesSchema)
    dice = whole(3, 18, "The total of three dice.")
    banker = fields.Nested(BankerSchema, metadata={"description": "If it is left out, the house banks from seat 1."})
    offered = offered_field()
    coup = _Coup(metadata=_COUP_DOC)
    house = fields.Nested(HouseSchema, metadata={"description": "When a player banks at a house table."})
    seats = Several(fields.Nested(SeatSchema), 0, 99)


_SCHEMA = RulingRequestSchema()


def read_request(data: Any) -> Request:
    if isinstance(data, dict) and isinstance(data.get("game"), str):
        find_game(data["game"])  # an unknown game is a better answer than its unknown fields
    load(_SCHEMA, data)
    game = find_game(data["game"])
    _check_fields(game, data)
    request = from_json(data | {"options": game.options(data.get("options", {}))})
    check_request(request)
    return request


def _check_fields(game: Game[Any], data: dict[str, Any]) -> None:
    """Those that only a game with a coup has, and those that only the others do."""
    if game.has_coup and "hand" in data.get("banker", ()):
        raise Refusal(
            "bad-request", say("The banker has no hand in {game}. Give the coup.", game=game.label), field="hand"
        )
    if game.has_coup != ("coup" in data):
        fault = (
            say("{game} needs its coup.", game=game.label)
            if game.has_coup
            else say("{game} has no coup.", game=game.label)
        )
        raise Refusal("bad-request", fault, field="coup")
    for seat in data.get("seats", ()):
        for name in ("hand", "wagers"):
            if game.has_coup == (name in seat):
                why = f"{game.name} has only bets." if game.has_coup else "Missing data for required field."
                raise Refusal("bad-request", f"seat {seat['seat']}, {name}: {why}", field=name)
