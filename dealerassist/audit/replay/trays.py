"""What each count says that its tray should hold, against the entries since the count before."""

from datetime import datetime

from dealerassist.audit.hash_checks import Json, same
from dealerassist.audit.replay.chips import FEES
from dealerassist.audit.replay.earlier_entries import Earlier

_COUNTS = ("table.opened", "box.swapped", "table.closed", "chips.moved", "tray.counted")
_MOVEMENTS = ("play", "refunds", "corrections", "earlier_paper", "unrecorded")
_THE_HOUSES = ("drop-box", "jackpot-box", "tray", "house-bank", "commission")
BEAR_ON_TRAYS = frozenset(
    {*_COUNTS, "table.added", "chips.posted", "round.settled", "round.collected"}
    | {"round.corrected", "difference.resolved"}
)


class ReplayedTrays:
    """A replay that starts in the middle of the log follows each tray from the first count that it sees."""

    def __init__(self, earlier: Earlier) -> None:
        self._earlier = earlier
        self._trays: dict[str, Json | None] = {}  # none for a table that has never been opened
        self._counted_at: dict[str, datetime] = {}

    def follow(self, entry: Json) -> None:
        kind, table, data = entry["type"], entry["table"], entry["data"]
        if kind == "table.added":
            self._trays[table] = None
        elif kind in _COUNTS:
            if table in self._trays and entry["v"] > 1:
                same("the tray before the count", self._trays[table], data["before"])
            self._trays[table] = {"last_count": data["tray"]} | dict.fromkeys(_MOVEMENTS, 0)
            self._counted_at[table] = datetime.fromisoformat(entry["at"])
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
        else:
            self._resolve(tray, entry)

    def _add_round_with_no_postings(self, tray: Json, entry: Json) -> None:
        data = entry["data"]
        late, settlements = data.get("late"), data["ruling"]["settlements"]
        if data["banks"]:
            gained = sum(row.get("commission", 0) for row in settlements)
        else:
            gained = -sum(row["net"] for row in settlements)
        is_counted_already = late and datetime.fromisoformat(late["played_at"]) < self._counted_at[entry["table"]]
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
