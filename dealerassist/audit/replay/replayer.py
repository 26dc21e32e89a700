"""Following every round through the log, to show that each was ruled on what its entries say, and ruled rightly.

This reads the entries' JSON by itself, and shares no code with the tables' own `apply`: a second opinion, and a
quick one. It holds only each table's open round in memory. What it may need later goes to `Earlier`.

A long log's tables are shared out among several replayers. So a check that holds one table's entries against
another's must be made in `split.py` too.
"""

from collections.abc import Callable, Container
from functools import partial

import orjson

from dealerassist.audit.entry_counts import EveryEntryCounted
from dealerassist.audit.hash_checks import Fault, FaultAt, Json, same
from dealerassist.audit.replay import buy_ins, corrections, day_opening, figures, late_entries
from dealerassist.audit.replay.chips import CHIPS_ENTRIES, ReplayedChips
from dealerassist.audit.replay.drop_boxes import BEAR_ON_BOXES, ReplayedDropBoxes
from dealerassist.audit.replay.earlier_entries import CLOSES, KEPT, OF_A_BUY_IN, PUT_RIGHT, Earlier, Missing, Round
from dealerassist.audit.replay.fee_schedules import ReplayedSchedules
from dealerassist.audit.replay.poker import NOTHING_CARRIED, ReplayedPoker
from dealerassist.audit.replay.replayed_table import ReplayedTable
from dealerassist.audit.replay.retirements import ReplayedRetirements
from dealerassist.audit.replay.rulings import MAX_NOTES, Referee, Remark
from dealerassist.audit.replay.trays import BEAR_ON_TRAYS, ReplayedTrays
from dealerassist.audit.upcast import OPEN_A_DAY, FormatOrder, is_of_format_1, upcast
from dealerassist.common.refusal import Refusal
from dealerassist.table.closing import PAPER, round_name
from dealerassist.table.event import EVENT_TYPES
from dealerassist.table.events import PlayEvent

# An entry that was filed on the wrong side would escape its checks.
_AWAY_FROM_TABLES = frozenset({*PUT_RIGHT, "box.counted", *OPEN_A_DAY})
_AT_TABLES = frozenset(
    {kind for kind, event in EVENT_TYPES.items() if issubclass(event, PlayEvent)}
    | {"payments.changed", "carry.restated", "table.added", "table.rules_changed"}
    | {"table.retired", "table.reinstated", *OF_A_BUY_IN}
    | CHIPS_ENTRIES
)
UNREADABLE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError)


class Replayer:
    def __init__(
        self, corrected: Container[Round] | None = None, has_all_earlier: bool = True, has_gaps: bool = False
    ) -> None:
        """`corrected` are the rounds that will be put right, if that is known.

        Unless it `has_all_earlier` entries, one that is missing is no fault, and is listed in `unchecked`. If the
        replay `has_gaps` where entries are withheld, it is for the caller to check their counts.
        """
        self._referee, self._earlier, self._has_all_earlier = Referee(), Earlier(corrected), has_all_earlier
        self._tables: dict[str, ReplayedTable] = {}
        self._trays = ReplayedTrays(self._earlier)
        self._drop_boxes = ReplayedDropBoxes()
        self._schedules = ReplayedSchedules()
        self._retirements = ReplayedRetirements()
        self._started = False
        self._counted = None if has_gaps else EveryEntryCounted()
        self._opening: day_opening.Opening | None = None
        self._formats = FormatOrder()
        self._last_correction: Json | None = None
        self._unchecked: list[Remark] = []
        self.days_name_a_revision = False

    @property
    def rounds(self) -> int:
        return self._referee.rounds

    @property
    def notes(self) -> list[str]:
        return [each.words for each in self._referee.notes]

    @property
    def unchecked(self) -> list[str]:
        return [each.words for each in self._unchecked]

    def __call__(self, seq: int, line: bytes) -> None:
        """The next entry of the replay."""
        self._read(seq, line, self._follow)

    def check_alone(self, seq: int, line: bytes) -> None:
        """An entry that comes without those around it, as in a receipt. Give them in the log's order."""
        self._read(seq, line, self._check_alone)

    def recall(self, seq: int, line: bytes) -> None:
        """An entry from before the replay, which has been verified already."""
        self._read(seq, line, lambda entry: None)

    def finish(self) -> None:
        """The replay has ended, perhaps in the middle of some rounds."""
        for name, table in self._tables.items():
            try:
                table.check_waiting()
            except FaultAt as fault:
                raise Fault(f"Entry {fault.seq} (table {name}, round {table.number}): {fault}") from None
            except UNREADABLE as error:
                raise Fault(f"The open round of table {name} cannot be followed: {error!r}.") from None

    def _read(self, seq: int, line: bytes, check: Callable[[Json], None]) -> None:
        entry: Json = {}
        try:
            entry = orjson.loads(line)
            check(upcast(entry))
            self._formats.follow(entry)
            if entry["type"] in KEPT:
                self._earlier.keep(entry)
        except (Fault, Refusal) as fault:
            seq = fault.seq if isinstance(fault, FaultAt) else seq
            where = f" (table {entry['table']}, {_round_of(entry)})" if entry.get("table") else ""
            raise Fault(f"Entry {seq}{where}: {fault}") from None
        except UNREADABLE as error:
            raise Fault(f"Entry {seq} cannot be followed: {error!r}.") from None

    def _follow(self, entry: Json) -> None:
        kind = entry["type"]
        if self._counted:
            self._counted.follow(entry)
        if self._opening and kind != "day.table_opened":
            self._end_opening(self._opening)
        self._schedules.follow(kind, entry["data"])
        if entry["version"] is not None:
            if kind in _AWAY_FROM_TABLES:
                raise Fault(f"A {kind} changes no table, so it has no version.")
            self._at_a_table(entry)
        elif kind in _AT_TABLES:
            raise Fault(f"A {kind} changes its table, so it needs a version.")
        elif kind == "day.opened":
            self._open_day(entry)
        elif kind == "day.table_opened":
            self._open_tables_day(entry)
        else:
            if kind in PUT_RIGHT and self._tables[entry["table"]].number <= entry["round"] <= PAPER:
                raise Fault("That round has not closed.")
            if kind == "round.corrected" and entry["round"] in self._tables[entry["table"]].chips.to_move:
                raise Fault("Its table is still told to move chips of that round.")
            self._away_from_tables(entry)
        if kind in OF_A_BUY_IN:
            self._looking_back(entry, partial(buy_ins.check, self._earlier, entry))
        if kind in BEAR_ON_TRAYS:
            self._trays.follow(entry)
        if kind in BEAR_ON_BOXES:
            self._drop_boxes.follow(entry)

    def _check_alone(self, entry: Json) -> None:
        if entry["version"] is None or entry["type"] in _AWAY_FROM_TABLES:
            self._away_from_tables(entry)
        elif entry["type"] in CLOSES:
            figures.check(self._referee, entry, entry["data"])

    def _away_from_tables(self, entry: Json) -> None:
        kind, referee, earlier = entry["type"], self._referee, self._earlier
        if kind == "round.corrected":
            self._last_correction = entry
            self._looking_back(entry, partial(corrections.check_correction, referee, earlier, entry))
        elif kind == "difference.resolved":
            self._looking_back(entry, partial(corrections.check_resolution, earlier, entry))
        elif kind == "box.counted":
            self._looking_back(entry, partial(late_entries.check_count, earlier, entry))
        elif kind in CLOSES:
            self._looking_back(entry, partial(late_entries.check_paper_round, referee, earlier, entry))

    def _looking_back(self, entry: Json, check: Callable[[], None]) -> None:
        try:
            check()
        except Missing as missing:
            if self._has_all_earlier:
                raise Fault(f"It rests on {missing}, but there is no such earlier entry for it.") from None
            if len(self._unchecked) < MAX_NOTES:
                words = (
                    f"Entry {entry['seq']} ({entry['type']}, table {entry['table']}, {_round_of(entry)}) "
                    f"is not proved: it rests on {missing}, and that is not here."
                )
                self._unchecked.append(Remark(entry["seq"], words))

    def _open_day(self, entry: Json) -> None:
        data = entry["data"]
        self.finish()
        opening = self._opening = day_opening.Opening(data["day"]["date"], is_first=not (self._started or self._tables))
        self._started = True
        if is_of_format_1(entry):
            for snapshot in data["tables"]:
                self._check_snapshot(opening, snapshot)
            self._end_opening(opening)
        else:
            same("the tables in it", [], data["tables"], "its format gives")
            self._referee.reach(data["revision"])
            self.days_name_a_revision = True

    def _open_tables_day(self, entry: Json) -> None:
        data = entry["data"]
        if not self._opening:
            raise Fault("No gaming day is opening.")
        stated = data["day"], data["snapshot"]["id"], data["snapshot"]["round"]
        same("its day, table and round", (self._opening.date, entry["table"], entry["round"]), stated)
        self._check_snapshot(self._opening, data["snapshot"])

    def _check_snapshot(self, opening: day_opening.Opening, snapshot: Json) -> None:
        name, theirs = snapshot["id"], day_opening.read_table(self._referee, snapshot)
        opening.tables.append(name)
        if opening.is_first:
            self._tables[name] = theirs
            self._retirements.start_from(snapshot)
        elif name in self._tables:
            self._retirements.check_snapshot(snapshot)
            day_opening.check_table(name, self._with_its_new_rules(name), theirs)

    def _end_opening(self, opening: day_opening.Opening) -> None:
        self._opening = None
        same(f"the tables as gaming day {opening.date} opens", sorted(self._tables), sorted(opening.tables))

    def _with_its_new_rules(self, name: str) -> ReplayedTable:
        """New rules wait until no round is open."""
        table = self._tables[name]
        if table.next_rules and not table.keeps_its_rules():
            kind = day_opening.kind_for(table.next_rules)
            if type(table) is kind:
                table.change_rules(table.next_rules)
            else:
                chips = table.chips
                table = self._tables[name] = kind(self._referee, table.next_rules, table.version, table.number)
                table.chips = chips
        return table

    def _at_a_table(self, entry: Json) -> None:
        kind, data, version, name = entry["type"], entry["data"], entry["version"], entry["table"]
        self._retirements.follow(name, kind)
        if kind == "table.added":
            if name in self._tables:
                raise Fault("That table had been added already.")
            self._tables[name] = day_opening.kind_for(data["rules"])(self._referee, data["rules"])
        table = self._tables[name]
        if version != table.version:
            if version != table.version + 1:
                raise Fault(f"It is version {version} of its table, which was at {table.version}.")
            if table.next_rules:
                table = self._with_its_new_rules(name)
            table.version = version
        if entry["round"] != table.number:
            raise Fault(f"Its table was at round {table.number}.")
        if kind in CLOSES:
            return _close(table, entry)
        if kind in CHIPS_ENTRIES:
            table.add_chips(entry["seq"], kind, data)
        elif kind == "tap.undone":
            table.undo(data["version"])
        elif kind == "table.rules_changed":
            same("the rules before", table.next_rules or table.rules, data["before"])
            same("the rules' version", data["before"]["version"] + 1, data["rules"]["version"])
            table.next_rules, table.after_this_hand = data["rules"], data.get("after_this_hand", False)
        elif kind == "table.closed":
            table.check_waiting()
            same("the chips that are still to move", table.chips.to_move, {})
            table.steps, table.chips = [], ReplayedChips()
            table.start_from(None)
        else:
            if kind == "carry.restated":
                self._check_new_carry(table, entry)
            table.check_entry(entry["seq"], kind, data)
        return table.steps.append((version, kind, data))

    def _check_new_carry(self, table: ReplayedTable, entry: Json) -> None:
        """It comes straight after a correction of the last hand, or else the table is closing."""
        correction, carried = self._last_correction, entry["data"]["carried"]
        if not isinstance(table, ReplayedPoker):
            raise Fault("A banked table carries no pot.")
        place = entry["seq"] - 1, entry["table"], entry["round"] - 1
        if correction and (correction["seq"], correction["table"], correction["round"]) == place:
            self._looking_back(entry, partial(corrections.check_carry, self._earlier, correction, carried))
        else:
            same("the pot carried on", NOTHING_CARRIED, carried)
            table.must_close = True


def _close(table: ReplayedTable, entry: Json) -> None:
    if entry["data"].get("late"):
        raise Fault("A paper round changes no table, so it has no version.")
    same("the rules' version", table.rules["version"], entry["data"]["rules_version"])
    same("the kind of round", table.rules["kind"], entry["data"]["kind"])
    table.leave_chips_to_the_close()
    table.close(entry)
    table.number, table.steps = table.number + 1, []
    table.chips.moved = {}
    table.replay_steps()


def _round_of(entry: Json) -> str:
    """The entry may be one that is at fault, and have anything for its round."""
    number = entry.get("round")
    return round_name(number) if isinstance(number, int) else f"round {number}"
