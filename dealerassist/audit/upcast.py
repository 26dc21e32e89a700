"""Reading an entry of any age as if it were written today. Everything that reads the log comes through here.

The stored bytes never change. To change what an entry holds, raise `FORMAT` in `entry_types.py`, and add to
`_TO_THE_NEXT` a function that turns the last format's data into the new one's.
"""

from collections.abc import Callable

from dealerassist.audit import format_1
from dealerassist.audit.entry_types import FORMAT
from dealerassist.audit.hash_checks import Fault, Json
from dealerassist.common.json_forms import read_json_as
from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.settings import as_logged
from dealerassist.table.poker.rules import PokerRules

OPEN_A_DAY = ("day.opened", "day.table_opened")
_TO_THE_NEXT: dict[int, Callable[[str, Json], Json]] = {1: format_1.to_format_2}  # given an entry's type and data


def upcast(entry: Json) -> Json:
    """Changes the entry's `data` in place. Its `v` still says how it was written."""
    if entry["v"] != FORMAT:
        if type(entry["v"]) is not int or entry["v"] not in _TO_THE_NEXT:
            raise Fault(f"It is in format {entry['v']}, which this version does not know.")
        for version in range(entry["v"], FORMAT):
            entry["data"] = _TO_THE_NEXT[version](entry["type"], entry["data"])
    _add_later_settings(entry["type"], entry["data"])
    return entry


def _add_later_settings(entry_type: str, data: Json) -> None:
    """A game gains settings with no change of format. Rules and requests from before one existed are given it."""
    if entry_type == "round.settled":
        _add_to_request(data)
    elif entry_type == "round.corrected":
        _add_to_request(data["figures"])
    elif entry_type == "table.added":
        _add_to_rules(data["rules"])
    elif entry_type == "table.rules_changed":
        _add_to_rules(data["before"], data["rules"])
    elif entry_type in OPEN_A_DAY:
        for table in snapshots_in(entry_type, data):
            _add_to_rules(table["rules"], table["next_rules"])


def snapshots_in(entry_type: str, data: Json) -> list[Json]:
    """The tables that one of the entries which `OPEN_A_DAY` describes."""
    tables: list[Json] = data["tables"] if entry_type == "day.opened" else [data["snapshot"]]
    return tables


def _add_to_request(figures: Json) -> None:
    if figures["kind"] == "banked" and figures["ruling"]:  # any other request has no settings
        request = figures["request"]
        request["options"] = as_logged(GAMES[request["game"]].settings(), request["options"])


def _add_to_rules(*versions: Json | None) -> None:
    for rules in filter(None, versions):
        game = GAMES[rules["game_id"]] if rules["kind"] == "banked" else read_json_as(PokerRules, rules)
        rules["options"] = as_logged(game.settings(), rules["options"])


class FormatOrder:
    """A log never goes back to an earlier format."""

    def __init__(self) -> None:
        self._latest = 1

    def follow(self, entry: Json) -> None:
        if entry["v"] != self._latest and "withheld" not in entry:
            if entry["v"] < self._latest:
                raise Fault(f"It is in format {entry['v']}, but the log had already reached {self._latest}.")
            self._latest = entry["v"]


def is_of_format_1(entry: Json) -> bool:
    """Or is the copy of one, which stands in its place where it is withheld."""
    return entry["v"] == 1 or "withheld" in entry
