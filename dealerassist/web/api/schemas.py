"""The schemas of answers that other packages build as plain JSON. A test holds real answers to them.

An answer that is built in `web/api/` has a type instead: see `answer_schema.py`.
"""

from typing import Any, get_args

from marshmallow import Schema, fields, validate

from dealerassist.rules.banked.answer import BankedRuling
from dealerassist.rules.poker.answer import PokerRuling
from dealerassist.table.closing import RoundKind
from dealerassist.table.prompt import PromptText
from dealerassist.web.api.answer_schema import schema_of


def _of(kind: Any, *args: Any, doc: str = "", null: bool = False, always: bool = True, **kwargs: Any) -> Any:
    return kind(*args, required=always, allow_none=null, metadata={"description": doc} if doc else {}, **kwargs)


def number(doc: str = "", **kwargs: Any) -> Any:
    return _of(fields.Integer, doc=doc, strict=True, **kwargs)


def words(doc: str = "", among: tuple[str, ...] = (), **kwargs: Any) -> Any:
    return _of(fields.String, doc=doc, validate=validate.OneOf(among) if among else None, **kwargs)


def anything(doc: str = "", **kwargs: Any) -> Any:
    return _of(fields.Dict, doc=doc, **kwargs)


def one(schema: type[Schema], doc: str = "", **kwargs: Any) -> Any:
    return _of(fields.Nested, schema, doc=doc, **kwargs)


def many(item: Any, doc: str = "", **kwargs: Any) -> Any:
    return _of(fields.List, fields.Nested(item) if isinstance(item, type) else item, doc=doc, **kwargs)


def _ruling_fields() -> dict[str, Any]:
    """Those of both kinds. None is always there, since a request with no seats is answered with only `banker`."""
    found = {**schema_of(PokerRuling)().fields, **schema_of(BankedRuling)().fields}
    for field in found.values():
        field.required = False
    return found | {"kind": words(among=get_args(RoundKind), always=False)}


RulingSchema = Schema.from_dict(_ruling_fields(), name="Ruling")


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
