"""What a correction changes, in words: for those who sign it, and in the reasons of its payments."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from dealerassist.common.messages import Sentences, logged
from dealerassist.common.money import dollars
from dealerassist.room.corrections import poker
from dealerassist.room.corrections.figures import Figures
from dealerassist.rules.banked.answer import BankedRuling, Settlement
from dealerassist.rules.banked.bets import name_of, name_of_line
from dealerassist.rules.banked.bets.base import NOTHING
from dealerassist.rules.banked.request import from_json
from dealerassist.rules.banked.showdown import dealers_reading
from dealerassist.table.closing import why_forgone
from dealerassist.table.event import Names
from dealerassist.table.parties import THE_TABLE
from dealerassist.table.payouts import place
from dealerassist.table.wagers import Parts

# By the code of the sentence that would put the result down to the dealer.
_CORRECTED = {
    "read-win": logged("corrected-win", "A correction gives a win."),
    "read-push": logged("corrected-push", "A correction gives a push."),
    "read-loss": logged("corrected-loss", "A correction gives a loss."),
    "read-natural": logged("corrected-natural", "A correction gives a natural."),
    "read-surrender": logged("corrected-surrender", "A correction gives a surrender."),
}
_OF_A_POKER_HAND = {
    "board": "the board",
    "up_cards": "the up cards",
    "button": "the button",
    "checked": "the seats that checked",
    "legs": "the seats with a leg",
}


def with_corrected_readings(played: Figures, after: Figures) -> Figures:
    """A ruling says "The dealer read a win" of any result that is given in words. That is kept only where it is so."""
    if not (played.request and after.request and isinstance(after.ruling, BankedRuling)):
        return after
    was, now = from_json(played.request), from_json(after.request)
    read = {seat.seat: dealers_reading(was.game, seat.hand) for seat in was.seats}
    changed = {seat.seat for seat in now.seats if dealers_reading(now.game, seat.hand) != read.get(seat.seat)}
    rows = tuple(_as_corrected(row) if row.seat in changed else row for row in after.ruling.settlements)
    return replace(after, ruling=replace(after.ruling, settlements=rows))


def _as_corrected(row: Settlement) -> Settlement:
    reasons = [_CORRECTED[code]() if (code := each.wording.code) in _CORRECTED else each for each in row.reason]
    return replace(row, reason=Sentences(reasons))


def what_changes(before: Figures, after: Figures, names: Names) -> list[tuple[str, str, str]]:
    """Each thing that differs, with what it was and what it becomes. Neither round is void."""
    was, now = dict(_statements(before)), dict(_statements(after))
    found = [(what, was.get(what, "none"), now.get(what, "none")) for what in now | was]
    owners = {(wager.seat, wager.spot): _owners(wager.parts, names) for wager in before.wagers}
    for wager in after.wagers if after.kind == "banked" else ():
        at = (wager.seat, wager.spot)
        found.append((f"the owner of the wager on {place(*at)}", owners.get(at, "none"), _owners(wager.parts, names)))
    return [(what, old, new) for what, old, new in found if old != new]


def _statements(figures: Figures) -> Iterator[tuple[str, str]]:
    """All that a correction can restate."""
    assert figures.request
    if figures.kind == "poker":
        yield from _of_poker(figures, figures.request)
    elif figures.ruling:
        yield from _of_a_banked_round(figures, figures.request)
    for each in figures.forgone:
        whose = "the hand" if each.payer == THE_TABLE else each.payer
        yield f"the waiver for {whose}", why_forgone(each.reason)


def _of_a_banked_round(figures: Figures, written: dict[str, Any]) -> Iterator[tuple[str, str]]:
    request = from_json(written)
    yield "the dice", str(request.dice)
    yield "the banker's hand", request.banker_hand or "none"
    if request.coup:
        yield "the coup", str(request.game.coup_readings.get(request.coup, request.coup))
    yield "whether the banker's hand pushes every wager", "yes" if request.banker_pushes else "no"
    if house := request.house:
        yield "the house's wager", dollars(house.wager) if house.wager else "none: it co-banks"
        yield "the house's hand", house.hand if house.wager else "none"
    for seat in request.seats:
        yield f"seat {seat.seat}'s hand", seat.hand or "none"
        for bet, line in seat.makes.items():
            if line != NOTHING:
                yield f"the line of {name_of(bet)} at seat {seat.seat}", str(name_of_line(bet, line))
        if seat.floor:
            yield f"the ruling on seat {seat.seat}", f"{seat.floor.call}: {seat.floor.outcome or 'no action'}"
        for _, spot, _ in seat.base_wagers(request.game):
            if spot in seat.forfeited:
                yield f"the forfeit of {place(seat.seat, spot)}", "forfeited"
            if spot in seat.not_following:
                yield f"the choice of {place(seat.seat, spot)}", "stays out"
    for wager in figures.wagers:
        where = place(wager.seat, wager.spot)
        yield f"the wager on {where}", _amounts(wager.parts) + (f" on {name_of(wager.side)}" if wager.side else "")
        for each in wager.bonus:
            yield f"the {name_of(each.bet)} bet on {where}", dollars(each.amount)
    for number, bank in enumerate(figures.banks, 1):
        yield f"bank {number}", _amounts(bank.parts)


def _of_poker(figures: Figures, request: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for wager in figures.wagers:
        if wager.spot == 1:
            yield f"seat {wager.seat}'s hand", poker.written(request, wager.seat)
            yield f"what seat {wager.seat} put in", _amounts(wager.parts)
        else:
            yield f"seat {wager.seat}'s penalties", _amounts(wager.parts)
    for name, what in _OF_A_POKER_HAND.items():
        if value := request.get(name):
            yield what, ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    yield "the pot's other chips", dollars(poker.other_chips(figures))
    yield "what was in before the draw", dollars(request.get("before_draw", 0))
    yield "the flop or draw", "not reached" if figures.no_flop else "reached"


def _owners(parts: Parts, names: Names) -> str:
    return " + ".join(names.patron(part.patron) if part.patron else "not named" for part in parts)


def _amounts(parts: Parts) -> str:
    return " + ".join(dollars(part.amount) for part in parts)
