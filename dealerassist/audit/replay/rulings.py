"""Ruling a logged round again, by the revision of the rules that it names. Wording is never compared."""

from collections.abc import Callable
from dataclasses import fields, replace
from operator import attrgetter
from typing import NamedTuple, TypeVar

from dealerassist.audit.hash_checks import Fault, Json, same
from dealerassist.common.json_forms import write_json
from dealerassist.common.money import dollars
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked import ruling
from dealerassist.rules.banked.answer import BankedRuling, Settlement
from dealerassist.rules.banked.request import Request, from_json
from dealerassist.rules.banked.round_fees import Collection
from dealerassist.rules.revisions import REVISIONS, Revision
from dealerassist.table.closing import round_name
from dealerassist.table.parties import Party, bank_number, wager_at
from dealerassist.table.payouts import place

MAX_NOTES = 1000
BY_THE_RULES = "the rules give"
_FIELDS = (
    "seat",
    "spot",
    "hand",
    "outcome",
    "cover",
    "net",
    "commission",
    "shares",
    "in_play",
    "bank_left",
    "bet",
    "line",
)
_BANKED_RULING = {each.name for each in fields(BankedRuling)}
_fields_of = attrgetter(*_FIELDS)

Row = tuple[object, ...]


class Remark(NamedTuple):
    """Something to be said of an entry that is no fault."""

    seq: int
    words: str


class Referee:
    """Rules rounds again in the log's order, and keeps the revisions from going backwards."""

    def __init__(self) -> None:
        self.revision = 1  # the latest that the log has used
        self.rounds = 0
        self.notes: list[Remark] = []

    def reach(self, revision: int) -> None:
        if revision not in REVISIONS:
            raise Fault(f"It names revision {revision} of the rules, and this verifier knows up to {ruling.REVISION}.")
        if revision < self.revision:
            raise Fault(f"It names revision {revision} of the rules, but the log had already reached {self.revision}.")
        self.revision = revision

    def rule_again(self, entry: Json, figures: Json) -> None:
        """A fault unless its revision gives just these figures. If today's rules give others, that is noted."""
        revision = entry["data"]["revision"]
        self.reach(revision)
        self.rounds += 1
        same("the kind of ruling", figures["kind"], figures["ruling"]["kind"], "its round gives")
        check = _check_banked if figures["kind"] == "banked" else _check_poker
        check(REVISIONS[revision], figures)
        if revision < ruling.REVISION and len(self.notes) < MAX_NOTES:
            try:
                check(REVISIONS[ruling.REVISION], figures)
            except (Fault, Refusal) as difference:
                words = (
                    f"Entry {entry['seq']} (table {entry['table']}, {round_name(entry['round'])}): {difference} "
                    f"It was paid as revision {revision} of the rules gave, which has since been fixed."
                )
                self.notes.append(Remark(entry["seq"], words))


_Result = TypeVar("_Result")


def by_any_revision(oldest: int, check: Callable[[Revision], _Result]) -> _Result:
    """For an entry that names no revision. It holds if any does that the log had not yet left behind."""
    for revision in range(oldest, ruling.REVISION):
        try:
            return check(REVISIONS[revision])
        except (Fault, Refusal):
            continue
    return check(REVISIONS[ruling.REVISION])


def ruled_row(settlement: Settlement) -> Row:
    return _fields_of(settlement)


def logged_row(row: Json) -> Row:
    """As `ruled_row`. The log leaves out what is empty."""
    shared = row.get("shares")
    return (
        row["seat"],
        row["spot"],
        row["hand"],
        row.get("outcome"),
        row["cover"],
        row["net"],
        row.get("commission", 0),
        shared and tuple(shared),
        row["in_play"],
        row.get("bank_left"),
        row.get("bet"),
        row.get("line"),
    )


def check_rows(settlements: tuple[Settlement, ...], rows: list[Json]) -> None:
    if len(settlements) != len(rows):
        raise Fault(f"The rules give {len(settlements)} settlements, and the log has {len(rows)}.")
    for ours, row in zip(settlements, rows, strict=True):
        if ruled_row(ours) != logged_row(row):
            raise Fault(
                f"For {place(ours.seat, ours.spot)} the rules give {_shown(ruled_row(ours))}, "
                f"and the log has {_shown(logged_row(row))}{_over_or_short(row['net'] - ours.net)}."
            )


def _shown(row: Row) -> str:
    return ", ".join(f"{name} {value}" for name, value in zip(_FIELDS, row, strict=True) if value is not None)


def _over_or_short(cents: int) -> str:
    return f": {'over' if cents > 0 else 'short'} {dollars(abs(cents))}" if cents else ""


def _check_banked(rules: Revision, figures: Json) -> None:
    request, logged = from_json(figures["request"]), figures["ruling"]
    reckoning = rules.reckon(request)
    if reckoning.waiting_for:
        raise Fault(f"Seat {reckoning.waiting_for} is unread, but a bank reaches it.")
    if logged.keys() | {"house"} != _BANKED_RULING:
        raise Fault(f"A banked round's ruling has {', '.join(sorted(_BANKED_RULING))}, and nothing else.")
    check_rows(reckoning.settlements, logged["settlements"])
    banks = [*map(write_json, ruling.bank_results(request, reckoning))]
    same("the banks", banks, logged["banks"], BY_THE_RULES)
    house = ruling.house_result(request, reckoning)
    same("the house's result", house and write_json(house), logged.get("house"), BY_THE_RULES)
    fees = check_fees(rules, request, figures)
    same("the fees", {"players": fees.players, "banks": fees.banks}, logged["fees"], BY_THE_RULES)


def check_fees(rules: Revision, request: Request, figures: Json) -> Collection:
    """A banked round's collection, its rates, and the fees that were not taken."""
    fees = rules.collection(request)
    same("the collection", fees.total, figures["collection"])
    same("the rates", fees.rates, tuple(map(tuple, figures["rates"])))
    unpaid = [(seat.seat, spot) for seat in request.seats for spot in seat.free]
    if unpaid or request.free_banks or figures["forgone"]:
        due = rules.collection(replace(request, seats=tuple(replace(seat, free=()) for seat in request.seats)))
        forgone = [(wager_at(*at).id, due.spots[at]) for at in unpaid]
        forgone += [(bank_number(bank).id, due.each_bank) for bank in request.free_banks]
        found = [(Party(**each["payer"]).id, each["fee"]) for each in figures["forgone"]]
        same("the fees not taken", sorted(forgone), sorted(found))
    return fees


def _check_poker(rules: Revision, figures: Json) -> None:
    check_awards(rules, figures["request"], figures["ruling"])
    from_seats = sum(each["fee"] for each in figures.get("from_seats", ()) if each["what"] != "jackpot")
    from_the_pot = figures["collection"] - from_seats
    same("the collection", figures["ruling"].get("collection", from_the_pot), from_the_pot)


def check_awards(rules: Revision, request: Json, logged: Json) -> None:
    ours = write_json(rules.rule_poker(request))
    if ours == logged:
        return
    due, paid = ({award["seat"]: award["cents"] for award in each["awards"]} for each in (ours, logged))
    for seat in due | paid:
        if off := paid.get(seat, 0) - due.get(seat, 0):
            raise Fault(
                f"For seat {seat} the rules give {dollars(due.get(seat, 0))}, and the log has "
                f"{dollars(paid.get(seat, 0))}{_over_or_short(off)}."
            )
    same("the ruling", without_wording(ours), without_wording(logged), BY_THE_RULES)


def without_wording(value: object) -> object:
    if isinstance(value, dict):
        return {name: without_wording(each) for name, each in value.items() if name not in ("reason", "cards", "flags")}
    return [*map(without_wording, value)] if isinstance(value, list) else value
