"""The state of a table as a `day.opened` gives it, held against itself and against the entries before it."""

from dealerassist.audit.hash_checks import Fault, Json, same
from dealerassist.audit.replay.banked import FollowedBanked
from dealerassist.audit.replay.poker import FollowedPoker
from dealerassist.audit.replay.replayed_table import ReplayedTable, nonzero
from dealerassist.audit.replay.rulings import Referee
from dealerassist.table.event import read_event


def kind_for(rules: Json) -> type[FollowedBanked] | type[FollowedPoker]:
    return FollowedPoker if "files" in rules else FollowedBanked


def read_table(referee: Referee, state: Json) -> ReplayedTable:
    """A state has the table twice: as `play`, and as a `base` with the `steps` that can be undone. They must agree."""
    table = kind_for(state["rules"])(referee, state["rules"], state["version"], state["number"])
    table.next_rules, table.latest = state["next_rules"], dict(state["news"])
    table.told = {(seat, spot): net for seat, spot, net in state["told"]}
    table.start_from(state["play"])
    play = table.gist(0)
    table.steps = [(step["version"], kind, data) for step in state["steps"] for kind, data in step["events"]]
    table.start_from(state["base"])
    same(f"table {state['id']}", table.gist(len(table.steps)), play, "its own steps give")
    return table


def check_table(name: str, ours: ReplayedTable, theirs: ReplayedTable) -> None:
    what = f"table {name}"
    same(what, _outline(ours), _outline(theirs))
    same(what, ours.gist(len(ours.steps)), theirs.gist(len(theirs.steps)))
    if theirs.steps:
        before_theirs = sum(version < theirs.steps[0][0] for version, _, _ in ours.steps)
        same(what, ours.gist(before_theirs), theirs.gist(0))
    for version, kind, data in theirs.steps:
        if not any(step[:2] == (version, kind) and _same_event(kind, step[2], data) for step in ours.steps):
            raise Fault(f"For {what}, it has a {kind} at version {version} that the earlier entries do not.")
    for kind, data in theirs.latest.items():
        if kind not in ours.latest or not _same_event(kind, ours.latest[kind], data):
            raise Fault(f"For {what}, it tells the dealer of a {kind} that the earlier entries do not.")


def _outline(table: ReplayedTable) -> Json:
    rules = {"rules": table.rules, "next rules": table.next_rules}
    return {"version": table.version, "round": table.number, **rules, "told": nonzero(table.told)}


def _same_event(kind: str, ours: Json, theirs: Json) -> bool:
    """A later version may have written out a field that has a default."""
    return ours == theirs or read_event(kind, ours) == read_event(kind, theirs)
