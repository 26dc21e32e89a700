"""The shapes of the API's answers, for the OpenAPI document. A test holds real answers to them."""

from collections.abc import Callable
from functools import cache
from types import NoneType
from typing import Any, get_args, get_origin, get_type_hints

from marshmallow import Schema, fields, validate

from dealerassist.rules.banked.request_schema import BandSchema, FeesSchema, LimitsSchema
from dealerassist.table.poker.state import Forced
from dealerassist.table.prompt import Stage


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


@cache
def schema_of(record: Any) -> type[Schema]:
    """The shape of a dataclass as JSON."""
    return Schema.from_dict({name: _field(hint) for name, hint in get_type_hints(record).items()}, name=record.__name__)


def _field(hint: Any) -> Any:
    null = NoneType in get_args(hint)
    hint = get_args(hint)[0] if null else hint
    if hasattr(hint, "__dataclass_fields__"):
        return one(schema_of(hint), null=null)
    if get_origin(hint) in (list, tuple):
        return many(_field(get_args(hint)[0]), null=null)
    plain: dict[Any, Callable[..., Any]] = {int: number, bool: flag, dict: anything}
    make: Callable[..., Any] = plain.get(get_origin(hint) or hint) or words
    return make(null=null)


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


class PromptSchema(Schema):
    step = words(among=get_args(Stage))
    line = words("What to do now.")
    detail = words()


class MoneySchema(Schema):
    patron = number(null=True)
    amount = number()


class WagerSchema(Schema):
    spot = number()
    parts = many(MoneySchema)
    fee = number()
    follows = flag("Whether it follows a split or a double.")


class CoverSchema(Schema):
    sure = number("How much of it the banks cover, whatever comes first.")
    in_play = number()


class SeatStateSchema(Schema):
    seat = number()
    patron = number(null=True)
    name = words(null=True)
    away = flag("Only at a poker table, which has none of the fields that follow.", always=False)
    allows_backline = flag(always=False)
    wagers = many(WagerSchema, always=False)
    cover = one(CoverSchema, "Until the seat is settled.", null=True, always=False)
    decides = number("The patron with the last word on the hand.", null=True, always=False)
    hand = words(null=True, always=False)
    result = words(null=True, always=False)


class BankSchema(Schema):
    seat = number(null=True)
    parts = many(MoneySchema)
    third_parties = many(anything())


class BankerStateSchema(Schema):
    seat = number()
    patron = number("Null for the house.", null=True)
    hand = number("Which hand running this is.")


class OfferSchema(Schema):
    seat = number()
    patron = number(null=True)
    seated = flag("False for a backliner.")
    passed_over = words("Why the bank is not offered here.", null=True)


class RulesSchema(Schema):
    version = number()
    game = words()
    title = words()
    limits = one(LimitsSchema)
    fees = one(FeesSchema, "At a banked table.", always=False)
    collection = many(BandSchema, "At a poker table, by the number of players.", always=False)
    options = anything()
    house_bank = flag(always=False)


class RuleCardSchema(Schema):
    rules = one(RulesSchema)
    sections = anything("Each heading, and its sentences.")


class TableSummarySchema(Schema):
    id = words()
    version = number("Send this with the next command.")
    round = number()
    dealer = number("The staff member who holds the table.", null=True)
    rules = one(RulesSchema)


class PlayerSchema(Schema):
    seat = number()
    put_in = number("As entered, or else its forced bets.")
    penalties = number()
    folded = flag()
    up_cards = words()
    shown = words(null=True)


class HandSchema(Schema):
    open = flag("False until something is entered: this is then the hand that would be dealt.")
    game = words()
    button = number()
    forced = many(schema_of(Forced))
    players = many(PlayerSchema)
    street = words(null=True)
    first_to_act = number("Null where it depends on cards that have not been entered.", null=True)
    wild = words(null=True)
    penalties_due = many(number(), "Seats.")
    board = words()
    dead = number()
    collection = number()
    ruling = one(RulingSchema, "After `award`, until anything changes.", null=True)


class TableSchema(TableSummarySchema):
    box = words("The drop box; null while the table is closed.", null=True)
    deck = words(null=True)
    call = anything("The dealer's call for the floor.", null=True)
    hold = words("The complaint that the round is held over.", null=True)
    prompt = one(PromptSchema)
    actions = many(words(), "The commands that the validator would take from you now.")
    undo = words("What `undo` would take back.", null=True)
    seats = many(SeatStateSchema)
    offers = many(OfferSchema, "The order of the offer, until somebody takes the bank.", always=False)
    banker = one(BankerStateSchema, null=True, always=False)
    banks = many(BankSchema, always=False)
    collection = one(CollectionSchema, always=False)
    rotation_due = words("When the rotation clock runs out.", null=True, always=False)
    dice = number(null=True, always=False)
    first_seat = number(null=True, always=False)
    next_seat = number("The seat to read next.", null=True, always=False)
    bank_left = number(null=True, always=False)
    settlements = many(SettlementSchema, always=False)
    hand = one(
        HandSchema, "Only at a poker table, which has none of the fields from `offers` on.", null=True, always=False
    )


class EventSchema(Schema):
    type = words()
    data = anything()


class DoneSchema(Schema):
    table = words()
    version = number("Send this with the next command.")
    round = number("The round that the command was part of.")
    prompt = one(PromptSchema)
    events = many(EventSchema, "What was logged.")


class ProblemSchema(Schema):
    type = words()
    title = words()
    status = number()
    code = words("Stable; see docs/api.md.")
    detail = words("A sentence that a dealer can read.")
    table = one(TableSchema, "With `stale`: the table as it is now.", always=False)


class EntrySchema(EventSchema):
    seq = number()
    at = words("UTC.")
    v = number()
    by = number(null=True)
    device = number(null=True)
    issuer = number("Who issued the token that it was made with, if not `by`; 0 is the command line.", always=False)
    table = words(null=True)
    round = number(null=True)
    version = number(null=True)
    words = words("The entry in plain words, with today's names. Not part of the log.")
