"""What each count says that its tray should hold, against the entries since the count before."""

from datetime import datetime

from dealerassist.audit.hash_checks import Json, same
from dealerassist.audit.replay.buy_ins import cash_of
from dealerassist.audit.replay.chips import FEES
from dealerassist.audit.replay.earlier_entries import OF_A_BUY_IN, Earlier

_COUNTS = ("table.opened", "box.swapped", "table.closed", "chips.moved", "tray.counted")
_MOVEMENTS = ("play", "refunds", "corrections", "earlier_paper", "unrecorded", "buy_ins")
_THE_HOUSES = ("drop-box", "jackpot-box", "tray", "house-bank", "commission")
BEAR_ON_TRAYS = frozenset(
    {*_COUNTS, "table.added", "chips.posted", "round.settled", "round.collected"}
    | {"round.corrected", "difference.resolved", *OF_A_BUY_IN}
)


class ReplayedTrays:
    """A replay that starts in the middle of the log follows each tray from the first count that it sees."""

    def __init__(self, earlier: Earlier) -> None:
        self._earlier = earlier
        self._trays: dict[str, Json | None] = {}  # none for a table that has never been opened
        self._last_counts: dict[str, Json] = {}
        self._boxes_on: dict[str, int | None] = {}  # each one's `placed`, for the tables at which that has been seen

    def follow(self, entry: Json) -> None:
        kind, table, data = entry["type"], entry["table"], entry["data"]
        if kind == "table.added":
            self._trays[table] = None
        elif kind in _COUNTS:
            if table in self._trays and entry["v"] > 1:
                before = data["before"] and {"buy_ins": 0} | data["before"]  # an entry leaves that out if it is 0
                same("the tray before the count", self._trays[table], before)
            self._trays[table] = {"last_count": data["tray"]} | dict.fromkeys(_MOVEMENTS, 0)
            self._last_counts[table] = entry
            if kind in ("table.opened", "box.swapped", "table.closed"):
                self._boxes_on[table] = None if kind == "table.closed" else entry["version"]
        elif tray := self._trays.get(table):
            self._move(tray, entry)

    def _move(self, tray: Json, entry: Json) -> None:
        kind, data = entry["type"], entry["data"]
        if kind == "chips.posted":
            for posting in data["postings"]:
                if posting["other"] == "tray":
                    tray["refunds" if posting["party"].startswith(FEES) else "play"] -= posting["cents"]
        elif kind == "round.collected":
            if data["banker"] and data["banker"]["patron"] is None:
                tray["unrecorded"] += 1
        elif kind == "round.settled":
            if data["kind"] == "banked" and (entry["v"] == 1 or data.get("late")):
                self._add_round_with_no_postings(tray, entry)
        elif kind == "round.corrected":
            for difference, resolution in zip(data["differences"], data["resolutions"], strict=True):
                tray["corrections"] -= _paid_out(difference, resolution)
        elif kind in OF_A_BUY_IN:
            self._sell_chips(tray, entry)
        else:
            self._resolve(tray, entry)

    def _is_counted_since(self, table: str, moment: str) -> bool:
        return datetime.fromisoformat(moment) < datetime.fromisoformat(self._last_counts[table]["at"])

    def _sell_chips(self, tray: Json, entry: Json) -> None:
        data = entry["data"]
        if "counted" in data:
            same("whether the tray has been counted since", self._is_buy_in_counted(entry), data["counted"])
        if not data.get("counted"):
            tray["buy_ins"] -= cash_of(entry)

    def _is_buy_in_counted(self, entry: Json) -> bool:
        table, data = entry["table"], entry["data"]
        count = self._last_counts[table]
        if entry["type"] == "buy_in.corrected":
            story = self._earlier.of_buy_in(table, data["number"])  # none if it was before the replay
            return not story or story[0]["seq"] < count["seq"] or story[0]["data"].get("counted", False)
        if table not in self._boxes_on:  # which box is on is not known, so the entry's own word has to do
            return bool(data["counted"])
        if self._boxes_on[table] != data["placed"]:
            return True
        return count["version"] != data["placed"] and self._is_counted_since(table, data["bought_at"])

    def _add_round_with_no_postings(self, tray: Json, entry: Json) -> None:
        data = entry["data"]
        late, ruling = data.get("late"), data["ruling"]
        if "house" in ruling:
            gained = ruling["house"]["net"]
        else:
            gained = sum(each.get("commission", 0) for each in (*ruling["settlements"], *ruling["banks"]))
        is_counted_already = late and self._is_counted_since(entry["table"], late["played_at"])
        tray["earlier_paper" if is_counted_already else "play"] += gained

    def _resolve(self, tray: Json, entry: Json) -> None:
        data = entry["data"]
        for correction in self._earlier.of_round(entry, "round.corrected"):
            for difference in correction["data"]["differences"]:
                if correction["seq"] == data["correction"] and difference["party"] == data["party"]:
                    tray["corrections"] += _paid_out(difference, data["was"]) - _paid_out(
                        difference, data["resolution"]
                    )
                    return
        del self._trays[entry["table"]]  # the correction is not here, so the tray is lost until its next count


def _paid_out(difference: Json, resolution: str) -> int:
    short: int = difference["now"] - difference["was"]
    has_moved = resolution == "recovered" or (resolution == "paid-by-house" and short > 0)
    return short if has_moved and difference["party"]["kind"] not in _THE_HOUSES else 0
