"""A round in an address: its number, or `sheet-6` for one that was dealt on paper."""

from typing import Any

from marshmallow import ValidationError, fields
from werkzeug.routing import BaseConverter

from dealerassist.common.refusal import Refusal
from dealerassist.table.closing import round_number, round_slug


class RoundConverter(BaseConverter):
    regex = r"[1-9][0-9]{0,8}|sheet-[1-9][0-9]{0,7}"

    def to_python(self, value: str) -> int:
        return round_number(value)

    def to_url(self, value: Any) -> str:
        return round_slug(round_number(str(value)))


class RoundName(fields.String):
    """For a query. It is read as the log's number for that round."""

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            return round_number(super()._deserialize(value, *args, **kwargs))
        except Refusal as refusal:
            raise ValidationError(refusal.detail) from None
