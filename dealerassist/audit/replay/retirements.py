"""A table is retired only while it is closed, and nothing is dealt there until it is brought back."""

from dealerassist.audit.hash_checks import Fault, Json, same
from dealerassist.audit.replay.earlier_entries import CLOSES
from dealerassist.table.event import EVENT_TYPES
from dealerassist.table.events import PlayEvent

# Corrections and paper rounds are not among these: a retired table's past can still be put right.
_ONLY_IN_SERVICE = frozenset(
    {kind for kind, event in EVENT_TYPES.items() if issubclass(event, PlayEvent)}
    | {*CLOSES, "table.opened", "dealer.arrived", "table.rules_changed", "table.retired"}
)


class ReplayedRetirements:
    def __init__(self) -> None:
        self._open: set[str] = set()  # the tables that have a drop box on
        self._retired: set[str] = set()

    def start_from(self, snapshot: Json) -> None:
        """A table as the first day of the replay opens."""
        if snapshot["box"]:
            self._open.add(snapshot["id"])
        if snapshot.get("retired"):
            self._retired.add(snapshot["id"])

    def check_snapshot(self, snapshot: Json) -> None:
        name = snapshot["id"]
        same(f"whether table {name} is retired", name in self._retired, snapshot.get("retired", False))

    def follow(self, table: str, kind: str) -> None:
        """An entry that changes this table."""
        if table in self._retired and kind in _ONLY_IN_SERVICE:
            raise Fault(f"Its table had been retired, so it takes no {kind}.")
        if kind == "table.opened":
            self._open.add(table)
        elif kind == "table.closed":
            self._open.discard(table)
        elif kind == "table.retired":
            if table in self._open:
                raise Fault("Its table was open, so it could not be retired.")
            self._retired.add(table)
        elif kind == "table.reinstated":
            if table not in self._retired:
                raise Fault("Its table had not been retired.")
            self._retired.remove(table)
