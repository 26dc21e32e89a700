"""The schemas of answers that other packages build as plain JSON. A test holds real answers to them.

An answer that is built in `web/api/` has a type instead: see `answer_schema.py`.
"""

from typing import Any

from marshmallow import Schema, fields, validate

from dealerassist.table.prompt import PromptText
from dealerassist.web.api.answer_schema import schema_of


def _of(kind: Any, *args: Any, doc: str = "", null: bool = False, always: bool = True, **kwargs: Any) -> Any:
    return kind(*args, required=always, allow_none=null, metadata={"description": doc} if doc else {}, **kwargs)


def number(doc: str = "", **kwargs: Any) -> Any:
    return _of(fields.Integer, doc=doc, strict=True, **kwargs)


def words(doc: str = "", among: tuple[str, ...] = (), **kwargs: Any) -> Any:
    return _of(fields.String, doc=doc, validate=validate.OneOf(among) if among else None, **kwargs)


def flag(doc: str = "", **kwargs: Any) -> Any:
    return _of(fields.Boolean, doc=doc, **kwargs)


def anything(doc: str = "", **kwargs: Any) -> Any:
    return _of(fields.Dict, doc=doc, **kwargs)


def one(schema: type[Schema], doc: str = "", **kwargs: Any) -> Any:
    return _of(fields.Nested, schema, doc=doc, **kwargs)


def many(item: Any, doc: str = "", **kwargs: Any) -> Any:
    return _of(fields.List, fields.Nested(item) if isinstance(item, type) else item, doc=doc, **kwargs)


class SettlementSchema(Schema):
    seat = number()
    spot = number()
    hand = number("1, unless the hand was split.")
    outcome = words("Left out for a seat that was never read.", ("win", "push", "lose"), always=False)
    cover = words(among=("full", "partial", "none"))
    in_play = number("The wager, cut to the maximum.")
    net = number("What the player gains, after commission and apart from fees.")
    commission = number(always=False)
    shares = many(number(), "Each partner's part of `net`, for a pool.", always=False)
    bank_left = number("What the banks still cover after this row.", always=False)
    reason = words()


class BankResultSchema(Schema):
    net = number()
    shares = many(number(), always=False)


class CollectionSchema(Schema):
    players = number()
    banks = number()


class FlagSchema(Schema):
    flag = words()
    seat = number()
    spot = number(always=False)


class ShownHandSchema(Schema):
    seat = number(always=False)
    hand = words("As set, high hand first.", always=False)


class AwardSchema(Schema):
    seat = number()
    cents = number("All that is pushed to the seat. In Chinese Poker and Pan, its net.")
    reason = words()


class WinnerSchema(AwardSchema):
    side = words(among=("high", "low"), always=False)
    cards = words("The five that won.", always=False)


class PotSchema(Schema):
    cents = number()
    seats = many(number(), "Who contests it.")
    winners = many(WinnerSchema)


PaymentSchema = Schema.from_dict(
    {"from": number(), "to": number(), "cents": number(), "reason": words(always=False)}, name="SeatPayment"
)


class RulingSchema(Schema):
    kind = words("Left out where only a hand is set.", ("banked", "poker"), always=False)
    awards = many(AwardSchema, "In the poker room, in the order of the request's seats.", always=False)
    pots = many(PotSchema, "The main pot first.", always=False)
    collection = number("What came out of the pots.", always=False)
    carried = number("In Guts and Two-Leg Stud, what goes on to the next hand.", always=False)
    leg = number("The seat that wins its first leg.", always=False)
    matches = many(anything(), "In Guts, each `seat` that matches the pot, and its `cents`.", always=False)
    payments = many(PaymentSchema, "Who pays whom, in Chinese Poker and Pan.", always=False)
    banker = one(ShownHandSchema, "With no seats in the request, the whole answer.", always=False)
    first_seat = number(always=False)
    seats = many(ShownHandSchema, always=False)
    settlements = many(SettlementSchema, "In order of action.", always=False)
    banks = many(BankResultSchema, always=False)
    fees = one(CollectionSchema, always=False)
    flags = many(FlagSchema, always=False)


class EventSchema(Schema):
    type = words()
    data = anything()


class DoneSchema(Schema):
    table = words()
    version = number("Send this with the next command.")
    round = number("The round that the command was part of.")
    prompt = one(schema_of(PromptText), "What to do now.")
    events = many(EventSchema, "What was logged, with its messages in words and its notes as they were typed.")


class EntrySchema(Schema):
    type = words()
    data = anything("As it was logged. Its schema is `v2.wager.set` for a `v` of 2 and that `type`, and so on.")
    seq = number()
    at = words("UTC.")
    v = number("The format that it was written in.")
    by = number(null=True)
    device = number(null=True)
    issuer = number("Who issued the token that it was made with, if not `by`; 0 is the command line.", always=False)
    table = words(null=True)
    round = number(null=True)
    version = number(null=True)
    words = words("The entry in plain words, with today's names. Not part of the log.")
    notes = anything("The `text` and the `salt`, in hex, of each field that holds a hash. Not part of the log.")
