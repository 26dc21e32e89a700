from dataclasses import dataclass
from typing import Annotated

import pytest

from dealerassist.common.fields import whole
from dealerassist.service.command_schemas import SCHEMAS, command_schema
from dealerassist.table.command_fields import Cents, Note, Seat
from dealerassist.table.commands import Command


@dataclass(frozen=True)
class Tip(Command, name="tip"):
    seat: Seat
    amount: Cents
    spot: Annotated[int, whole(1, 99, load_default=1)]
    for_seat: Seat = 1
    note: Note = ""


def test_one_class_is_a_commands_whole_declaration():
    schema = command_schema(Tip)
    assert schema.load({"version": 3, "seat": 2, "amount": 500}) == {"version": 3, "seat": 2, "amount": 500, "spot": 1}
    assert set(schema.validate({})) == {"version", "seat", "amount"}
    assert schema.validate({"version": 3, "seat": 100, "amount": 500}) == {"seat": ["100 is not from 1 to 99."]}


def test_a_field_with_no_json_form_is_named():
    @dataclass(frozen=True)
    class Bare(Command, name="bare"):
        seat: int

    with pytest.raises(TypeError, match=r"Bare\.seat must be Annotated"):
        command_schema(Bare)


def test_a_waiver_asks_whose_it_is_before_why():
    assert list(SCHEMAS["waive"].fields)[-3:] == ["seat", "spot", "reason"]
