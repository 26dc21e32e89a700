"""Sides, bonus bets, lines, the coup and the house's part, as they are written on a sheet and typed in a form."""

import re
from typing import Any

from dealerassist.common.money import read_dollars
from dealerassist.common.refusal import Refusal, about_field, quoted
from dealerassist.rules.banked.games import GAMES
from dealerassist.web.actions.base import Form

Json = dict[str, Any]
SPOTS = range(1, 5)
_SIDES = {side for game in GAMES.values() for side in game.sides}
_BET = re.compile(r"(?P<amount>\S+?)(?:\s*back(?:line)?\s*(?P<back>[1-3]))?")


def side_and_money(typed: str) -> tuple[Json, str]:
    """A wager's box may start with its side, or that side's first letters: `B 25`."""
    match = re.fullmatch(r"([a-z]+)\s*(.+)", typed, re.IGNORECASE)
    if match and any(side.startswith(match[1].lower()) for side in _SIDES) and not match[2][0].isalpha():
        return {"side": match[1]}, match[2]
    return {}, typed


def bets_form(form: Form) -> Json:
    """The fields that a correction and a sheet share. A box or a list that is left empty says nothing of its line."""
    bets = []
    for seat, bet, typed in _of_each_bet(form, "bet"):
        with about_field(f"bet-{seat}-{bet}"):
            amounts = _amounts_by_spot(typed)
        bets += [{"seat": seat, "spot": spot, "bet": bet, "amount": amounts.get(spot, 0)} for spot in SPOTS]
    lines = [{"seat": seat or None, "bet": bet, "line": line} for seat, bet, line in _of_each_bet(form, "line") if line]
    found: Json = {"bets": bets, "lines": lines}
    if coup := form.get("coup", "").strip():
        found["coup"] = coup
    if pushes := form.get("pushes"):
        found["banker_pushes"] = pushes == "yes"
    if house := form.get("house", "").strip():
        with about_field("house"):
            found["house"] = {"co_bank": True} if house.lower().startswith("co") else {"wager": read_dollars(house)}
    return found


def _of_each_bet(form: Form, prefix: str) -> list[tuple[int, str, str]]:
    """The inputs called prefix-SEAT-BET, each with its seat and its bet."""
    found = ((re.fullmatch(rf"{prefix}-([0-9]{{1,2}})-(.+)", name), value) for name, value in form.items())
    return [(int(match[1]), match[2], value.strip()) for match, value in found if match]


def _amounts_by_spot(typed: str) -> dict[int, int]:
    """All that a seat has on one bet: `5`, or with a backline's `5 + 10 back 1`."""
    amounts: dict[int, int] = {}
    for part in typed.split("+") if typed else ():
        match = _BET.fullmatch(part.strip().lower()) if len(part) < 100 else None
        spot = 1 + int(match["back"] or 0) if match else 0
        if not match or spot in amounts:
            raise Refusal("bad-request", f"{quoted(typed)} is not one amount for each spot, such as 5 + 10 back 1.")
        amounts[spot] = read_dollars(match["amount"])
    return amounts
