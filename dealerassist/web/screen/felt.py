"""The table as the dealer sees it."""

from dataclasses import dataclass

from dealerassist.rules.money import dollars
from dealerassist.rules.ruling import Collection, Reckoning, Settlement
from dealerassist.table import rotation, standing
from dealerassist.table.calls import verdict
from dealerassist.table.event import Names
from dealerassist.table.prompt import way_round
from dealerassist.table.state import Table, Wager, amount_of, total_of

_PASSED = {"no-wager": "No wager last hand", "two-hands": "Has banked twice", "seat-two-hands": "Has banked twice"}
_FLAGS = {"below-minimum": "under min", "above-maximum": "over max"}


@dataclass(frozen=True, slots=True)
class Line:
    """One spot: its wager, or what to do with it."""

    text: str
    note: str = ""
    style: str = ""


@dataclass(frozen=True, slots=True)
class SeatView:
    number: int
    name: str | None
    marks: tuple[str, ...]
    lines: tuple[Line, ...]
    note: str
    is_next: bool


@dataclass(frozen=True, slots=True)
class Felt:
    seats: list[SeatView]
    banking: str
    stakes: list[str]
    bank_left: int | None
    dice: int | None
    direction: int
    way_round: str
    collection: Collection | None


def banking(table: Table, names: Names) -> str:
    """Who banks, and for how many hands."""
    banker, run = table.round.banker, table.play.past.run
    if banker:
        hand = table.play.past.hands_banked(banker.patron) + 1
        of = f" of {rotation.MOST_HANDS}" if hand <= rotation.MOST_HANDS else " running"
        return f"Seat {banker.seat} ({names.patron(banker.patron)}) banks, hand {hand}{of}"
    if run:
        hands = "one hand" if run.hands == 1 else f"{run.hands} hands"
        return f"Seat {run.seat} ({names.patron(run.patron)}) has banked {hands}"
    return "Nobody has banked yet"


def felt(table: Table, reckoning: Reckoning | None, names: Names) -> Felt:
    round = table.round
    offers = [] if round.banker else rotation.offers(table)
    up_next = reckoning.waiting_for if reckoning else next((o.seat for o in offers if not o.passed_over), None)
    passed = {o.seat: _PASSED.get(o.passed_over or "", "") for o in offers if o.seated}
    return Felt(
        [
            _seat(table, seat, reckoning, names, passed.get(seat, ""), seat == up_next)
            for seat in range(1, table.game.seats + 1)
        ],
        banking(table, names),
        [dollars(total_of(bank.parts)) for bank in round.banks],
        reckoning.bank_left if reckoning else None,
        round.dice,
        table.game.direction,
        way_round(table),
        standing.collection(table) if round.wagers else None,
    )


def _seat(table: Table, seat: int, reckoning: Reckoning | None, names: Names, note: str, is_next: bool) -> SeatView:
    round, patron = table.round, table.play.seats.get(seat)
    rows = [row for row in reckoning.settlements if row.seat == seat] if reckoning else []
    marks = {"BANK": round.is_banker(seat), "ACTION": bool(reckoning and reckoning.first_seat == seat)}
    lines = [
        *(
            Line(dollars(total_of(b.parts)), f"bank {n}", "stake")
            for n, b in enumerate(round.banks, 1)
            if b.seat == seat
        ),
        *(_line(table, wager, [row for row in rows if row.spot == wager.spot]) for wager in round.wagers_at(seat)),
    ]
    note = note or ("No backline" if seat in table.play.no_backline and len(lines) < 3 else "")
    name = names.patron(patron) if patron else None
    return SeatView(seat, name, tuple(mark for mark, on in marks.items() if on), tuple(lines), note, is_next)


def _line(table: Table, wager: Wager, rows: list[Settlement]) -> Line:
    amount = dollars(total_of(wager.parts))
    if not rows:
        flags = [_FLAGS[flag] for flag in table.rules.limits.flags(amount_of(wager.parts))]
        kinds = {"back": wager.spot > 1, "pool": len(wager.parts) > 1}
        note = ", ".join(flags or [kind for kind, applies in kinds.items() if applies])
        return Line(amount, note, "flagged" if flags else "")
    row = rows[0]
    alone = len(table.round.wagers_at(wager.seat)) == 1
    note = "partial" if row.cover == "partial" else amount if alone and not row.net else ""
    return Line(verdict(row), note, style_of(row))


def style_of(row: Settlement) -> str:
    return "none" if row.cover == "none" else str(row.outcome)
