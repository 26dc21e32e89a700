"""A table that names a fee schedule must charge what that schedule's latest entry says."""

from dealerassist.audit.hash_checks import Fault, Json, same
from dealerassist.common.json_forms import read_json_as, write_json
from dealerassist.table.poker.rules import PokerRules


class ReplayedSchedules:
    """A schedule whose entries are not among those being read is not checked."""

    def __init__(self) -> None:
        self._latest: dict[int, Json] = {}
        self._retired: set[int] = set()

    def follow(self, kind: str, data: Json) -> None:
        if kind == "fee_schedule.added":
            self._add(data["schedule"])
        elif kind == "fee_schedule.changed":
            self._change(data["before"], data["schedule"])
        elif kind == "fee_schedule.retired":
            self._retired.add(data["label"]["id"])
        elif kind in ("table.added", "table.rules_changed") and data["rules"].get("fee_schedule"):
            self._check_rules(data["rules"])
        if kind == "table.rules_changed" and data.get("by_the_floor"):
            self._check_approved(data["before"], data["rules"])

    def _add(self, schedule: Json) -> None:
        if schedule["label"]["id"] in self._latest:
            raise Fault("That fee schedule had been added already.")
        self._latest[schedule["label"]["id"]] = schedule

    def _change(self, before: Json, schedule: Json) -> None:
        number = schedule["label"]["id"]
        same("the fee schedule before", self._latest.get(number, before), before)
        same("the fee schedule's version", before["label"]["version"] + 1, schedule["label"]["version"])
        self._latest[number] = schedule

    def _check_rules(self, rules: Json) -> None:
        label = rules["fee_schedule"]
        if label["id"] in self._retired:
            raise Fault("Its fee schedule had been retired.")
        if schedule := self._latest.get(label["id"]):
            same("the fee schedule", schedule["label"], label)
            same("the fees", schedule["fees"], _fees_of(rules), "its fee schedule gives")

    def _check_approved(self, before: Json, rules: Json) -> None:
        """The floor may change only the limits and the fees, and only to those of a schedule."""
        same("the rest of the rules", _apart_from_terms(before), _apart_from_terms(rules))
        if schedule := self._latest.get(rules["fee_schedule"]["id"]):
            approved = schedule.get("approved_for", {"limits": [], "games": []})
            limits = {"min": rules["limits"]["min"], "max": rules["limits"]["max"]}
            if limits not in approved["limits"] or rules["game_id"] not in (approved["games"] or [rules["game_id"]]):
                raise Fault("Its fee schedule is not approved for that game at those limits.")


def _apart_from_terms(rules: Json) -> Json:
    terms = {"version", "limits", "fee_schedule", "fees", *_fees_of(rules)}
    return {name: value for name, value in rules.items() if name not in terms} | {"chip": rules["limits"]["chip"]}


def _fees_of(rules: Json) -> Json:
    """As a schedule's entry has them: it spells out the fees that a poker table's rules leave out."""
    if rules["kind"] == "banked":
        return dict(rules["fees"])
    return write_json(read_json_as(PokerRules, rules).fees)
