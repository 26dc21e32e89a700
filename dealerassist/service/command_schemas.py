"""The JSON form of each command, which the tablet and the REST API share."""

from dataclasses import dataclass
from typing import Any

from marshmallow import Schema, ValidationError, fields, post_load

from dealerassist.common.fields import Several, cents, load, one_of, text, whole, yes_or_no
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.rules.banked.request import FLOOR_CALLS
from dealerassist.rules.banked.showdown import OUTCOMES
from dealerassist.service.edit_versions import Seen
from dealerassist.table import commands as c
from dealerassist.table import floor_commands as f
from dealerassist.table.banked.betting import MAX_PARTNERS
from dealerassist.table.closing import MISDEALS
from dealerassist.table.commands import NEW_PATRON
from dealerassist.table.poker import commands as p
from dealerassist.table.wagers import Part


class PatronField(fields.Field[int]):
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
    patron = PatronField("Whose money it is.", required=True)
    amount = cents(1, required=True)


class OrderSchema(Schema):
    version = whole(0, 2**53, "The table's version as the sender last saw it.", required=True)
    supervisor = fields.Nested(
        SignatureSchema,
        metadata={"description": "The second signature: a supervisor's, or anyone's if the sender is one."},
    )


class _FloorSchema(OrderSchema):
    version = whole(0, 2**53, "May be left out, since the floor does not follow a table tap by tap.")
    round = whole(1, 2**31 - 1, "If given, the command is refused once this round has closed.")


class MoneySchema(OrderSchema):
    amount = cents(0, "One person's cents; 0 takes the money off.")
    patron = PatronField("Whose `amount` it is, if not the seated player's or the banker's.")
    pool = Several(fields.Nested(PartSchema), 1, MAX_PARTNERS, metadata={"description": "In place of `amount`."})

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


def _box() -> fields.String:
    return text(40, "Drop box number", required=True)


def _tray() -> fields.Integer:
    return cents(0, "Tray count", required=True)


def _base(kind: type[c.Command]) -> type[OrderSchema]:
    return (
        MoneySchema if kind in (c.Stake, c.Bet) else _FloorSchema if issubclass(kind, f.FloorCommand) else OrderSchema
    )


_FIELDS: dict[type[c.Command], dict[str, fields.Field[Any]]] = {
    c.Take: {"version": whole(0, 2**53, "May be left out by a dealer who has not seen the table yet.")},
    c.Release: {},
    c.Sit: {"seat": _seat(), "patron": PatronField("Who sits.", required=True)},
    c.Leave: {"seat": _seat()},
    c.Move: {"seat": _seat(), "to": _seat()},
    c.Backline: {"seat": _seat(), "allowed": yes_or_no(required=True)},
    c.Accept: {"seat": _seat(), "patron": PatronField("A backliner, in place of the seated player.")},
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
    c.Misdeal: {"reason": one_of(MISDEALS, required=True), "note": text(200, least=0)},
    c.Undo: {},
    p.SetButton: {"seat": _seat()},
    p.SitOut: {"seat": _seat(), "away": yes_or_no(required=True)},
    p.ChooseGame: {"game": text(40, required=True)},
    p.NextStreet: {},
    p.CardUp: {
        "seat": _seat(),
        "card": text(10, required=True),
        "replaces": text(10, "One entered by mistake.", least=0),
    },
    p.Board: {"cards": text(200, least=0, required=True)},
    p.PutIn: {"seat": _seat(), "amount": cents(0, "0 clears it.", required=True)},
    p.DeadMoney: {"amount": cents(0, required=True)},
    p.PayPenalty: {"seat": _seat(), "amount": cents(1, required=True)},
    p.Fold: {"seat": _seat()},
    p.Show: {
        "seat": _seat(),
        "hand": text(200, "Its cards, with / between rows or melds; or `win` for the last one left.", 0, required=True),
    },
    p.Kill: {"seat": _seat()},
    p.Checked: {"seat": _seat(), "amount": cents(0, "What it had put in before the draw; 0 clears it.", required=True)},
    p.Redeal: {},
    p.NothingFollows: {},
    p.SetLeg: {"seat": _seat(), "has": yes_or_no(required=True)},
    p.Award: {},
    f.OpenTable: {"box": _box(), "tray": _tray(), "deck": text(40, "Deck or tile set number", least=0)},
    f.SwapBox: {"box": _box(), "tray": _tray()},
    f.CloseTable: {"tray": _tray()},
    f.MoveChips: {
        "kind": one_of(("fill", "credit"), "Fill or credit", required=True),
        "amount": cents(1, "Amount", required=True),
        "tray": _tray(),
        "slip": text(40, "Slip number", least=0),
    },
    f.ChangeDeck: {"deck": text(40, "Deck or tile set number", required=True)},
    f.CallFloor: {"approval": yes_or_no(), "note": text(200, least=0)},
    f.AnswerCall: {},
    f.HoldRound: {"complaint": text(500, "The complaint", required=True), "seat": whole(1, 99, "From seat")},
    f.DecideDispute: {"decision": text(500, "The decision", required=True)},
    f.Waive: {
        "seat": whole(1, 99, "Seat (empty for a bank)"),
        "spot": whole(1, 99, "Spot or bank (1 if empty)"),
        "reason": text(200, "Published reason", required=True),
    },
    f.Forfeit: {"seat": _seat("Seat"), "spot": whole(1, 99, "Spot (1 if empty)"), "note": text(200, "Note", least=0)},
    f.RuleHand: {
        "seat": _seat("Seat"),
        "call": one_of(FLOOR_CALLS, "Ruling", required=True),
        "outcome": one_of(OUTCOMES, "Outcome, after an illegal draw"),
        "note": text(200, "Note", least=0),
    },
    f.Resume: {
        "seat": whole(1, 99, "Left out if they have gone.", load_default=None),
        "hands": whole(1, 99, load_default=1),
    },
}

COMMANDS = {kind.name: kind for kind in _FIELDS}
SCHEMAS: dict[str, Schema] = {
    kind.name: _base(kind).from_dict(own, name=f"{kind.__name__}Command")() for kind, own in _FIELDS.items()
}


@dataclass(frozen=True, slots=True)
class CommandRequest:
    command: c.Command
    version: int | None
    round: int | None
    signature: dict[str, str] | None
    arguments: dict[str, Any]  # as they were sent, less the signature
    seen: Seen = None  # from a form of the floor's: see `floor_form_versions`


def read_command_request(name: str, body: Any) -> CommandRequest:
    if name not in SCHEMAS:
        raise Refusal("not-found", f"There is no command {quoted(name)}.")
    given = load(SCHEMAS[name], body)
    version, round, signature = (given.pop(field, None) for field in ("version", "round", "supervisor"))
    return CommandRequest(
        COMMANDS[name](**given), version, round, signature, {k: v for k, v in body.items() if k != "supervisor"}
    )
