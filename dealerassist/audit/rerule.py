"""Ruling a logged round again. Outcomes and money are compared, and never wording."""

from typing import Any

from dealerassist.audit.checks import Fault
from dealerassist.rules import any_game, ruling
from dealerassist.rules.money import dollars, shares
from dealerassist.rules.request import from_json
from dealerassist.table.calls import place

Json = dict[str, Any]
_COMPARED = ("seat", "spot", "hand", "outcome", "cover", "net", "commission", "shares")


def rule_again(request_json: Json, logged: Json, revision: int) -> str | None:
    """A fault if the ruling was wrong. One made under rules that we have since fixed is only reported."""
    if not 1 <= revision <= ruling.REVISION:
        raise Fault(
            f"It was ruled by revision {revision} of the rules, and this verifier knows up to {ruling.REVISION}."
        )
    difference = (_difference if "banker" in request_json else _poker_difference)(request_json, logged)
    if difference and revision == ruling.REVISION:
        raise Fault(difference)
    return difference and f"{difference} It was paid under revision {revision} of the rules."


def _difference(request_json: Json, logged: Json) -> str | None:
    request = from_json(request_json)
    reckoning, fees, chip = ruling.reckon(request), ruling.collection(request), request.limits.chip
    if reckoning.waiting_for or len(reckoning.settlements) != len(logged["settlements"]):
        return f"The rules give {len(reckoning.settlements)} settlements, and the log has {len(logged['settlements'])}."
    for r, row in zip(reckoning.settlements, logged["settlements"], strict=True):
        expected = (r.seat, r.spot, r.hand, r.outcome, r.cover, r.net, r.commission or None, r.shares and [*r.shares])
        if expected != tuple(map(row.get, _COMPARED)):
            off = row["net"] - r.net
            money = f": {'over' if off > 0 else 'short'} {dollars(abs(off))}" if off else ""
            return (
                f"For {place(r.seat, r.spot)} the rules give {_shown(expected)}, "
                f"and the log has {_shown(tuple(map(row.get, _COMPARED)))}{money}."
            )
    banks = [
        {"net": net} if isinstance(stake, int) else {"net": net, "shares": [*shares(net, stake, chip)]}
        for net, stake in zip(reckoning.bank_nets, request.banks or (0,), strict=True)
    ]
    for what, ours in (("banks", banks), ("fees", {"players": fees.players, "banks": fees.banks})):
        if ours != logged[what]:
            return f"For the {what} the rules give {ours}, and the log has {logged[what]}."
    return None


def _poker_difference(request: Json, logged: Json) -> str | None:
    ours = any_game.rule(request)
    due, paid = ({award["seat"]: award["cents"] for award in each["awards"]} for each in (ours, logged))
    for seat in due | paid:
        if off := paid.get(seat, 0) - due.get(seat, 0):
            return (
                f"For seat {seat} the rules give {dollars(due.get(seat, 0))}, and the log has "
                f"{dollars(paid.get(seat, 0))}: {'over' if off > 0 else 'short'} {dollars(abs(off))}."
            )
    ours, logged = (
        each | {"payments": [(p["from"], p["to"], p["cents"]) for p in each.get("payments", ())]}
        for each in (ours, logged)
    )
    for what in ("collection", "payments", "carried", "leg", "matches"):
        if ours.get(what) != logged.get(what):
            return f"For the {what} the rules give {ours.get(what)}, and the log has {logged.get(what)}."
    return None


def _shown(row: tuple[Any, ...]) -> str:
    return ", ".join(f"{name} {value}" for name, value in zip(_COMPARED, row, strict=True) if value is not None)
