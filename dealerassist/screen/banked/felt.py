"""The table as the dealer sees it."""

from dataclasses import dataclass, replace

from dealerassist.common.money import dollars, signed_dollars
from dealerassist.rules.banked.answer import Settlement
from dealerassist.rules.banked.round_fees import Collection
from dealerassist.rules.banked.ruling import Reckoning
from dealerassist.screen.felt import Drawing, Line, SeatView, settled_line, short
from dealerassist.table.banked import live_ruling, rotation, rotation_clock
from dealerassist.table.banked.chips import spot_owner
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.chips.wording import ChipWords
from dealerassist.table.commands import Context
from dealerassist.table.event import Names
from dealerassist.table.payouts import payment, verdict
from dealerassist.table.wagers import Wager, amount_of, total_of

_PASSED = {
    "no-wager": "No wager last hand",
    "two-hands": "Has banked twice",
    "seat-two-hands": "Has banked twice",
    "staff": "Staff may not bank",
    "stopped": "Cannot restart",
}
_FLAGS = {"below-minimum": "under min", "above-maximum": "over max"}


@dataclass(frozen=True, slots=True)
class Felt(Drawing):
    middle = "bank"
    banking: str
    stakes: list[str]
    bank_left: int | None
    dice: int | None
    up_card: str | None
    direction: int
    way_round: str
    collection: Collection | None
    seconds_to_rotate: int | None


def banking(table: BankedTable, names: Names) -> str:
    """Who banks, and for how many hands."""
    banker = table.round.banker
    run = table.play.past.run
    if banker and banker.patron is None:
        return "The house banks"
    if banker and banker.patron:
        of = f" of {rotation.MAX_HANDS}" if banker.hand <= rotation.MAX_HANDS else " running"
        who = f"Seat {banker.seat}" if banker.seated else f"Seat {banker.seat}'s backliner"
        return f"{who} ({short(names.patron(banker.patron))}) banks, hand {banker.hand}{of}"
    if run:
        hands = "one hand" if run.hands == 1 else f"{run.hands} hands"
        return f"Seat {run.seat} ({short(names.patron(run.patron))}) has banked {hands}"
    return "Nobody has banked yet"


def felt(table: BankedTable, context: Context, reckoning: Reckoning | None, names: Names) -> Felt:
    round = table.round
    due = rotation_clock.deadline(table)
    offers = [] if round.banker else rotation.offers(table, context)
    up_next = reckoning.waiting_for if reckoning else next((o.seat for o in offers if not o.passed_over), None)
    if table.hold or table.resume_due or not table.box or (round.unclaimed and not round.banker):  # play is paused
        up_next = None
    passed = {o.seat: _PASSED.get(o.passed_over or "", "") for o in offers if o.seated}
    return Felt(
        [
            _seat(table, seat, reckoning, names, passed.get(seat, ""), seat == up_next)
            for seat in range(1, table.game.seats + 1)
        ],
        banking(table, names),
        [dollars(total_of(bank.parts)) for bank in round.banks],
        reckoning.left_after_early if reckoning else None,
        round.dice,
        round.up_card if round.banker and round.banker.seat not in round.hands else None,
        table.game.direction,
        table.game.way_round,
        live_ruling.collection(table) if round.wagers else None,
        int((due - context.now).total_seconds()) if due else None,
    )


def _seat(
    table: BankedTable, seat: int, reckoning: Reckoning | None, names: Names, note: str, is_next: bool
) -> SeatView:
    round = table.round
    patron = table.play.seats.get(seat)
    rows = [row for row in reckoning.certain if row.seat == seat] if reckoning else []
    marks = {"BANK": round.is_banker(seat), "ACTION": bool(reckoning and reckoning.first_seat == seat)}
    lines = [
        *(
            Line(
                dollars(total_of(b.parts)),
                f"bank {n}" if b.parts[0].patron == patron or b.parts[1:] else "backliner's bank",
                "stake",
            )
            for n, b in enumerate(round.banks, 1)
            if b.seat == seat
        ),
        *(_line(table, wager, [row for row in rows if row.spot == wager.spot]) for wager in round.wagers_at(seat)),
    ]
    note = f"Floor: {round.ruled[seat].call}" if seat in round.ruled else note
    if seat in round.results and not rows:
        note = note or "Waits for its turn"
    note = note or ("No backline" if seat in table.play.no_backline and len(lines) < 3 else "")
    name = short(names.patron(patron)) if patron else "House" if round.is_banker(seat) else None
    return SeatView(seat, name, tuple(mark for mark, on in marks.items() if on), tuple(lines), note, is_next)


def _line(table: BankedTable, wager: Wager, rows: list[Settlement]) -> Line:
    tally = table.chips.of_round(table.number).get(spot_owner(table, wager.seat, wager.spot))
    back = ["back"] if wager.spot > 1 else []
    if tally and tally.to_move:
        return Line(str(ChipWords(table).instruction(tally)), ", ".join([*back, "to put right"]), "to-move")
    if not rows:
        flags = [_FLAGS[flag] for flag in table.rules.limits.flags(amount_of(wager.parts))]
        pool = ["pool"] if len(wager.parts) > 1 else []
        return Line(dollars(total_of(wager.parts)), ", ".join(flags or back + pool), "flagged" if flags else "")
    net = sum(row.net for row in rows)
    style = "win" if net > 0 else "lose" if net else "push"
    banks = [str(ChipWords(table).legs(tally.assumed))] if tally and tally.assumed and table.round.banks[1:] else []
    if tally and net and (tally.questioned or not tally.assumed):
        line = settled_line(net, tally, is_an_order=False)
        return replace(line, note=", ".join([*back, line.note, *banks]))
    if rows[1:]:
        return Line(str(payment(net)) if net else "EVEN", ", ".join([*back, _each_hand(rows), *banks]), style)
    return Line(str(verdict(rows[0])), ", ".join([*_notes(table, wager, rows[0]), *banks]), style_of(rows[0]))


def _each_hand(rows: list[Settlement]) -> str:
    return "in all: " + " ".join(signed_dollars(row.net) for row in rows)


def _notes(table: BankedTable, wager: Wager, row: Settlement) -> list[str]:
    """The one that matters most, if there is any."""
    if row.cover == "partial":
        return ["partial"]
    if row.cover == "full" and row.in_play < total_of(wager.parts):
        return ["to max"]
    if wager.spot > 1 and row.cover != "none":
        return ["back"]
    is_alone = len(table.round.wagers_at(wager.seat)) == 1
    return [dollars(total_of(wager.parts))] if is_alone and not row.net else []


def style_of(row: Settlement) -> str:
    return "none" if row.cover == "none" else str(row.outcome)
