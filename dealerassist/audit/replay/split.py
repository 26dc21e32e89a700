"""A replay on several cores. Each worker has some of the tables, and also follows the room's own entries.

It is split by table, since a replay that starts at a later day cannot check the trays, boxes and fee schedules that it
has not seen begin. What ties one table's entries to another's is checked here, as the entries are handed out: their
counts, the order of formats and of revisions, and where a day's opening ends.

A split replay can only show that all holds. If it meets a fault, or an entry that it cannot place, the log is replayed
again in one process. So the first fault is the same one, in the same words, on any number of cores.
"""

from collections.abc import Callable, Container, Iterable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple, TypeVar

import orjson

from dealerassist.audit import workers
from dealerassist.audit.entry_counts import EveryEntryCounted
from dealerassist.audit.hash_checks import Fault, Json
from dealerassist.audit.replay import day_opening
from dealerassist.audit.replay.earlier_entries import KEPT, Round
from dealerassist.audit.replay.replayer import UNREADABLE, Replayer
from dealerassist.audit.replay.rulings import MAX_NOTES, Remark
from dealerassist.audit.upcast import FormatOrder, is_of_format_1, upcast
from dealerassist.audit.workers import Worker, WorkerLost

_OF_THE_ROOM = frozenset({"day.opened", "fee_schedule.added", "fee_schedule.changed", "fee_schedule.retired"})
_OF_A_TABLE = KEPT - _OF_THE_ROOM
_Result = TypeVar("_Result")


class _InDoubt(Exception):
    """Only a replay in one process can say whether the log holds."""


class _Findings(NamedTuple):
    rounds: int
    notes: list[Remark]
    unchecked: list[Remark]
    days_name_a_revision: bool


class _SomeTables(Replayer):
    """What lives in a worker."""

    def __init__(self, corrected: Container[Round], has_all_earlier: bool) -> None:
        super().__init__(corrected, has_all_earlier, has_gaps=True)
        self._own: set[str] = set()

    def take(self, table: str) -> None:
        self._own.add(table)

    def end_opening(self) -> None:
        if self._opening:
            self._end_opening(self._opening)

    def reach(self, revision: int) -> None:
        self._referee.reach(revision)

    def require_revision(self, revision: int) -> None:
        if self._referee.revision != revision:
            raise _InDoubt

    def findings(self) -> _Findings:
        return _Findings(self.rounds, self._referee.notes, self._unchecked, self.days_name_a_revision)

    def _check_snapshot(self, opening: day_opening.Opening, snapshot: Json) -> None:
        if snapshot["id"] in self._own:  # a `day.opened` of format 1 holds every table
            super()._check_snapshot(opening, snapshot)


class SplitReplayer:
    """It is used as a `Replayer` is. What it has found is known once it has finished."""

    def __init__(self, team: Sequence[Worker]) -> None:
        self._team = team
        self._worker_of: dict[str, Sequence[Worker]] = {}
        self._counted, self._formats = EveryEntryCounted(), FormatOrder()
        self._revision = 1
        self._has_a_day = self._is_opening = False
        self.rounds = 0
        self.notes: list[str] = []
        self.unchecked: list[str] = []
        self.days_name_a_revision = False

    def __call__(self, seq: int, line: bytes) -> None:
        self._hand_out("__call__", seq, line)

    def check_alone(self, seq: int, line: bytes) -> None:
        self._hand_out("check_alone", seq, line)

    def recall(self, seq: int, line: bytes) -> None:
        self._hand_out("recall", seq, line)

    def finish(self) -> None:
        self._tell_all("finish")
        found = self.wait()
        self.rounds = sum(each.rounds for each in found)
        self.notes = _in_order(each.notes for each in found)
        self.unchecked = _in_order(each.unchecked for each in found)
        self.days_name_a_revision = any(each.days_name_a_revision for each in found)

    def wait(self) -> list[_Findings]:
        """Until the workers have checked every entry so far."""
        try:
            self._tell_all("require_revision", self._revision)
            return workers.ask(self._team, "findings")
        except WorkerLost:
            raise
        except (Fault, *UNREADABLE):
            raise _InDoubt from None

    def _hand_out(self, method: str, seq: int, line: bytes) -> None:
        try:
            entry = orjson.loads(line)
            self._formats.follow(entry)
            if method == "__call__":
                self._follow_the_room(entry)
            given_to, revision = self._workers_for(entry), _revision_reached(method, entry)
            if revision > self._revision:
                self._tell_all("require_revision", self._revision)
            for worker in given_to:
                worker.tell(method, seq, line, size=len(line))
            if revision > self._revision:
                self._revision = revision
                for worker in self._team:
                    worker.tell("require_revision" if worker in given_to else "reach", revision)
        except WorkerLost:
            raise
        except (Fault, *UNREADABLE):
            raise _InDoubt from None

    def _follow_the_room(self, entry: Json) -> None:
        kind = entry["type"]
        self._counted.follow(entry)
        if self._is_opening and kind != "day.table_opened":
            self._is_opening = False
            self._tell_all("end_opening")
        if kind == "day.opened":
            self._has_a_day = self._is_opening = True
            if is_of_format_1(entry):
                for snapshot in upcast(entry)["data"]["tables"]:
                    self._place(snapshot["id"])
        elif not self._has_a_day and entry["table"] is not None:  # the other workers would not know of its table
            raise _InDoubt

    def _workers_for(self, entry: Json) -> Sequence[Worker]:
        if entry["table"] is None:
            if entry["type"] in _OF_A_TABLE or entry["version"] is not None:
                raise _InDoubt
            return self._team
        if entry["type"] in _OF_THE_ROOM:
            raise _InDoubt
        return self._worker_of.get(entry["table"]) or self._place(entry["table"])

    def _place(self, table: object) -> Sequence[Worker]:
        """Tables go to the workers in turn."""
        if not isinstance(table, str):
            raise _InDoubt
        if table not in self._worker_of:
            worker = self._team[len(self._worker_of) % len(self._team)]
            worker.tell("take", table)
            self._worker_of[table] = [worker]
        return self._worker_of[table]

    def _tell_all(self, method: str, *arguments: object) -> None:
        for worker in self._team:
            worker.tell(method, *arguments)


def _revision_reached(method: str, entry: Json) -> int:
    """The revision that replaying this entry should reach, or 0. The workers are made to confirm it."""
    kind = entry["type"]
    is_ruled = kind in ("round.settled", "round.corrected") and method != "recall"
    if is_ruled or (kind == "day.opened" and method == "__call__" and not is_of_format_1(entry)):
        revision: int = entry["data"].get("revision", 0)
        return revision
    return 0


def _in_order(remarks: Iterable[list[Remark]]) -> list[str]:
    return [each.words for each in sorted(chain(*remarks), key=lambda each: each.seq)[:MAX_NOTES]]


AnyReplayer = Replayer | SplitReplayer


def replaying(
    check: Callable[[AnyReplayer], _Result], corrected: Container[Round], has_all_earlier: bool, worker_count: int
) -> _Result:
    """Run `check` with a new replayer, which it feeds and finishes. It may be run a second time."""
    if worker_count:
        try:
            with workers.started([partial(_SomeTables, corrected, has_all_earlier)] * worker_count) as team:
                return _check_split(check, SplitReplayer(team))
        except _InDoubt:
            pass
    return check(Replayer(corrected, has_all_earlier))


def _check_split(check: Callable[[AnyReplayer], _Result], replayer: SplitReplayer) -> _Result:
    try:
        return check(replayer)
    except (_InDoubt, WorkerLost):
        raise
    except Exception:
        replayer.wait()  # a fault that `check` found is the first only if the workers find none before it
        raise
