"""A form made from a schema, and what was typed in it made into that schema's JSON."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from marshmallow import Schema, fields, validate
from werkzeug.datastructures import MultiDict

from dealerassist.common.money import read_dollars
from dealerassist.common.refusal import Refusal, about_field, quoted

_NOT_TYPED = ("version", "round", "supervisor")
_SECRETS = ("pin", "password", "new_pin", "new_password")


@dataclass(frozen=True, slots=True)
class Input:
    name: str
    label: str
    kind: str  # dollars, number, tick, secret or text
    required: bool
    choices: tuple[str, ...]


def inputs(schema: Schema) -> Iterator[Input]:
    for name, field in schema.fields.items():
        if name not in _NOT_TYPED:
            choices = next((tuple(v.choices) for v in field.validators if isinstance(v, validate.OneOf)), ())
            yield Input(name, field.metadata.get("description", name), _kind(name, field), field.required, choices)


def _kind(name: str, field: fields.Field[Any]) -> str:
    if isinstance(field, fields.Integer):
        return "dollars" if field.metadata.get("format") == "cents" else "number"
    return "tick" if isinstance(field, fields.Boolean) else "secret" if name in _SECRETS else "text"


def number(typed: str, what: str) -> int:
    if not typed.strip().isdecimal() or len(typed) > 18:
        raise Refusal("bad-request", f"{what}: {quoted(typed)} is not a whole number.")
    return int(typed)


def signature(form: MultiDict[str, str]) -> dict[str, Any]:
    given = {"badge": form.get("second_badge", "").strip(), "pin": form.get("second_pin", "")}
    return {"supervisor": given} if any(given.values()) else {}


def as_json(schema: Schema, form: MultiDict[str, str]) -> dict[str, Any]:
    body: dict[str, Any] = signature(form) | ({"round": number(form["round"], "round")} if "round" in form else {})
    for each in inputs(schema):
        typed = form.get(each.name, "")
        if each.kind != "secret":  # signing in takes a password as it is typed, spaces and all
            typed = typed.strip()
        again = f"{each.name}_again"
        if form.get(again, typed) != typed:
            raise Refusal("bad-request", f"{each.label}: the two do not match. Type it again.", field=again)
        if each.kind == "tick":
            body[each.name] = bool(typed)
        elif typed:
            with about_field(each.name):
                body[each.name] = _value(each, typed)
        elif each.name in form and schema.fields[each.name].allow_none:
            body[each.name] = None
    return body


def _value(box: Input, typed: str) -> int | str:
    if box.kind == "dollars":
        return read_dollars(typed)
    return number(typed, box.label) if box.kind == "number" else typed
