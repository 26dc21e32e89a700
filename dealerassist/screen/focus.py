"""What the dealer has opened on the screen. It lives in the address, so that a reload comes back to it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlencode

from marshmallow import EXCLUDE, Schema, fields, validate

from dealerassist.common.fields import load, text
from dealerassist.common.money import MAX_CENTS
from dealerassist.table.new_patron import MAX_PATRON_ID, NEW_PATRON, write_patron


@dataclass(frozen=True, slots=True)
class Focus:
    panel: str | None = None
    seat: int | None = None
    spot: int | None = None
    side: str | None = None  # of the coup, for a wager that has no amount yet
    bet: str | None = None  # a bonus bet
    bank: int | None = None
    part: int | None = None  # which partner in a pool, from 1
    patron: int | None = None
    card: str | None = None
    pieces: str | None = None  # those tapped so far
    rank: str | None = None  # of a card whose suit is to come
    hands: int | None = None  # how many a seat has split to, in the dealer's reading
    action: int | str | None = None  # the total, where only collections are recorded; in a link it may be `ENTRY`
    exact: int | None = None  # that was keyed in, and is not a round figure that it has reached
    wagers: str | None = None  # how many pay each fee there
    then: int | None = None  # the seat to pick after the banker's hand
    reason: str | None = None
    house: int | None = None  # the hand is to be set the house way
    keys: int | None = None  # digits in place of chips
    hello: int | None = None  # the dealer has just arrived

    def but(self, **changes: Any) -> "Focus":
        return replace(self, **changes)

    def __str__(self) -> str:
        query = {name: value for name in self.__slots__ if (value := getattr(self, name))}
        if self.patron:
            query["patron"] = write_patron(self.patron)
        return urlencode(query, safe="$")


NOTHING_OPEN = Focus()


def _number(most: int) -> fields.Integer:
    return fields.Integer(validate=validate.Range(1, most))


def _read_patron(typed: str) -> int:
    return NEW_PATRON if typed == "new" else _number(MAX_PATRON_ID).deserialize(typed)


_SCHEMA = Schema.from_dict(
    {name: text(300) for name in ("panel", "card", "pieces", "rank", "reason", "wagers", "side", "bet")}
    | {
        name: _number(99)
        for name in ("seat", "spot", "bank", "part", "hands", "then", "house", "keys", "hello", "exact")
    }
    | {"action": _number(MAX_CENTS), "patron": fields.Function(deserialize=_read_patron)}
)(unknown=EXCLUDE)


def read_focus(query: Mapping[str, str]) -> Focus:
    return Focus(**load(_SCHEMA, dict(query.items()))) if query else NOTHING_OPEN
