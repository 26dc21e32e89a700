"""Fees as a table or a schedule takes them: the fields of a request, and a form's boxes made into those."""

from collections.abc import Callable
from itertools import zip_longest
from typing import Any, get_args

from marshmallow import fields

from dealerassist.common.fields import Several, cents, one_of
from dealerassist.common.money import read_dollars
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.request_schema import BandSchema, FeesSchema
from dealerassist.rules.fees import Bands
from dealerassist.rules.poker.fees import PaidFrom
from dealerassist.web.actions.base import Form
from dealerassist.web.forms import number


def _as_bands(loaded: list[dict[str, int]]) -> Bands:
    return tuple(sorted((band["start"], band["fee"]) for band in loaded))


def fee_fields() -> dict[str, fields.Field[Any]]:
    by_players = {"description": "In poker: the fee for a hand, `from` each number of players."}
    return {
        "fees": fields.Nested(FeesSchema),
        "collection": Several(fields.Nested(BandSchema), 0, 10, metadata=by_players),
        "no_flop_collection": cents(
            0, "In poker: the smaller fee for a hand with no flop or draw. 0 is free, and null none.", allow_none=True
        ),
        "time_collection": cents(0, "In poker: from each player each half hour, in place of a `collection`."),
        "collection_from": one_of(get_args(PaidFrom), "In poker: who pays a hand's collection and its jackpot drop."),
        "jackpot_drop": cents(0, "In poker: for each hand, into a box of its own."),
    }


def as_rules_hold_them(given: dict[str, Any]) -> dict[str, Any]:
    """A loaded request, with its `collection` made into bands."""
    return given | {"collection": _as_bands(given["collection"])} if "collection" in given else given


def fees_in_form(form: Form, kind: str) -> dict[str, Any]:
    if kind != "poker":
        player = _bands(form, "player", "Each wager's fee", read_dollars, "0")
        banker = _bands(form, "banker", "Each bank's fee", read_dollars, "0")
        return {"fees": {"player": player, "banker": banker}}
    return {
        "collection": _bands(form, "hand", "Each hand's collection", _players, "2"),
        "no_flop_collection": _amount(form, "no_flop_collection", "Collection with no flop or draw"),
        "time_collection": _amount(form, "time_collection", "Time collection") or 0,
        "collection_from": form.get("collection_from", "pot"),
        "jackpot_drop": _amount(form, "jackpot_drop", "Jackpot drop") or 0,
    }


def has_fee_boxes(form: Form) -> bool:
    """A table's form sends none while a schedule is chosen."""
    return any(f"{whose}_fee" in form for whose in ("player", "banker", "hand"))


def _players(typed: str) -> int:
    return number(typed, "the number of players")


def _amount(form: Form, name: str, label: str) -> int | None:
    typed = form.get(name, "").strip()
    return _read(typed, read_dollars, name, label) if typed else None


def _read(typed: str, read: Callable[[str], int], box: str, label: str) -> int:
    try:
        return read(typed)
    except Refusal as refusal:
        raise Refusal(refusal.code, f"{label}: {refusal.detail}", field=box) from None


def _bands(form: Form, whose: str, label: str, read_start: Callable[[str], int], offered: str) -> list[dict[str, int]]:
    """`offered` is the start that an empty form shows in its first band. With nothing else typed, there is no fee."""
    rows = zip_longest(form.getlist(f"{whose}_from"), form.getlist(f"{whose}_fee"), fillvalue="")
    typed = {row: (start.strip(), fee.strip()) for row, (start, fee) in enumerate(rows) if (start + fee).strip()}
    if typed == {0: (offered, "")}:
        return []
    fees: dict[int, int] = {}  # by where each band starts
    for row, (typed_start, typed_fee) in typed.items():
        band, start_box, fee_box = f"{label}, band {row + 1}", f"{whose}_from[{row}]", f"{whose}_fee[{row}]"
        if not (typed_start and typed_fee):
            empty, box = ("Fee", fee_box) if typed_start else ("From", start_box)
            raise Refusal("bad-request", f"{band}: “{empty}” is empty. Fill both boxes, or neither.", field=box)
        start = _read(typed_start, read_start, start_box, band)
        if start in fees:
            raise Refusal("bad-request", f"{band}: an earlier band has the same “From”.", field=start_box)
        fees[start] = _read(typed_fee, read_dollars, fee_box, band)
    return [{"from": start, "fee": fee} for start, fee in fees.items()]
