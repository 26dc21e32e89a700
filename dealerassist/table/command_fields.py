"""The types that many commands' fields share. Each is a Python type, with the marshmallow field that reads its JSON."""

from typing import Annotated, Any

from marshmallow import fields

from dealerassist.common.fields import cents, text, whole, yes_or_no
from dealerassist.table.new_patron import MAX_PATRON_ID, NEW_PATRON

Seat = Annotated[int, whole(1, 99)]
Cents = Annotated[int, cents()]
YesOrNo = Annotated[bool, yes_or_no()]
Note = Annotated[str, text(200, least=0)]


class PatronField(fields.Field[int]):
    _id = whole(1, MAX_PATRON_ID)

    def __init__(self, doc: str, **kwargs: Any) -> None:
        either = [{"type": "integer", "minimum": 1}, {"type": "string", "enum": ["new"]}]
        super().__init__(
            metadata={"description": f'{doc} An id, or "new" for a placeholder.', "oneOf": either}, **kwargs
        )

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> int:
        return NEW_PATRON if value == "new" else self._id.deserialize(value)
