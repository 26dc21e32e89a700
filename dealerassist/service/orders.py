"""The JSON form of each command, which the tablet and the REST API share."""

from dataclasses import asdict, dataclass
from typing import Any

from marshmallow import Schema, ValidationError, fields, post_load, validate

from dealerassist.rules.reading import Several, cents, load, text, whole, yes_or_no
from dealerassist.rules.refusal import Refusal, quoted
from dealerassist.table import commands as c
from dealerassist.table.betting import MOST_PARTNERS
from dealerassist.table.events import MISDEALS
from dealerassist.table.state import Part

# Stands for a placeholder that the command is to make. Real patrons' ids are lower.
NEW_PATRON = 2**31


class _Patron(fields.Field[int]):
    _id = whole(1, NEW_PATRON - 1)

    def __init__(self, doc: str, **kwargs: Any) -> None:
        either = [{"type": "integer", "minimum": 1}, {"type": "string", "enum": ["new"]}]
        super().__init__(
            metadata={"description": f'{doc} An id, or "new" for a placeholder.', "oneOf": either}, **kwargs
        )

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> int:
        return NEW_PATRON if value == "new" else self._id.deserialize(value)


class SignatureSchema(Schema):
    badge = text(40, required=True)
    pin = text(40, required=True)


class PartSchema(Schema):
    patron = _Patron("Whose money it is.", required=True)
    amount = cents(1, required=True)


class OrderSchema(Schema):
    version = whole(0, 2**53, "The table's version as the sender last saw it.", required=True)
    supervisor = fields.Nested(SignatureSchema, metadata={"description": "For a change that takes a supervisor."})


class _MoneySchema(OrderSchema):
    amount = cents(0, "One person's cents; 0 takes the money off.")
    patron = _Patron("Whose `amount` it is, if not the seated player's or the banker's.")
    pool = Several(fields.Nested(PartSchema), 1, MOST_PARTNERS, metadata={"description": "In place of `amount`."})

    @post_load
    def as_parts(self, data: dict[str, Any], **_: Any) -> dict[str, Any]:
        amount, patron, pool = data.pop("amount", None), data.pop("patron", None), data.pop("pool", None)
        if (amount is None) == (pool is None) or (pool and patron):
            raise ValidationError("Give either an amount, or a pool with each partner's.")
        return {
            **data,
            "parts": tuple(Part(**part) for part in pool or ()) or ((Part(patron, amount),) if amount else ()),
        }


def _seat(doc: str = "") -> fields.Integer:
    return whole(1, 99, doc, required=True)


def _hand(doc: str) -> fields.String:
    return text(200, doc, required=True)


_FIELDS: dict[type[c.Command], dict[str, fields.Field[Any]]] = {
    c.Take: {"version": whole(0, 2**53, "May be left out by a dealer who has not seen the table yet.")},
    c.Release: {},
    c.Sit: {"seat": _seat(), "patron": _Patron("Who sits.", required=True)},
    c.Leave: {"seat": _seat()},
    c.Move: {"seat": _seat(), "to": _seat()},
    c.Backline: {"seat": _seat(), "allowed": yes_or_no(required=True)},
    c.Accept: {"seat": _seat(), "patron": _Patron("A backliner, in place of the seated player.")},
    c.AllDecline: {},
    c.NewGame: {},
    c.Withdraw: {},
    c.Stake: {"bank": whole(1, 99, "1 is the banker's own; the others bank behind it.", load_default=1)},
    c.Bet: {"seat": _seat(), "spot": whole(1, 99, "1 is the seated player's; then the backline.", load_default=1)},
    c.Repeat: {},
    c.CloseBets: {},
    c.Dice: {"total": whole(3, 18, required=True)},
    c.EnterHand: {"seat": _seat(), "hand": _hand("The pieces, as the player set or drew them.")},
    c.HouseWay: {"seat": _seat(), "hand": _hand("The pieces as dealt.")},
    c.Follow: {"seat": _seat(), "spot": whole(2, 99, required=True), "follows": yes_or_no(required=True)},
    c.Read: {
        "seat": _seat(),
        "hand": _hand(
            "The dealer's reading, such as win or `win | +lose`; or the pieces, once the banker's are entered."
        ),
    },
    c.Close: {},
    c.Misdeal: {"reason": fields.String(required=True, validate=validate.OneOf(MISDEALS)), "note": text(200, least=0)},
    c.Undo: {},
}

COMMANDS = {kind.name: kind for kind in _FIELDS}
SCHEMAS: dict[str, Schema] = {
    kind.name: (_MoneySchema if kind in (c.Stake, c.Bet) else OrderSchema).from_dict(
        own, name=f"{kind.__name__}Command"
    )()
    for kind, own in _FIELDS.items()
}


@dataclass(frozen=True, slots=True)
class Order:
    command: c.Command
    version: int | None
    signature: dict[str, str] | None
    arguments: dict[str, Any]  # as they were sent, less the signature


def read_order(name: str, body: Any) -> Order:
    if name not in SCHEMAS:
        raise Refusal("not-found", f"There is no command {quoted(name)}.")
    given = load(SCHEMAS[name], body)
    version, signature = given.pop("version", None), given.pop("supervisor", None)
    return Order(COMMANDS[name](**given), version, signature, {k: v for k, v in body.items() if k != "supervisor"})


def write_command(command: c.Command) -> dict[str, Any]:
    """A command's own fields, in the form that `read_order` takes."""

    def tidy(given: dict[str, Any]) -> dict[str, Any]:
        new = {"patron": "new"} if given.get("patron") == NEW_PATRON else {}
        return {name: value for name, value in given.items() if value is not None} | new

    body = tidy(asdict(command))
    if "parts" in body:
        parts = [*map(tidy, body.pop("parts"))]
        body |= {"pool": parts} if len(parts) > 1 else parts[0] if parts else {"amount": 0}
    return body
