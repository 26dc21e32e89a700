"""The earlier entries that a correction, a paper round or a recount has to be held against.

They may lie any distance back. So they are put aside in a temporary file, and not in memory. Of the rounds, only
those are put aside that a first look through the log has found to be corrected.
"""

import sqlite3
import weakref
from collections.abc import Container

import orjson

from dealerassist.audit.hash_checks import Json
from dealerassist.audit.replay.chips import CHIPS_ENTRIES
from dealerassist.audit.upcast import OPEN_A_DAY, snapshots_in
from dealerassist.table.closing import PAPER

Round = tuple[str, int]  # a table, and a round's number
CLOSES = ("round.settled", "round.collected", "round.voided")
PUT_RIGHT = ("round.corrected", "difference.resolved")
FEES_OF_A_MISDEAL = ("chips.posted", "chips.to_move")  # its own entry does not say who paid them
OF_A_ROUND = frozenset({"deal.opened", *CLOSES, *PUT_RIGHT, *CHIPS_ENTRIES})
SET_RULES = ("table.added", "table.rules_changed")
CHANGE_A_BUY_IN = ("buy_in.undone", "buy_in.corrected")
OF_A_BUY_IN = ("buy_in.recorded", "buy_in.entered_late", *CHANGE_A_BUY_IN)
KEPT = frozenset({*OF_A_ROUND, *OF_A_BUY_IN, *SET_RULES, "box.counted", *OPEN_A_DAY})


class Missing(Exception):
    """An earlier entry that is needed is not here. It says which."""


class Earlier:
    def __init__(self, corrected: Container[Round] | None) -> None:
        """With no list of the corrected rounds, every round is put aside."""
        self._corrected = corrected
        self._file = sqlite3.connect("", check_same_thread=False)  # no name makes a file that deletes itself
        weakref.finalize(self, self._file.close)
        self._file.execute("CREATE TABLE kept (what TEXT, table_id TEXT, number INTEGER, json BLOB)")
        self._file.execute("CREATE INDEX by_subject ON kept (what, table_id, number)")

    def keep(self, entry: Json) -> None:
        kind, table, data = entry["type"], entry["table"], entry["data"]
        if kind in OF_A_ROUND:
            number = data["round"] if kind in CHIPS_ENTRIES else entry["round"]
            if self._corrected is None or (table, number) in self._corrected or number > PAPER:
                self._add("round", table, number, entry)
        elif kind == "box.counted":
            self._add("box", table, data["placed"], entry)
        elif kind in OF_A_BUY_IN:
            self._add("buy-in", table, data["number"], entry)
        elif kind in SET_RULES:
            self._keep_rules(table, data["rules"])
        elif kind in OPEN_A_DAY:
            for snapshot in snapshots_in(kind, data):
                for rules in filter(None, (snapshot["rules"], snapshot["next_rules"])):
                    self._keep_rules(snapshot["id"], rules)

    def _keep_rules(self, table: str, rules: Json) -> None:
        if not self._find("rules", table, rules["version"]):
            self._add("rules", table, rules["version"], rules)

    def of_round(self, entry: Json, *kinds: str) -> list[Json]:
        """The entries of these types that this one's round has had, oldest first."""
        return [each for each in self._find("round", entry["table"], entry["round"]) if each["type"] in kinds]

    def counts(self, table: str, placed: int) -> list[Json]:
        return self._find("box", table, placed)

    def of_buy_in(self, table: str, number: int) -> list[Json]:
        return self._find("buy-in", table, number)

    def rules(self, table: str, version: int) -> Json:
        for rules in self._find("rules", table, version):
            return rules
        raise Missing(f"version {version} of its table's rules")

    def _add(self, what: str, table: str, number: int, value: Json) -> None:
        self._file.execute("INSERT INTO kept VALUES (?, ?, ?, ?)", (what, str(table), int(number), orjson.dumps(value)))

    def _find(self, what: str, table: str, number: int) -> list[Json]:
        query = "SELECT json FROM kept WHERE what = ? AND table_id = ? AND number = ? ORDER BY rowid"
        return [orjson.loads(value) for (value,) in self._file.execute(query, (what, str(table), int(number)))]
