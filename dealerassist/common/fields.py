"""Reading JSON from outside: strict fields, and one sentence for what is wrong."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

import orjson
from marshmallow import Schema, ValidationError, fields, validate

from dealerassist.common.money import MAX_CENTS, dollars
from dealerassist.common.refusal import Refusal, quoted

MAX_BYTES = 256 * 1024


def whole(
    least: int, most: int, doc: str = "", out_of_range: str = "{input} is not from {min} to {max}.", **kwargs: Any
) -> fields.Integer:
    return fields.Integer(
        strict=True,
        validate=validate.Range(least, most, error=out_of_range),
        error_messages={"invalid": "Not a whole number."},
        metadata={"description": doc} if doc else {},
        **kwargs,
    )


def cents(least: int = 0, doc: str = "", **kwargs: Any) -> fields.Integer:
    field = whole(least, MAX_CENTS, doc, f"Must be from {dollars(least)} to {dollars(MAX_CENTS)}.", **kwargs)
    field.metadata = {**field.metadata, "format": "cents"}
    return field


def one_of(values: Iterable[str], doc: str = "", **kwargs: Any) -> fields.String:
    return fields.String(validate=validate.OneOf(list(values)), metadata={"description": doc} if doc else {}, **kwargs)


def yes_or_no(doc: str = "", **kwargs: Any) -> fields.Boolean:
    class Strict(fields.Boolean):
        def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> bool:
            if not isinstance(value, bool):
                raise ValidationError("Must be true or false.")
            return value

    return Strict(metadata={"description": doc} if doc else {}, **kwargs)


def text(most: int, doc: str = "", least: int = 1, **kwargs: Any) -> fields.String:
    # PostgreSQL refuses a NUL that SQLite takes, and no control character belongs in a name or a note.
    plain = validate.Regexp(r"^[^\x00-\x08\x0a-\x1f\x7f]*$(?!\n)", error="Control characters are not allowed.")
    return fields.String(
        validate=[validate.Length(least, most), plain], metadata={"description": doc} if doc else {}, **kwargs
    )


class Moment(fields.DateTime):
    """ISO 8601. With no offset it is the room's own time."""

    def _deserialize(self, *args: Any, **kwargs: Any) -> datetime:
        moment = super()._deserialize(*args, **kwargs)
        if not 2000 <= moment.year < 3000:
            raise ValidationError("Not a time in this millennium.")
        return moment


class Several(fields.List[Any]):
    """A list whose length is checked before its items are."""

    def __init__(self, inner: fields.Field[Any], least: int, most: int, **kwargs: Any) -> None:
        self._length = validate.Length(least, most, error="Must have from {min} to {max} items.")
        super().__init__(inner, validate=self._length, **kwargs)

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        if isinstance(value, list):
            self._length(value)
        return super()._deserialize(value, *args, **kwargs)


def read_json(body: bytes | str) -> Any:
    if len(body) > MAX_BYTES:
        raise Refusal("too-large", f"A request may be at most {MAX_BYTES // 1024} KiB.")
    try:
        return orjson.loads(body)
    except orjson.JSONDecodeError as error:
        raise Refusal("bad-request", f"This is not JSON in UTF-8: {error.msg}, at character {error.pos}.") from None


def load(schema: Schema, data: Any) -> Any:
    if not isinstance(data, dict):
        raise Refusal("bad-request", "A request must be a JSON object.")
    try:
        return schema.load(data)
    except ValidationError as error:
        raise Refusal("bad-request", first_fault(error.messages, data), field=_field_at_fault(error.messages)) from None


def _field_at_fault(messages: Any) -> str | None:
    """The innermost name on the way to the first of marshmallow's messages."""
    name = None
    while isinstance(messages, dict):
        key, messages = next(iter(messages.items()))
        if isinstance(key, str) and key != "_schema":
            name = key
    return name


def first_fault(messages: Any, data: Any) -> str:
    """The first of marshmallow's messages, after the path to it. A seat goes by its number, not its place."""
    path: list[str] = []
    while isinstance(messages, dict):
        key, messages = next(iter(messages.items()))
        if isinstance(key, int):
            data = data[key] if isinstance(data, list) else None
            seat = data.get("seat") if isinstance(data, dict) else None
            path[-1] = f"seat {seat}" if type(seat) is int else f"{path[-1]}[{key}]"
        elif key != "_schema":
            data = data.get(key) if isinstance(data, dict) else None
            path.append(key if key.isidentifier() and len(key) < 40 else quoted(key))
    return f"{', '.join(path)}: {messages[0]}" if path else str(messages[0])
