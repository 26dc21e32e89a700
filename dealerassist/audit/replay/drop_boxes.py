"""What each count says that its drop box should hold, against the fees and the buy-ins that went into it."""

from dataclasses import dataclass, field

from dealerassist.audit.hash_checks import Fault, Json, same
from dealerassist.audit.replay.buy_ins import cash_of
from dealerassist.audit.replay.earlier_entries import CLOSES, OF_A_BUY_IN
from dealerassist.table.closing import PAPER

_PUT_ON = ("table.opened", "box.swapped")
_DROPPED_NOW = ("told", "confirmed", "confirmed-late")  # any other posting is about a drop that was made earlier
BEAR_ON_BOXES = frozenset({*_PUT_ON, *CLOSES, *OF_A_BUY_IN, "table.closed", "chips.posted", "box.counted"})


@dataclass
class _Box:
    cents: int | None = 0  # none if it cannot be told
    rounds: list[range] = field(default_factory=list)  # as runs, which take little memory

    def add(self, cents: int) -> None:
        if self.cents is not None:
            self.cents += cents

    def add_round(self, number: int) -> None:
        if self.rounds and self.rounds[-1].stop == number:
            self.rounds[-1] = range(self.rounds[-1].start, number + 1)
        elif not self.has_round(number):
            self.rounds.append(range(number, number + 1))

    def has_round(self, number: int) -> bool:
        return any(number in run for run in reversed(self.rounds))


@dataclass
class _Table:
    whole_from: int  # the first round of which every drop has been seen
    boxes: dict[int, _Box] = field(default_factory=dict)  # by `placed`, oldest first
    on: int | None = None


class ReplayedDropBoxes:
    """It follows the boxes that it sees put on, in format 2."""

    def __init__(self) -> None:
        self._tables: dict[str, _Table] = {}

    def follow(self, entry: Json) -> None:
        kind, data = entry["type"], entry["data"]
        if kind in _PUT_ON and entry["v"] > 1:
            whole_from = entry["round"] if kind == "table.opened" else entry["round"] + 1
            opened = self._tables.setdefault(entry["table"], _Table(whole_from))
            opened.on = entry["version"]
            opened.boxes[entry["version"]] = _Box()
        elif table := self._tables.get(entry["table"]):
            if kind == "table.closed":
                table.on = None
            elif kind == "chips.posted":
                _post(table, data)
            elif kind in CLOSES:
                _close_round(table, entry)
            elif kind in OF_A_BUY_IN:
                _buy_in(table, entry)
            elif kind == "box.counted":
                _check_count(table, data)


def _post(table: _Table, data: Json) -> None:
    cents = -sum(posting["cents"] for posting in data["postings"] if posting["other"] == "drop-box")
    if not cents or table.on is None:
        return
    number, box = data["round"], table.boxes[table.on]
    if data["how"] not in _DROPPED_NOW:
        earlier = next((each for each in reversed(table.boxes.values()) if each.has_round(number)), None)
        if earlier is None and number < table.whole_from:  # it may be about a box from before the replay
            box.cents = None
        box = earlier or box
    box.add(cents)
    box.add_round(number)


def _close_round(table: _Table, entry: Json) -> None:
    if box := table.boxes.get(entry["data"]["box"]):
        if entry["round"] > PAPER:  # it has no postings
            box.add(entry["data"]["collection"])
        else:
            box.add_round(entry["round"])


def _buy_in(table: _Table, entry: Json) -> None:
    placed = entry["data"]["placed"]
    if entry["type"] == "buy_in.recorded":
        same("the box that is on", table.on, placed)
    if box := table.boxes.get(placed):
        box.add(cash_of(entry))
    elif placed > min(table.boxes):
        raise Fault("Its table has had no such drop box.")


def _check_count(table: _Table, data: Json) -> None:
    box = table.boxes.get(data["placed"])
    if box and box.cents is not None:
        same("what the box should hold", box.cents, data["computed"])
