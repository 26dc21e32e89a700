from dataclasses import dataclass
from typing import Annotated, Literal, NotRequired, TypedDict

import pytest

from dealerassist.web.api.answer_schema import schema_of


@dataclass
class Chip:
    colour: Literal["red", "green"]


class TrayAnswer(TypedDict):
    chips: list[Chip]
    counted_by: Annotated[int | None, "A staff member."]
    note: NotRequired[str]


def test_an_answers_type_says_what_may_be_null_or_left_out():
    schema = schema_of(TrayAnswer)()
    assert schema.validate({"chips": [{"colour": "red"}], "counted_by": None}) == {}
    assert set(schema.validate({"chips": [{"colour": "blue"}], "note": None})) == {"chips", "counted_by", "note"}
    assert schema.fields["counted_by"].metadata == {"description": "A staff member."}
    assert type(schema).__name__ == "Tray"


def test_a_type_with_no_json_form_is_refused():
    class OddAnswer(TypedDict):
        either: int | str

    with pytest.raises(TypeError, match="No JSON form"):
        schema_of(OddAnswer)
