"""What is typed from a banked table's sheet, made into the JSON of `POST /sheets/{sheet}/round`."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from dealerassist.common.money import read_dollars
from dealerassist.common.refusal import Refusal, about_field, quoted
from dealerassist.rules.banked.request import FLOOR_CALLS
from dealerassist.web.actions.base import Form
from dealerassist.web.actions.correction_changes import named, typed_hands
from dealerassist.web.actions.typed_bets import bets_form, side_and_money
from dealerassist.web.actions.typed_money import signed_amount, typed_owner, typed_parts
from dealerassist.web.forms import number, signature

Json = dict[str, Any]
_NUMBERS = {
    "banker_seat": "The banker's seat",
    "dice": "Dice",
    "hands_running": "Hands running",
    "rules_version": "Rules",
}
_PLACE = re.compile(r"bank\s*(?P<bank>[1-4])|(?:seat\s*)?(?P<seat>[1-9][0-9]?)(?:\s*back(?:line)?\s*(?P<back>[1-3]))?")


def paper_form(form: Form) -> Json:
    def filled(prefix: str, read: Callable[[str], Any]) -> list[tuple[list[int], Any]]:
        found = []
        for at, typed in named(form, prefix):
            if typed:
                with about_field("-".join([prefix, *map(str, at)])):
                    found.append((at, read(typed)))
        return found

    stakes = sorted(filled("stake", typed_parts), key=lambda each: each[0])
    for place_in_line, (at, _) in enumerate(stakes, 1):
        if at[0] != place_in_line:
            why = f"Bank {at[0]} is filled in, and bank {place_in_line} is not."
            raise Refusal("bad-request", why, field=f"stake-{place_in_line}")
    return {
        **_single_boxes(form),
        "players": [{"seat": at[0], **owner} for at, owner in filled("player", _player)],
        "declined": [at[0] for at, _ in filled("declined", str)],
        "hands": typed_hands(form),
        "wagers": [{"seat": at[0], "spot": at[-1], **wager} for at, wager in filled("wager", _wager)],
        "banks": [{"parts": parts} for _, parts in stakes],
        "paid": [{"seat": at[0], "net": net} for at, net in filled("paid", signed_amount)],
        "keep_discrepancies": "keep_discrepancies" in form,
        "new_deck": "new_deck" in form,
        "ask_who": True,
        **bets_form(form),
        **_floor_lines(form),
        **signature(form),
    }


def _single_boxes(form: Form) -> Json:
    readers: dict[str, Callable[[str], Any]] = {
        **dict.fromkeys(("played_at", "dealer", "deck", "box"), str),
        **{name: partial(number, what=what) for name, what in _NUMBERS.items()},
        "collection": read_dollars,
    }
    found = {}
    for name, read in readers.items():
        if typed := form.get(name, "").strip():
            with about_field(name):
                found[name] = read(typed)
    return found


def _wager(typed: str) -> Json:
    side, money = side_and_money(typed)
    return {"parts": typed_parts(money), **side}


def _player(typed: str) -> Json:
    owner = typed_owner(typed)
    if "seat" in owner:
        raise Refusal("bad-request", "A seat's player is a card, a guest, or new.")
    return owner


def _floor_lines(form: Form) -> Json:
    """Each line says what the floor did, and to which seats, backlines or banks."""
    lists: dict[str, list[Json]] = defaultdict(list)
    for (line, *_), what in named(form, "floor"):
        where = form.get(f"where-{line}", "").strip()
        if where and not what:
            raise Refusal("bad-request", f"Choose what the floor did about {quoted(where)}.", field=f"floor-{line}")
        if what:
            with about_field(f"where-{line}"):
                for typed in where.split(","):
                    name, item = _floor_item(what, *_place(typed))
                    lists[name].append(item)
    return lists


def _place(typed: str) -> tuple[int | None, int]:
    """A seat and a spot; or no seat, and a bank's place in line."""
    match = _PLACE.fullmatch(typed.strip().lower())
    if not match:
        raise Refusal("bad-request", f"{quoted(typed.strip())} is not a place, such as 3, or 3 back 1, or bank 1.")
    if match["bank"]:
        return None, int(match["bank"])
    return int(match["seat"]), 1 + int(match["back"] or 0)


def _floor_item(what: str, seat: int | None, spot: int) -> tuple[str, Json]:
    """`what` is a choice in `templates/floor/sheet_boxes.html`. Returns the list that it belongs in, and its item."""
    kind, _, detail = what.partition(" ")
    place = {"seat": seat, "spot": spot}
    if kind == "waiver":
        return "waivers", place | {"reason": detail}
    if kind == "free":
        return "free_collections", place
    if seat is None:
        raise Refusal("bad-request", "That is done to a seat, and not to a bank.")
    if kind == "forfeit":
        return "forfeits", place | {"forfeited": True}
    if kind == "out" and spot > 1:
        return "follows", place | {"follows": False}
    if kind in FLOOR_CALLS and spot == 1:
        return "rulings", {"seat": seat, "call": kind, "outcome": detail or None}
    raise Refusal("bad-request", "A ruling is on a whole seat, such as 3. Only a backline stays out, such as 3 back 1.")
