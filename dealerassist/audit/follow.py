"""Following every round through the log, to show that each was ruled on what its entries say, and ruled rightly.

This reads the entries' JSON by itself, and shares no code with the tables' own `apply`: a second opinion, and a
quick one. It keeps only each table's open round, so its memory does not grow with the log.
"""

from types import ModuleType

import orjson

from dealerassist.audit import follow_banked, follow_poker
from dealerassist.audit.checks import Fault
from dealerassist.audit.entry import FORMAT
from dealerassist.audit.followed import NOTHING_CARRIED, Followed, Json, same
from dealerassist.audit.rerule import rule_again
from dealerassist.rules.refusal import Refusal

MOST_NOTES = 1000
_CLOSES = ("round.settled", "round.voided", "round.collected")


def _kind(table: Followed) -> ModuleType:
    return follow_poker if "files" in table.rules else follow_banked


def _carried(state: Json) -> Followed:
    steps = [(step["version"], kind, data) for step in state["steps"] for kind, data in step["events"]]
    told = {(seat, spot): net for seat, spot, net in state["told"]}
    rules = state["rules"], state["next_rules"]
    start, free = state["base"].get("round") or state["base"]["hand"], state["play"].get("past", {}).get("free", [])
    return Followed(
        state["version"],
        state["number"],
        *rules,
        start,
        steps,
        told,
        free,
        state["play"].get("carried", NOTHING_CARRIED),
    )


class Follower:
    def __init__(self) -> None:
        self._tables: dict[str, Followed] = {}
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
            elif entry["type"] in ("round.settled", "round.collected", "round.corrected"):
                self.check_alone(entry)
        except (Fault, Refusal) as fault:
            raise Fault(f"Entry {seq} (table {entry.get('table')}, round {entry.get('round')}): {fault}") from None
        except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
            raise Fault(f"Entry {seq} cannot be followed: {error!r}.") from None

    def _open_day(self, states: list[Json]) -> None:
        carried = {state["id"]: _carried(state) for state in states}
        if self._started:
            same("the tables", sorted(self._tables), sorted(carried))
            for name, theirs in carried.items():
                same(f"table {name}", _gist(self._tables[name]), _gist(theirs))
        self._tables, self._started = carried, True

    def _at_a_table(self, entry: Json) -> None:
        kind, data, version = entry["type"], entry["data"], entry["version"]
        if kind == "table.added" and entry["table"] not in self._tables:
            self._tables[entry["table"]] = Followed(0, 1, data["rules"])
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
            follow_banked.seat_read(table, data)
        elif kind in follow_poker.HEARD:
            follow_poker.hear(table, kind, data)
        elif kind == "payments.changed":
            table.told |= {(change["seat"], change["spot"]): change["now"] for change in data["changes"]}
        elif kind == "tap.undone":
            table.steps = [step for step in table.steps if step[0] != data["version"]]
        elif kind == "table.rules_changed":
            table.next_rules = data["rules"]
        elif kind == "table.closed":
            table.start, table.steps, table.free, table.told = None, [], [], {}
        elif kind in _CLOSES:
            return self._close(table, entry)
        return table.steps.append((version, kind, data))

    def _close(self, table: Followed, entry: Json) -> None:
        _check_rates(entry["data"])
        _kind(table).close(table, entry)
        if entry["type"] == "round.settled":
            self._check_figures(entry, entry["data"])
            _kind(table).check_told(table, entry["data"]["ruling"])
        table.number, table.start, table.steps, table.told = table.number + 1, None, [], {}

    def check_alone(self, entry: Json) -> None:
        """A round that was entered late, a correction, or a round in a receipt: what needs no earlier entry."""
        data = entry["data"]
        signatures = (data.get("late") or data).get("signatures")
        if signatures and len(set(signatures)) != 2:
            raise Fault("It is not signed by two different people.")
        if "figures" in data and sum(each["now"] - each["was"] for each in data["differences"]):
            raise Fault("Its differences do not sum to zero.")
        _check_rates(data.get("figures", data))
        if data.get("figures", data).get("ruling"):
            self._check_figures(entry, data.get("figures", data))

    def _check_figures(self, entry: Json, figures: Json) -> None:
        self.rounds += 1
        note = rule_again(figures["request"], figures["ruling"], entry["data"]["revision"])
        ruling, dropped = figures["ruling"], figures["collection"]
        same(
            "the collection",
            sum(ruling["fees"].values()) if "fees" in ruling else ruling.get("collection", dropped),
            dropped,
        )
        if note and len(self.notes) < MOST_NOTES:
            self.notes.append(f"Entry {entry['seq']} (table {entry['table']}, round {entry['round']}): {note}")


def _check_rates(figures: Json) -> None:
    same("the collection", sum(fee * count for fee, count in figures["rates"]), figures["collection"])


def _take_up_rules(table: Followed) -> None:
    if table.next_rules and not _kind(table).opened(table):
        kind, table.rules, table.next_rules = _kind(table), table.next_rules, None
        if _kind(table) is not kind:
            table.start, table.steps, table.free = None, [], []


def _gist(table: Followed) -> Json:
    _take_up_rules(table)
    return {"version": table.version, "round": table.number, "rules": table.rules, **_kind(table).gist(table)}
