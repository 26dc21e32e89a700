"""An answer's schema, made from the type that the route returns: a dataclass or a `TypedDict`.

The schema only documents the answer. mypy holds the code that builds the answer to the same type.

- `NotRequired`, `OMIT_NONE`, `OMIT_ZERO` or `OMIT_EMPTY` marks a key that may be left out.
- `| None` marks a value that may be null.
- A string in `Annotated` is the field's description.
- A marshmallow schema in `Annotated` describes a `dict` that another package builds.
- A message is a string, since an answer has it in words.
"""

from collections.abc import Mapping
from dataclasses import is_dataclass
from datetime import date, datetime
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NotRequired, Union, get_args, get_origin, get_type_hints, is_typeddict

from marshmallow import Schema, fields, validate
from pydantic.fields import FieldInfo

from dealerassist.common.json_forms import OMIT_EMPTY, OMIT_NONE, OMIT_ZERO
from dealerassist.common.messages import Message, Sentences
from dealerassist.rules.poker.answer import Payment
from dealerassist.service.house_way_charts import Loaded
from dealerassist.table.prompt import PromptText
from dealerassist.table.wagers import Part

# Classes whose own names would be taken, or unclear, in the OpenAPI document.
_RENAMED = {Payment: "SeatPayment", Part: "Money", Loaded: "Chart", PromptText: "Prompt"}


@cache
def schema_of(record: Any) -> type[Schema]:
    """The OpenAPI document names it after the class, less any `Answer` at the end."""
    hints = get_type_hints(record, include_extras=True)
    name = _RENAMED.get(record) or record.__name__.removesuffix("Answer")
    return Schema.from_dict({key: _field(hint) for key, hint in hints.items()}, name=name)


def _field(hint: Any, required: bool = True, **options: Any) -> fields.Field[Any]:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is NotRequired:
        return _field(arguments[0], required=False, **options)
    if origin in (Union, UnionType) and arguments[1:] == (NoneType,):
        return _field(arguments[0], required, allow_none=True, **options)
    if origin is Annotated:
        required = required and OMIT_ZERO not in arguments and OMIT_EMPTY not in arguments
        for extra in arguments[1:]:
            if isinstance(extra, FieldInfo) and extra.alias:
                options["data_key"] = extra.alias
            if isinstance(extra, str):
                options["metadata"] = {"description": extra}
        if OMIT_NONE in arguments:
            return _field(get_args(arguments[0])[0], required=False, **options)
        for extra in arguments[1:]:
            if isinstance(extra, type) and issubclass(extra, Schema):
                return fields.Nested(extra, required=required, **options)
        return _field(arguments[0], required, **options)
    return _plain_field(hint, required=required, **options)


def _plain_field(hint: Any, **options: Any) -> fields.Field[Any]:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint in (Message, Sentences):
        return fields.String(**options)
    if is_dataclass(hint) or is_typeddict(hint):
        return fields.Nested(schema_of(hint), **options)
    if origin in (list, tuple):
        return fields.List(_field(arguments[0]), **options)
    if origin in (dict, Mapping):
        return fields.Dict(**options)
    if origin is Literal:
        return fields.String(validate=validate.OneOf(arguments), **options)
    if hint is bool:
        return fields.Boolean(**options)
    if hint is int:
        return fields.Integer(strict=True, **options)
    if hint in (str, date, datetime):
        return fields.String(**options)
    raise TypeError(f"No JSON form is known for {hint}.")
