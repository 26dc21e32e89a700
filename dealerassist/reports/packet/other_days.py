"""The entries of other days that one table's days rest on, for their replay or for their reports."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from sqlalchemy import Row, select

from dealerassist.audit.entry import Entry
from dealerassist.audit.hash_checks import Json
from dealerassist.audit.replay.chips import CHIPS_ENTRIES
from dealerassist.audit.replay.earlier_entries import CHANGE_A_BUY_IN, CLOSES, OF_A_ROUND, PUT_RIGHT, SET_RULES
from dealerassist.reports.report import ReportSource
from dealerassist.room.events import TableDayOpened
from dealerassist.room.proof_events import BoxCounted
from dealerassist.service import earlier_entries
from dealerassist.store import buy_ins, search, table_state
from dealerassist.store.boxes import BOXES, same_box
from dealerassist.store.drops import DROPS
from dealerassist.store.projections import COUNTS, ROUNDS
from dealerassist.table.chips.events import ChipsPosted
from dealerassist.table.closing import PAPER, RoundVoided
from dealerassist.table.events import TableAdded, Undone

_MAX_FOUND = 2**31 - 1


class TableDays:
    """It is given the table's entries from `first` up to `stop`, and then says which others are needed."""

    def __init__(self, source: ReportSource, table: str, first: int, stop: int) -> None:
        self._source, self._conn, self._table, self._first, self._stop = source, source.conn, table, first, stop
        self._opening: Json | None = None  # the table as its first day opened
        self._played: set[int] = set()  # the rounds in which it took a tap
        self._whole: set[int] = set()  # the rounds whose whole story is needed
        self._last_chips: dict[int, Entry] = {}  # by the round that each is about
        self._counted: set[int] = set()  # boxes, by `placed`
        self._changed_buy_ins: set[int] = set()
        self._was_added = False

    def follow_snapshot(self, snapshot: Json) -> None:
        if not (self._opening or self._was_added):
            self._opening = snapshot

    def follow(self, entry: Entry) -> None:
        assert entry.round
        if entry.version:
            self._played.add(entry.round)
        if entry.type == TableDayOpened.type:
            self.follow_snapshot(entry.data["snapshot"])
        elif entry.type == TableAdded.type:
            self._was_added = True
        elif entry.type == BoxCounted.type:
            self._counted.add(entry.data["placed"])
        elif entry.type in CHANGE_A_BUY_IN:
            self._changed_buy_ins.add(entry.data["number"])
        elif entry.type in (*PUT_RIGHT, RoundVoided.type) or (entry.type in CLOSES and entry.round > PAPER):
            self._whole.add(entry.round)
        elif entry.type in CHIPS_ENTRIES:
            self._last_chips[entry.data["round"]] = entry

    def needed(self) -> set[int]:
        if not (self._opening or self._was_added):  # it was added later, which shows that it has no such days
            return {entry.seq for entry in self._find([TableAdded.type], self._stop, self._source.size)}
        scope = self._source.scope
        of_the_days = BOXES.c.day.between(str(scope.first), str(scope.last))
        boxes = self._conn.execute(select(BOXES).filter_by(table_id=self._table).where(of_the_days)).all()
        placed = [box.placed for box in boxes]
        rounds = self._rounds(placed) | {number for box in boxes for number in self._later_rounds_at_the_tray(box)}
        counts = select(COUNTS.c.seq).filter_by(table_id=self._table)
        return {
            *self._rules_at_the_start(),
            *(seq for number in rounds for seq in self._story_of(number)),
            *(seq for number in self._changed_buy_ins for seq in buy_ins.entries_of(self._conn, self._table, number)),
            *self._fate_of_the_last_round(),
            *self._putting_on_boxes(rounds),
            *(box.removed_by for box in boxes if box.removed_by),
            *self._conn.scalars(counts.where(COUNTS.c.placed.in_(placed))),
            *self._conn.scalars(counts.where(COUNTS.c.placed.in_(self._counted), COUNTS.c.seq < self._first)),
        }

    def _find(self, types: list[str], start: int, stop: int) -> list[Entry]:
        return search.find(self._conn, [[f"t{self._table}"], [f"k{each}" for each in types]], start, stop, _MAX_FOUND)

    def _rules_at_the_start(self) -> list[int]:
        if not self._opening:
            return []
        in_force = self._opening["rules"]["version"]
        return [
            each.seq for each in self._find([*SET_RULES], 0, self._first) if each.data["rules"]["version"] >= in_force
        ]

    def _rounds(self, boxes: list[int]) -> set[int]:
        """Those that matter to these days, and that may have entries in others."""
        first_round = self._opening["round"] if self._opening else 0
        last_round = max(self._played, default=first_round)
        closed = select(ROUNDS.c.number).filter_by(table_id=self._table)
        closed = closed.where(ROUNDS.c.seq >= self._first, ROUNDS.c.seq < self._stop)
        dropped = select(DROPS).filter_by(table_id=self._table)
        in_the_boxes = {row.number for box in boxes for row in self._conn.execute(dropped.filter_by(placed=box))}
        rounds = self._whole | set(self._conn.scalars(closed.where(ROUNDS.c.latest >= self._stop)))
        rounds |= in_the_boxes - set(self._conn.scalars(closed))
        for number, entry in self._last_chips.items():
            assert entry.round
            may_go_on = number in in_the_boxes and (_leaves_chips_to_move(entry) or entry.round >= last_round - 1)
            if number <= first_round or may_go_on:
                rounds.add(number)
        return rounds

    def _later_rounds_at_the_tray(self, box: Row[Any]) -> set[int]:
        """For the win of a box that stayed on past these days.

        Its commission is that of the rounds which closed meanwhile. If it is still on, no count has yet summed up what
        has moved, so the win rests on every posting and settlement too.
        """
        if box.fund != "collection":
            return set()
        kinds = CLOSES if box.removed_by else (*CLOSES, *PUT_RIGHT, ChipsPosted.type)
        later = self._find([*kinds], self._stop, box.removed_by or self._source.size)
        return {each.data["round"] if each.type == ChipsPosted.type else each.round or 0 for each in later}

    def _story_of(self, number: int) -> list[int]:
        """Its chips, its close, its corrections and their settlements, and any rules that those are checked by."""
        filed = earlier_entries.of_round(self._conn, self._table, number, OF_A_ROUND)
        story = [each for each in filed if each.type not in CHIPS_ENTRIES or each.data["round"] == number]
        rules = earlier_entries.rules_for(self._conn, story)
        return [*rules, *(each.seq for each in (*story, *self._chips_after_the_close(number, story)))]

    def _chips_after_the_close(self, number: int, story: list[Entry]) -> Iterator[Entry]:
        """They are filed under later rounds, for as long as the dealer has them to move or can take an answer back."""
        told = [each for each in story if each.type == "chips.to_move"]
        is_waiting = bool(told and told[-1].data["postings"])
        last_heard_of, open_round = number, table_state.load(self._conn, self._table).number
        for later in count(number + 1):
            if later > open_round or not (is_waiting or later == last_heard_of + 1):
                return
            for entry in earlier_entries.of_round(self._conn, self._table, later, CHIPS_ENTRIES):
                if entry.data["round"] == number:
                    yield entry
                    last_heard_of = later
                    if entry.type != "chips.posted":
                        is_waiting = _leaves_chips_to_move(entry)

    def _fate_of_the_last_round(self) -> list[int]:
        """An offer of the bank can be undone, or misdealt, after its day has ended."""
        if not self._played:
            return []
        fates = earlier_entries.of_round(self._conn, self._table, max(self._played), [Undone.type, RoundVoided.type])
        return [each.seq for each in fates]

    def _putting_on_boxes(self, rounds: set[int]) -> list[int]:
        """Those that these rounds dropped in, and those that were on as the days began."""
        query = (
            select(BOXES.c.seq)
            .join_from(BOXES, DROPS, same_box(DROPS))
            .where(DROPS.c.table_id == self._table)
            .distinct()
        )
        played = DROPS.c.number.between(min(self._played, default=0), max(self._played, default=0))
        return [
            *self._conn.scalars(query.where(DROPS.c.number.in_(rounds))),
            *self._conn.scalars(query.where(played, BOXES.c.seq < self._first)),
        ]


def _leaves_chips_to_move(entry: Entry) -> bool:
    return entry.type == "chips.to_move" and bool(entry.data["postings"])
