"""A table as a day's opening gives it, held against itself and against the entries before it."""

from dataclasses import dataclass, field

from dealerassist.audit.hash_checks import Fault, Json, same
from dealerassist.audit.replay.banked import ReplayedBanked
from dealerassist.audit.replay.chips import ReplayedChips
from dealerassist.audit.replay.poker import ReplayedPoker
from dealerassist.audit.replay.replayed_table import ReplayedTable
from dealerassist.audit.replay.rulings import Referee
from dealerassist.table.event import read_event, typed_fields


@dataclass
class Opening:
    """A gaming day whose tables are being listed."""

    date: str
    is_first: bool  # of the replay, so there is nothing to hold its tables against
    tables: list[str] = field(default_factory=list)


def kind_for(rules: Json) -> type[ReplayedBanked] | type[ReplayedPoker]:
    return ReplayedPoker if rules["kind"] == "poker" else ReplayedBanked


def read_table(referee: Referee, snapshot: Json) -> ReplayedTable:
    """A snapshot has the table twice: as it stands, and as it was before the entries that can still be undone."""
    same("the kind of table", snapshot["rules"]["kind"], snapshot["kind"], "its rules give")
    table = kind_for(snapshot["rules"])(referee, snapshot["rules"], snapshot["version"], snapshot["round"])
    table.next_rules = snapshot["next_rules"]
    table.after_this_hand = snapshot.get("after_this_hand", False)
    table.chips = ReplayedChips(snapshot)
    table.start_from(snapshot["position"])
    as_it_stands = table.money_state(0)
    table.steps = [(each["version"], each["type"], each["data"]) for each in snapshot["undoable"]]
    table.start_from(snapshot["before_undoable"])
    same(f"table {snapshot['id']}", table.money_state(len(table.steps)), as_it_stands, "its own steps give")
    return table


def check_table(name: str, ours: ReplayedTable, theirs: ReplayedTable) -> None:
    what = f"table {name}"
    same(what, _outline(ours), _outline(theirs))
    same(what, ours.money_state(len(ours.steps)), theirs.money_state(len(theirs.steps)))
    if theirs.steps:
        before_theirs = sum(version < theirs.steps[0][0] for version, _, _ in ours.steps)
        same(what, ours.money_state(before_theirs), theirs.money_state(0))
    for version, kind, data in theirs.steps:
        if not any(step[:2] == (version, kind) and _same_event(kind, step[2], data) for step in ours.steps):
            raise Fault(f"For {what}, it has a {kind} at version {version} that the earlier entries do not.")


def _outline(table: ReplayedTable) -> Json:
    rules = {"rules": table.rules, "next rules": table.next_rules}
    return {
        "version": table.version,
        "round": table.number,
        **rules,
        "whether they wait for this hand": table.after_this_hand,
        "chips that have moved": table.chips.moved,
        "chips that are still to move": table.chips.to_move,
    }


def _same_event(kind: str, ours: Json, theirs: Json) -> bool:
    """Apart from notes, which a snapshot leaves out."""
    no_notes = dict.fromkeys(typed_fields(kind), "")
    return ours == theirs or read_event(kind, ours | no_notes) == read_event(kind, theirs | no_notes)
