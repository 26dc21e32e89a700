"""Which entries are exceptions, of what kind, and how much each kind matters."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, get_args

from dealerassist.audit.entry import Entry
from dealerassist.reports.definitions.trays import OCCASIONS
from dealerassist.room.proof_events import BoxCounted
from dealerassist.table.chips.ledger import BOXES
from dealerassist.table.floor_events import Counted

Rank = Literal["high", "medium", "low"]
RANKS: tuple[Rank, ...] = get_args(Rank)

# A tap out of turn, a slip of the finger, or the step before a signature.
_ROUTINE_REFUSALS = (
    "out-of-order",
    "stale",
    "no-change",
    "seat-taken",
    "seat-empty",
    "bad-request",
    "impossible-hand",
    "name-needed",
    "needs-supervisor",
    "at-a-table",
)


def _is_more_than_routine(entry: Entry) -> bool:
    codes = entry.data["counts"] if entry.type == "refusals.summarised" else [entry.data.get("code")]
    return any(code not in _ROUTINE_REFUSALS for code in codes)


@dataclass(frozen=True, slots=True)
class Kind:
    name: str
    rank: Rank
    types: tuple[str, ...]
    applies_to: Callable[[Entry], object] = lambda entry: True  # among the entries of those types


def _is_a_void(entry: Entry) -> bool:
    return entry.type == "round.voided" or bool(entry.data["figures"]["kind"] == "void")


def _puts_chips_in_doubt(entry: Entry) -> bool:
    """Postings do if they lower what a box should hold."""
    if entry.type == "chips.lapsed":
        return True
    return any(posting["other"] in BOXES and posting["cents"] > 0 for posting in entry.data["postings"])


def _tray_differs(entry: Entry) -> bool:
    count = entry.event
    return isinstance(count, Counted) and bool(count.over)


def _box_differs(entry: Entry) -> bool:
    count = entry.event
    return isinstance(count, BoxCounted) and count.is_past_the_threshold


def _drops_a_bar(entry: Entry) -> bool:
    return bool(entry.data.get("off_holder") or entry.data.get("off_guest"))


# An entry is of the first kind that applies to it.
_KINDS = (
    Kind("void", "high", ("round.voided", "round.corrected"), _is_a_void),
    Kind("correction", "high", ("round.corrected", "difference.resolved", "transfer.corrected", "buy_in.corrected")),
    Kind("chips", "high", ("chips.lapsed", "chips.posted"), _puts_chips_in_doubt),
    Kind("tray variance", "high", tuple(OCCASIONS), _tray_differs),
    Kind("recount", "high", ("box.counted",), lambda entry: entry.data["was"] is not None),
    Kind("box variance", "high", ("box.counted",), _box_differs),
    Kind("dropped bar", "high", ("patron.unlinked",), _drops_a_bar),
    Kind("own count", "high", ("report.signed_off",), lambda entry: entry.data.get("own_counts")),
    Kind(
        "the log",
        "high",
        ("alarm.raised", "alarm.acknowledged", "origin.started", "derived.rebuilt", "days.refiled"),
        lambda entry: entry.data.get("why") != "opened",
    ),
    Kind(
        "late entry",
        "medium",
        ("round.settled", "round.collected", "play.resumed", "sheets.recovered", "buy_in.entered_late"),
        lambda entry: entry.type not in ("round.settled", "round.collected") or entry.data.get("late"),
    ),
    Kind("undone buy-in", "medium", ("buy_in.undone",)),
    Kind(
        "signed change",
        "medium",
        ("wager.set", "bonus.set", "house_wager.set", "stake.set", "tap.undone", "round.collected"),
        lambda entry: entry.data.get("signed_by"),
    ),
    Kind(
        "floor ruling",
        "medium",
        ("fee.waived", "wager.forfeited", "hand.ruled", "leg.set", "carry.restated", "patron.barred", "deck.defective"),
    ),
    Kind("undone link", "medium", ("patron.unlinked",)),
    Kind("barred record", "medium", ("patron.identified",), lambda entry: entry.data.get("under")),
    Kind("dispute", "medium", ("dispute.opened", "dispute.decided", "dispute.recorded")),
    Kind("refusal", "medium", ("command.refused", "refusals.summarised"), _is_more_than_routine),
    Kind("failed login", "medium", ("login.failed",)),
    Kind("limit change", "medium", ("table.rules_changed",), lambda entry: entry.data.get("by_the_floor")),
    Kind(
        "setting change",
        "medium",
        (
            "room.changed",
            "table.rules_changed",
            "table.retired",
            "table.reinstated",
            "chart.loaded",
            "game.loaded",
            "fee_schedule.changed",
            "fee_schedule.retired",
            "qualification.given",
            "qualification.removed",
            "staff.changed",
            "staff.secrets_reset",
            "staff.unlocked",
            "tablet.revoked",
            "login.started",
        ),
        lambda entry: entry.type != "login.started" or entry.data["how"] == "token",
    ),
    Kind("routine refusal", "low", ("command.refused", "refusals.summarised")),
    Kind(
        "set-up",
        "low",
        (
            *("origin.started", "table.added", "fee_schedule.added"),
            *("staff.added", "staff.secret_chosen", "tablet.added"),
            *("section.set", "section.removed"),
        ),
    ),
)
KINDS = {kind.name: kind for kind in _KINDS}


def kind_of(entry: Entry) -> Kind | None:
    return next((kind for kind in _KINDS if entry.type in kind.types and kind.applies_to(entry)), None)
