"""The table as the dealer sees it."""

from dataclasses import dataclass

from dealerassist.common.messages import say
from dealerassist.common.money import dollars
from dealerassist.rules.banked.round_fees import Collection
from dealerassist.rules.banked.ruling import Reckoning
from dealerassist.screen.banked import seat_lines
from dealerassist.screen.felt import Drawing, Line, SeatView, short
from dealerassist.screen.language import tr, words
from dealerassist.table.banked import bonus_readings, rotation, rotation_clock
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.commands import Context
from dealerassist.table.event import Names
from dealerassist.table.wagers import total_of

RING = 14  # places, of which a table with fewer seats uses the middle ones
# Translators: what the floor has ruled a hand to be.
_FLOOR_CALLS = {"foul": say("foul"), "dead": say("dead"), "illegal-draw": say("illegal-draw")}
_PASSED = {
    "no-wager": say("No wager last hand"),
    "two-hands": say("Has banked twice"),
    "seat-two-hands": say("Has banked twice"),
    "staff": say("Staff may not bank"),
    "stopped": say("Cannot restart"),
}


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
    is_a_ring: bool  # the seats are small, and leave the middle to the coup

    def position(self, seat: int) -> str:
        return f"ring ring-{seat + (RING - len(self.seats)) // 2}" if self.is_a_ring else f"at-{seat}"


def banking(table: BankedTable, names: Names) -> str:
    """Who banks, and for how many hands."""
    banker = table.round.banker
    run = table.play.past.run
    if banker and banker.patron is None:
        return tr("The house banks")
    if banker and banker.patron and table.round.house:
        seat, name = banker.seat, short(names.patron(banker.patron))
        if table.round.house.wager:
            return tr("Seat {seat} ({name}) banks, for one hand", seat=seat, name=name)
        return tr("Seat {seat} ({name}) co-banks, for one hand", seat=seat, name=name)
    if banker and banker.patron:
        who = tr("Seat {seat}", seat=banker.seat) if banker.seated else tr("Seat {seat}'s backliner", seat=banker.seat)
        name = short(names.patron(banker.patron))
        if banker.hand <= rotation.MAX_HANDS:
            return tr(
                "{who} ({name}) banks, hand {hand} of {most}",
                who=who,
                name=name,
                hand=banker.hand,
                most=rotation.MAX_HANDS,
            )
        return tr("{who} ({name}) banks, hand {hand} running", who=who, name=name, hand=banker.hand)
    if run:
        name = short(names.patron(run.patron))
        if run.hands == 1:
            return tr("Seat {seat} ({name}) has banked one hand", seat=run.seat, name=name)
        return tr("Seat {seat} ({name}) has banked {count} hands", seat=run.seat, name=name, count=run.hands)
    return tr("Nobody has banked yet")


def felt(table: BankedTable, context: Context, reckoning: Reckoning | None, names: Names) -> Felt:
    round = table.round
    due = rotation_clock.deadline(table)
    offers = [] if round.banker else rotation.offers(table, context)
    up_next = reckoning.waiting_for if reckoning else next((o.seat for o in offers if not o.passed_over), None)
    if reckoning and table.game.has_coup:
        up_next = None
    if table.hold or table.resume_due or not table.box or (round.unclaimed and not round.banker):  # play is paused
        up_next = None
    passed = {o.seat: words(_PASSED.get(o.passed_over or "", "")) for o in offers if o.seated}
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
        words(table.game.way_round),
        table.collection if round.wagers else None,
        int((due - context.now).total_seconds()) if due else None,
        table.game.has_coup,
    )


def _seat(
    table: BankedTable, seat: int, reckoning: Reckoning | None, names: Names, note: str, is_next: bool
) -> SeatView:
    round = table.round
    patron = table.play.seats.get(seat)
    rows = [row for row in reckoning.certain if row.seat == seat] if reckoning else []
    # Translators: small marks on the seat that banks, and on the seat that is settled first.
    marks = {tr("BANK"): round.is_banker(seat), tr("ACTION"): bool(reckoning and reckoning.first_seat == seat)}
    lines = [
        *(
            Line(
                dollars(total_of(b.parts)),
                tr("bank {bank}", bank=n) if b.parts[0].patron == patron or b.parts[1:] else tr("backliner's bank"),
                "stake",
            )
            for n, b in enumerate(round.banks, 1)
            if b.seat == seat and not (reckoning and reckoning.players_bank)
        ),
        *seat_lines.of_the_house_turn(table, reckoning, seat),
        *seat_lines.of_the_wagers(table, reckoning, seat),
    ]
    note = tr("Floor: {call}", call=_FLOOR_CALLS[round.ruled[seat].call]) if seat in round.ruled else note
    note = note or ", ".join(map(words, bonus_readings.own_lines(table, seat)))
    if seat in round.results and round.wagers_at(seat) and not rows:
        note = note or tr("Waits for its turn")
    note = note or (tr("No backline") if seat in table.play.no_backline and len(lines) < 3 else "")
    name = short(names.patron(patron)) if patron else tr("House") if table.is_houses_seat(seat) else None
    return SeatView(seat, name, tuple(mark for mark, on in marks.items() if on), tuple(lines), note, is_next)
