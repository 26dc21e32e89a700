"""The JSON form of each command, made from its dataclass. The tablet and the REST API share it."""

import dataclasses
from copy import copy
from dataclasses import dataclass
from typing import Any, get_args

from marshmallow import Schema, ValidationError, fields, missing, post_load

from dealerassist.common.fields import Several, cents, load, text, whole
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.service.edit_versions import Seen
from dealerassist.table import commands, floor_commands
from dealerassist.table.banked import commands as banked_commands
from dealerassist.table.banked.betting import MAX_PARTNERS
from dealerassist.table.buy_ins import commands as buy_in_commands
from dealerassist.table.chips import commands as chips_commands
from dealerassist.table.command_fields import PatronField
from dealerassist.table.commands import Command, Take
from dealerassist.table.floor_commands import FloorCommand
from dealerassist.table.poker import commands as poker_commands
from dealerassist.table.wagers import Part, Parts


class SignatureSchema(Schema):
    badge = text(40, required=True)
    pin = text(40, required=True)


class PartSchema(Schema):
    patron = PatronField("Whose money it is.", required=True)
    amount = cents(1, required=True)


class CommandRequestSchema(Schema):
    version = whole(0, 2**53, "The table's version as the sender last saw it.", required=True)
    supervisor = fields.Nested(
        SignatureSchema,
        metadata={"description": "The second signature: a supervisor's, or anyone's if the sender is one."},
    )


class _TakeSchema(CommandRequestSchema):
    version = whole(0, 2**53, "May be left out by a dealer who has not seen the table yet.")


class _FloorSchema(CommandRequestSchema):
    version = whole(0, 2**53, "May be left out, since the floor does not follow a table tap by tap.")
    round = whole(1, 2**31 - 1, "If given, the command is refused once this round has closed.")


class MoneySchema(CommandRequestSchema):
    amount = cents(0, "One person's cents; 0 takes the money off.")
    patron = PatronField("Whose `amount` it is, if not the seated player's or the banker's.")
    pool = Several(fields.Nested(PartSchema), 1, MAX_PARTNERS, metadata={"description": "In place of `amount`."})

    @post_load
    def as_parts(self, data: dict[str, Any], **_: Any) -> dict[str, Any]:
        amount = data.pop("amount", None)
        patron = data.pop("patron", None)
        pool = data.pop("pool", None)
        if (amount is None) == (pool is None) or (pool and patron):
            raise ValidationError("Give either an amount, or a pool with each partner's.")
        return {
            **data,
            "parts": tuple(Part(**part) for part in pool or ()) or ((Part(patron, amount),) if amount else ()),
        }


def command_schema(command: type[Command]) -> Schema:
    own = {field.name: _json_field(command, field) for field in dataclasses.fields(command) if field.type != Parts}
    if command.asked_last:
        own[command.asked_last] = own.pop(command.asked_last)
    return _base_schema(command).from_dict(own, name=f"{command.__name__}Command")()


def _base_schema(command: type[Command]) -> type[CommandRequestSchema]:
    """What is sent beside the command's own fields."""
    if command is Take:
        return _TakeSchema
    if issubclass(command, FloorCommand):
        return _FloorSchema
    if any(field.type == Parts for field in dataclasses.fields(command)):
        return MoneySchema
    return CommandRequestSchema


def _json_field(command: type[Command], declared: dataclasses.Field[Any]) -> fields.Field[Any]:
    found = [each for each in get_args(declared.type) if isinstance(each, fields.Field)]
    if not found:
        raise TypeError(f"{command.__name__}.{declared.name} must be Annotated with a marshmallow field.")
    field = copy(found[0])  # since commands share types such as `Seat`
    field.required = declared.default is dataclasses.MISSING and field.load_default is missing
    return field


_BASES = (Command, FloorCommand, floor_commands.BoxOrTrayCommand)


def _declared_commands() -> dict[str, type[Command]]:
    """Every command in these modules, by its name."""
    found = {}
    for module in (commands, banked_commands, poker_commands, chips_commands, floor_commands, buy_in_commands):
        for each in vars(module).values():
            if isinstance(each, type) and issubclass(each, Command) and each not in _BASES:
                found[each.name] = each
    return found


COMMANDS = _declared_commands()
SCHEMAS = {name: command_schema(command) for name, command in COMMANDS.items()}


@dataclass(frozen=True, slots=True)
class CommandRequest:
    command: Command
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
