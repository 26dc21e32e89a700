"""Format 1 of the log, turned into format 2.

It held finished English sentences, typed text, and the tables' own state. Each function here changes its argument in
place. Typed text stays in its field, as a string, since there is no note to move it to.
"""

import re
from collections.abc import Callable

from dealerassist.audit.hash_checks import Json
from dealerassist.common.money import read_dollars
from dealerassist.room.events import split_arguments
from dealerassist.table.event import typed_fields

_WHY_A_LOGIN_ENDED = {
    "signed out": "signed-out",
    "revoked": "revoked",
    "it expired": "expired",
    "the next sign-in on its tablet": "next-sign-in",
    "its dealer or its table has moved on": "moved-on",
    "its tablet was revoked": "tablet-revoked",
    "the staff record changed": "staff-changed",
    "the secrets were reset": "secrets-reset",
    "the room was restored": "restored",
}
_PARTIES = {
    "the table (collection)": "table",
    "the house's bank": "house-bank",
    "the commission": "commission",
    "the drop box": "drop-box",
    "the other chips in the pot": "other-chips",
    "the next pot": "next-pot",
}
_RETURNS = {
    "that nobody matched goes back.": "unmatched",
    "bet after the draw goes back: a seven was checked.": "seven-checked",
}
_FOLDS = {"folds": "folded", "retires": "retired", "is struck out": "struck-out"}


def to_format_2(entry_type: str, data: Json) -> Json:
    if entry_type in _CONVERTERS:
        _CONVERTERS[entry_type](data)
    return data


def day_holds_typed_text(data: Json) -> bool:
    """Of a `day.opened` as it was written: a table's state had its complaint, its call, and its last taps."""
    for table in data["tables"]:
        events = [*table["news"], *(event for step in table["steps"] for event in step["events"])]
        if table["hold"] or (table["call"] and table["call"]["note"]) or any(each.get("note") for _, each in events):
            return True
    return False


# Sentences


def _message(sentence: str) -> Json:
    return {"code": "as-written", "text": sentence}


def _sentence_in(name: str) -> Callable[[Json], None]:
    return lambda data: data.update({name: _message(data[name]) if data[name] else None})


def _seat_read(data: Json) -> None:
    data["calls"] = [*map(_settlement, data["calls"])]


def _settlement(row: Json) -> Json:
    stated = {name: value for name, value in row.items() if value is not None and (name, value) != ("commission", 0)}
    return stated | {"reason": [_message(row["reason"])]}


def _about_an_award(sentence: str) -> Json:
    """The screen shows chips that go back apart from chips that are won, so those two sentences get their codes."""
    amount, _, rest = sentence.partition(" ")
    return {"code": _RETURNS[rest], "returned": read_dollars(amount)} if rest in _RETURNS else _message(sentence)


def _ruling(ruling: Json) -> None:
    if "settlements" in ruling:
        ruling.update(kind="banked", settlements=[*map(_settlement, ruling["settlements"])])
        return
    ruling["kind"] = "poker"
    for award in ruling["awards"]:
        award["reason"] = [*map(_about_an_award, re.split(r"(?<=\.) ", award["reason"]))]
    for pot in ruling.get("pots", ()):
        for winner in pot["winners"]:
            winner["reason"] = _message(winner["reason"].replace(f" ({winner.get('cards')})", ""))
    for payment in ruling.get("payments", ()):
        if "reason" in payment:
            payment["reason"] = _message(payment["reason"])


def _house(request: Json, ruling: Json) -> None:
    if ruling["kind"] == "banked" and request["banker"].get("banks", "house") == "house":
        ruling["house"] = {"net": -sum(row["net"] for row in ruling["settlements"])}


# Who pays and is paid


def _payer(seat: int | None, spot: int) -> Json:
    return {"kind": "wager", "seat": seat, "spot": spot} if seat else {"kind": "bank", "bank": spot}


def _party(who: str) -> Json:
    if who in _PARTIES:
        return {"kind": _PARTIES[who]}
    match = re.fullmatch(r"(?:bank (\d+)|seat (\d+)(?:, backline (\d+))?)( \(collection\))?", who)
    if not match:
        raise ValueError(f"no party is called {who}")
    bank, seat, backline, is_fee = match.groups()
    party = _payer(None, int(bank)) if bank else _payer(int(seat), 1 + int(backline or 0))
    return party | {"kind": f"{party['kind']}-fee"} if is_fee else party


def _fee_waived(data: Json) -> None:
    seat, spot = data.pop("seat"), data.pop("spot")
    data["payer"] = {"kind": "table"} if seat == 0 else _payer(seat, spot)


def _forgone(figures: Json) -> None:
    # Only a banked game has banks, so with none, a payer with no seat is a hand of poker.
    figures["forgone"] = [
        {
            "payer": _payer(each["seat"], each["spot"]) if each["seat"] or figures["banks"] else {"kind": "table"},
            "reason": None if each["reason"] == "a free collection" else each["reason"],
            "fee": each["fee"],
        }
        for each in figures["forgone"]
    ]


# Closed rounds


def _round_closed(data: Json) -> None:
    if "request" in data:
        is_poker = "banker" not in data["request"]
    else:  # a misdeal in poker gives every player a wager of 0, which no banked game allows
        is_poker = any(part["amount"] == 0 for wager in data["wagers"] for part in wager["parts"])
    data["kind"] = "poker" if is_poker else "banked"
    _forgone(data)
    if "ruling" in data:
        _ruling(data["ruling"])
        _house(data["request"], data["ruling"])


def _round_collected(data: Json) -> None:
    _round_closed(data)
    data.update(action=None, bankers_fee=0)


def _round_corrected(data: Json) -> None:
    figures = data["figures"]
    if figures["request"] is None:
        figures["kind"] = "void"
    else:
        figures["kind"] = "banked" if "banker" in figures["request"] else "poker"
    figures["paid"] = [{"payer": _payer(seat, spot), "fee": fee} for seat, spot, fee in figures["paid"]]
    _forgone(figures)
    if figures["ruling"]:
        _ruling(figures["ruling"])
        _house(figures["request"], figures["ruling"])
    for difference in data["differences"]:
        difference["party"] = _party(difference.pop("who"))


def _carry_restated(data: Json) -> None:
    corrected = re.fullmatch(r"Round (\d+) is put right", data.pop("why"))
    data["corrected_round"] = int(corrected[1]) if corrected else None


# Tables


def _add_to_rules(*versions: Json | None) -> None:
    for rules in filter(None, versions):
        rules["kind"] = "poker" if "files" in rules else "banked"
        if rules["kind"] == "banked":
            rules["approval"] = None


def _tray_counted(data: Json) -> None:
    data.update(dealer=None, before=None)


def _add_to_settings(data: Json) -> None:
    for name in data.keys() & {"before", "settings"}:
        data[name].update(date_order="month-first", count_threshold=0)


def _day_opened(data: Json) -> None:
    _add_to_settings(data)
    data.update(tables=[*map(_snapshot, data["tables"])], revision=None, after=None, entry_counts={})


def _snapshot(state: Json) -> Json:
    _add_to_rules(state["rules"], state["next_rules"])
    kind = state["rules"]["kind"]
    position = _banked_position if kind == "banked" else _poker_position
    undoable = [
        {"version": step["version"], "type": name, "data": to_format_2(name, data) | dict.fromkeys(typed_fields(name))}
        for step in state["steps"]
        for name, data in step["events"]
    ]
    return {name: state[name] for name in ("id", "version", "deck", "rules", "next_rules")} | {
        "kind": kind,
        "round": state["number"],
        "dealer": state["dealer"] and state["dealer"]["staff"],
        "box": state["box"] and state["box"]["label"],
        "moved": [],
        "to_move": {},
        "undoable": undoable,
        "position": position(state["play"]),
        "before_undoable": position(state["base"]),
    }


def _banked_position(play: Json) -> Json:
    round, past = play["round"], play["past"]
    unchanged = ("opened", "banks", "wagers", "bets_closed", "dice", "hands", "results", "not_following", "forfeited")
    # A bank was spot 0, and a wager with no name had its seat, negated, in place of a patron.
    free = [
        {"spot": spot or None, "patron": who if who > 0 else None, "seat": -who if who < 0 else None}
        for spot, who in past["free"]
    ]
    return {name: round[name] for name in unchanged} | {
        "seats": play["seats"],
        "banker_seat": round["banker"] and round["banker"]["seat"],
        "floor_rulings": round["ruled"],
        "waived": [_payer(seat, spot) for seat, spot, _ in round["waived"]],
        "last_banker": past["run"] and {name: past["run"][name] for name in ("seat", "patron", "hands")},
        "last_banks": past["banks"],
        "last_wagers": past["wagers"],
        "owed_free_collection": free,
    }


def _poker_position(play: Json) -> Json:
    hand = play["hand"]
    if hand["ruling"]:
        _ruling(hand["ruling"])
    dropped = ("blinds", "street", "up", "nothing_follows", "excused")
    return {name: value for name, value in hand.items() if name not in dropped} | {
        "seats": play["seats"],
        "carried": play["carried"],
        "button": hand["button"] or None,
        "up_cards": [[each["seat"], each["card"]] for each in hand["up"]],
    }


# Away from the tables


def _login_failed(data: Json) -> None:
    named = re.fullmatch(r"(tablet|staff) (\d+)", data["source"])
    data["source"] = {
        "address": None if named else data["source"],
        "tablet": int(named[2]) if named and named[1] == "tablet" else None,
        "guesser": int(named[2]) if named and named[1] == "staff" else None,
    }


def _patron_barred(data: Json) -> None:
    guest = re.fullmatch(r"They were barred as Guest (\d+)\.", data["reason"])
    data.update({"reason": "", "as_guest": int(guest[1])} if guest else {"as_guest": None})
    data.update(kind="room", until=None, ends=None)


def _command_refused(data: Json) -> None:
    data["arguments"], data["text_arguments"] = split_arguments(data["arguments"])


def _origin_started(data: Json) -> None:
    data.update(why="new-key" if data["why"] == "given a new key" else data["why"], earlier=data["earlier"] or None)


def _export_made(data: Json) -> None:
    data.update({name: data["scope"].pop(name, "") for name in ("requester", "case")}, entry_counts={}, rests_on=[])
    if data["what"] == "the whole room":
        data["what"] = "room"


_CONVERTERS: dict[str, Callable[[Json], object]] = {
    "alarm.raised": lambda data: data.update(kind="checkpoint", why=[_message(data["why"])], subject=""),
    "box.counted": lambda data: data.update(computed=None, threshold=0),
    **dict.fromkeys(("box.swapped", "chips.moved", "table.closed", "table.opened"), _tray_counted),
    "carry.restated": _carry_restated,
    "command.refused": _command_refused,
    "day.opened": _day_opened,
    "deal.repeated": lambda data: data.pop("why"),
    "difference.resolved": lambda data: data.update(party=_party(data.pop("who"))),
    "export.made": _export_made,
    "room.changed": _add_to_settings,
    "room.opened": _add_to_settings,
    "fee.waived": _fee_waived,
    "hand.entered": _sentence_in("makes"),
    "hand.shown": _sentence_in("makes"),
    "house_way.shown": _sentence_in("advice"),
    "login.ended": lambda data: data.update(why=_WHY_A_LOGIN_ENDED[data["why"]]),
    "login.failed": _login_failed,
    "login.started": lambda data: data.update(issuer=None),
    "origin.started": _origin_started,
    "patron.barred": _patron_barred,
    "pots.awarded": lambda data: _ruling(data["ruling"]),
    "report.signed_off": lambda data: data.update(own_counts=0),
    "round.collected": _round_collected,
    "round.corrected": _round_corrected,
    "round.settled": _round_closed,
    "round.voided": _round_closed,
    "seat.folded": lambda data: data.update(how=_FOLDS[data["how"]]),
    "seat.read": _seat_read,
    "table.added": lambda data: _add_to_rules(data["rules"]),
    "table.rules_changed": lambda data: _add_to_rules(data["before"], data["rules"]),
    "tap.undone": _sentence_in("what"),
}
