"""Following every round through the log, to show that each was ruled on what its entries say, and ruled rightly.

This reads the entries' JSON by itself, and shares no code with the tables' own `apply`: a second opinion, and a
quick one. It keeps only each table's open round, so its memory does not grow with the log.
"""

from dataclasses import dataclass, field
from typing import Any

import orjson

from dealerassist.audit.checks import Fault
from dealerassist.audit.entry import FORMAT
from dealerassist.audit.rerule import Json, rule_again
from dealerassist.rules.refusal import Refusal

MOST_NOTES = 1000
_EMPTY: Json = {"banker": None, "banks": [], "wagers": [], "dice": None, "hands": {}, "results": {}, "ruled": {}}
_EMPTY |= {"not_following": [], "forfeited": [], "waived": [], "bets_closed": False, "opened": False}


@dataclass(slots=True)
class _Table:
    version: int
    number: int
    rules: Json
    next_rules: Json | None = None
    start: Json = field(default_factory=lambda: _EMPTY)  # the open round, before `steps`
    steps: list[tuple[int, str, Json]] = field(default_factory=list)
    told: dict[tuple[int, int], int] = field(default_factory=dict)
    free: list[list[int]] = field(default_factory=list)  # who is owed a free collection
    spelt: tuple[Json, Json] | None = None  # the rules, and their part of a request


class _Round:
    """A round's steps, less those that were undone, added up."""

    def __init__(self, table: _Table) -> None:
        start = table.start
        self.banker, self.dice, self.bets_closed, self.opened = (
            start[k] for k in ("banker", "dice", "bets_closed", "opened")
        )
        self.banks = [bank["parts"] for bank in start["banks"]]
        self.wagers = {(w["seat"], w["spot"]): w["parts"] for w in start["wagers"]}
        self.hands, self.results, self.ruled = (
            {int(s): v for s, v in start[k].items()} for k in ("hands", "results", "ruled")
        )
        self.out, self.forfeited, self.waived = (
            {tuple(at[:2]) for at in start[k]} for k in ("not_following", "forfeited", "waived")
        )
        for _, kind, data in table.steps:
            self._add(kind, data)

    def _add(self, kind: str, d: Json) -> None:
        if kind == "seat.read":
            self.results[d["seat"]] = d["hand"]
        elif kind == "hand.entered" or (kind == "house_way.shown" and d["whole"]):
            self.hands[d["seat"]] = d["hand"]
        elif kind == "wager.set":
            self.wagers[d["seat"], d["spot"]], self.opened = d["parts"], True
        elif kind == "wagers.repeated":
            self.banks += [bank["parts"] for bank in d["banks"]]
            self.wagers |= {(w["seat"], w["spot"]): w["parts"] for w in d["wagers"]}
            self.opened = True
        elif kind == "stake.set":
            self.banks[d["bank"] - 1 : d["bank"]] = [d["parts"]] if d["parts"] else []
        elif kind == "bank.accepted":
            self.banker, self.banks, self.opened, self.waived = d["banker"], [], True, set()
            self._reseat(self.banker["seat"], None)
        elif kind == "bets.closed":
            self.bets_closed = True
        elif kind == "dice.entered":
            self.dice = d["total"]
        elif kind in ("player.left", "player.moved"):
            self._reseat(d["seat"], d.get("to"))
        elif kind == "follow.set":
            (self.out.discard if d["follows"] else self.out.add)((d["seat"], d["spot"]))
        elif kind in ("fee.waived", "wager.forfeited"):
            (self.waived if kind == "fee.waived" else self.forfeited).add((d["seat"] or 0, d["spot"]))
        elif kind == "hand.ruled":
            self.ruled[d["seat"]] = d["ruling"]

    def _reseat(self, seat: int, to: int | None) -> None:
        for spot in [spot for s, spot in self.wagers if s == seat]:
            parts = self.wagers.pop((seat, spot))
            if to:
                self.wagers[to, spot] = parts

    def request(self, table: _Table) -> Json:
        """The banker, the dice and the seats, as the round's request must have them."""
        free = table.free if table.rules["options"]["free_collection"] == "on" else ()
        seats: dict[int, Json] = {}
        for at, parts in sorted(self.wagers.items()):
            if not parts:
                continue
            number, spot = at
            if number not in seats:
                hand = self.results.get(number, "unread")
                seats[number] = {
                    "seat": number,
                    "hand": "unread" if hand == "ruled" else hand,
                    "wagers": [],
                    "spots": [],
                }
                if number in self.ruled and number in self.results:
                    seats[number]["floor"] = self.ruled[number]
            seat = seats[number]
            seat["wagers"].append(_amount(parts))
            seat["spots"].append(spot)
            if at in self.waived or (free and _payer(number, spot, parts) in free):
                seat.setdefault("free", []).append(spot)
            if at in self.out:
                seat.setdefault("not_following", []).append(spot)
            if at in self.forfeited:
                seat.setdefault("forfeited", []).append(spot)
        for seat in seats.values():
            if seat["spots"][-1] == len(seat["spots"]):
                del seat["spots"]
        house = table.rules["house_bank"]
        banker: Json = {
            "seat": 1 if house else self.banker["seat"],
            "banks": "house" if house else [*map(_amount, self.banks)],
        }
        if banker["seat"] in self.hands:
            banker["hand"] = self.hands[banker["seat"]]
        unpaid = [n for n, parts in enumerate(self.banks, 1) if (0, n) in self.waived or _payer(0, 0, parts) in free]
        dice = {} if self.dice is None else {"dice": self.dice}
        return {**dice, "banker": banker | ({"free": unpaid} if unpaid else {}), "seats": [*seats.values()]}


def _amount(parts: list[Json]) -> Any:
    return parts[0]["amount"] if len(parts) == 1 else [part["amount"] for part in parts]


def _payer(seat: int, spot: int, parts: list[Json]) -> list[int]:
    return [spot, parts[0]["patron"] or -seat]


def _of_the_rules(table: _Table) -> Json:
    if table.spelt is None or table.spelt[0] is not table.rules:
        rules = table.rules
        fees = {whose: [{"from": start, "fee": fee} for start, fee in bands] for whose, bands in rules["fees"].items()}
        table.spelt = (
            rules,
            {"game": rules["game_id"], "options": rules["options"], "limits": rules["limits"], "fees": fees},
        )
    return table.spelt[1]


def _carried(state: Json) -> _Table:
    steps = [(step["version"], kind, data) for step in state["steps"] for kind, data in step["events"]]
    told = {(seat, spot): net for seat, spot, net in state["told"]}
    rules = state["rules"], state["next_rules"]
    return _Table(
        state["version"], state["number"], *rules, state["base"]["round"], steps, told, state["play"]["past"]["free"]
    )


def _same(what: str, expected: Any, found: Any) -> None:
    if expected != found:
        if isinstance(expected, dict) and isinstance(found, dict):
            name = next(name for name in expected | found if expected.get(name) != found.get(name))
            _same(f"{what} ({name})", expected.get(name), found.get(name))
        if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
            _same(what, *next(pair for pair in zip(expected, found, strict=True) if pair[0] != pair[1]))
        raise Fault(f"For {what}, the earlier entries give {expected}, and this one has {found}.")


class Follower:
    def __init__(self) -> None:
        self._tables: dict[str, _Table] = {}
        self._started = False
        self.rounds = 0
        self.notes: list[str] = []

    def __call__(self, seq: int, line: bytes) -> None:
        entry: Json = {}
        try:
            entry = orjson.loads(line)
            if entry["v"] != FORMAT:
                raise Fault(f"It is in format {entry['v']}, which this verifier does not know.")
            if entry["version"] is not None:
                self._at_a_table(entry)
            elif entry["type"] == "day.opened":
                self._open_day(entry["data"]["tables"])
            elif entry["type"] in ("round.settled", "round.corrected"):
                self.check_alone(entry)
        except (Fault, Refusal) as fault:
            raise Fault(f"Entry {seq} (table {entry.get('table')}, round {entry.get('round')}): {fault}") from None
        except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
            raise Fault(f"Entry {seq} cannot be followed: {error!r}.") from None

    def _open_day(self, states: list[Json]) -> None:
        carried = {state["id"]: _carried(state) for state in states}
        if self._started:
            _same("the tables", sorted(self._tables), sorted(carried))
            for name, theirs in carried.items():
                _same(f"table {name}", _gist(self._tables[name]), _gist(theirs))
        self._tables, self._started = carried, True

    def _at_a_table(self, entry: Json) -> None:
        kind, data, version = entry["type"], entry["data"], entry["version"]
        if kind == "table.added" and entry["table"] not in self._tables:
            self._tables[entry["table"]] = _Table(0, 1, data["rules"])
        table = self._tables[entry["table"]]
        if version != table.version:
            if version != table.version + 1:
                raise Fault(f"It is version {version} of its table, which was at {table.version}.")
            if table.next_rules:
                _take_up_rules(table)
            table.version = version
        if entry["round"] != table.number:
            raise Fault(f"Its table was at round {table.number}.")
        if kind == "seat.read":
            if all(seat != data["seat"] for seat, _ in table.told) or data["seat"] not in _Round(table).results:
                table.told |= _nets(data["calls"])
        elif kind == "payments.changed":
            table.told |= {(change["seat"], change["spot"]): change["now"] for change in data["changes"]}
        elif kind == "tap.undone":
            table.steps = [step for step in table.steps if step[0] != data["version"]]
        elif kind == "table.rules_changed":
            table.next_rules = data["rules"]
        elif kind == "table.closed":
            table.start, table.steps, table.free = _EMPTY, [], []
        elif kind in ("round.settled", "round.voided"):
            return self._close(table, entry)
        return table.steps.append((version, kind, data))

    def _close(self, table: _Table, entry: Json) -> None:
        round, data = _Round(table), entry["data"]
        wagers = {at: parts for at, parts in round.wagers.items() if parts}
        _same("the wagers", wagers, {(w["seat"], w["spot"]): w["parts"] for w in data["wagers"]})
        if entry["type"] == "round.settled":
            request = data["request"]
            if "free" in request["banker"]:
                request["banker"]["free"].sort()
            # An emptied table forgets its free collections, so a request may have fewer than were earned, never more.
            if table.free and _of_the_rules(table) | round.request(table) != request:
                table.free = []
            _same("the request", _of_the_rules(table) | round.request(table), request)
            _same("the banks", round.banks, [bank["parts"] for bank in data["banks"]])
            rows = data["ruling"]["settlements"]
            self._check_figures(entry, data)
            _same("what the dealer was told", _nonzero(table.told), _nonzero(_nets(rows)))
            acted = {(row["seat"], row["spot"]) for row in rows if row["cover"] != "none"}
            table.free = [_payer(*at, parts) for at, parts in wagers.items() if at not in acted]
        elif data["collection"]:
            table.free += [
                *(_payer(*at, parts) for at, parts in wagers.items()),
                *(_payer(0, 0, p) for p in round.banks),
            ]
        table.number, table.start, table.steps, table.told = table.number + 1, _EMPTY, [], {}

    def check_alone(self, entry: Json) -> None:
        """A round that was entered late, a correction, or a round in a receipt: what needs no earlier entry."""
        data = entry["data"]
        signatures = (data.get("late") or data).get("signatures")
        if signatures and len(set(signatures)) != 2:
            raise Fault("It is not signed by two different people.")
        if "figures" in data and sum(each["now"] - each["was"] for each in data["differences"]):
            raise Fault("Its differences do not sum to zero.")
        if data.get("figures", data).get("request"):
            self._check_figures(entry, data.get("figures", data))

    def _check_figures(self, entry: Json, figures: Json) -> None:
        self.rounds += 1
        note = rule_again(figures["request"], figures["ruling"], entry["data"]["revision"])
        _same("the collection", sum(figures["ruling"]["fees"].values()), figures["collection"])
        if note and len(self.notes) < MOST_NOTES:
            self.notes.append(f"Entry {entry['seq']} (table {entry['table']}, round {entry['round']}): {note}")


def _take_up_rules(table: _Table) -> None:
    if table.next_rules and not _Round(table).opened:
        table.rules, table.next_rules = table.next_rules, None


def _gist(table: _Table) -> Json:
    _take_up_rules(table)
    round = _Round(table)
    wagers = {at: parts for at, parts in round.wagers.items() if parts}
    return {
        "version": table.version,
        "round": table.number,
        "rules": table.rules,
        "wagers": wagers,
        "results": round.results,
    }


def _nets(rows: list[Json]) -> dict[tuple[int, int], int]:
    nets: dict[tuple[int, int], int] = {}
    for row in rows:
        at = row["seat"], row["spot"]
        nets[at] = nets.get(at, 0) + row["net"]
    return nets


def _nonzero(nets: dict[tuple[int, int], int]) -> dict[tuple[int, int], int]:
    return {at: net for at, net in nets.items() if net}
