"""The ruling: what was on the table goes in, and who gets what comes out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from dealerassist.common.messages import Sentences, logged, say
from dealerassist.common.money import down_to_chip, shares, total
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.answer import (
    BankedRuling,
    BankersHand,
    BankResult,
    Cover,
    FeesDue,
    Flag,
    SeatsHand,
    Settlement,
)
from dealerassist.rules.banked.banks import Banks
from dealerassist.rules.banked.games.base import BankedHand, Result
from dealerassist.rules.banked.request import Request, Seat
from dealerassist.rules.banked.showdown import Showdown, show_down
from dealerassist.rules.settings import Charts, no_charts, with_chart

# Logged with every round. Raise it whenever a fix changes what any request pays, and see `revisions.py`.
REVISION = 1

_FORFEIT = logged("forfeited", "The floor forfeited this wager.")
_USED_UP = logged("bank-used-up", "No action: the bank was used up before this wager's turn.")
_PARTIAL = logged("partial-cover", "The bank covers {covered:dollars} of {due:dollars}; the rest has no action.")
_OVER_MAXIMUM = logged("over-maximum", "The {excess:dollars} over the maximum has no action.")
_COMMISSION = logged("commission", "A commission of {commission:dollars} comes out of the {win:dollars} win.")


@dataclass(frozen=True, slots=True)
class Collection:
    spots: dict[tuple[int, int], int]  # by seat and spot
    each_bank: int
    banks_paying: int

    @property
    def banks(self) -> int:
        return self.each_bank * self.banks_paying

    @property
    def rates(self) -> tuple[tuple[int, int], ...]:
        """Each fee, and how many pay it."""
        counts = Counter(self.spots.values())
        if self.banks_paying > 0:
            counts[self.each_bank] += self.banks_paying
        return tuple(sorted((fee, count) for fee, count in counts.items() if fee))

    @property
    def players(self) -> int:
        return sum(self.spots.values())

    @property
    def total(self) -> int:
        return self.players + self.banks


@dataclass(frozen=True, slots=True)
class Reckoning:
    """A round settled as far as its hands are known."""

    first_seat: int
    showdown: Showdown
    settlements: tuple[Settlement, ...]
    bank_nets: tuple[int, ...]
    bank_left: int | None
    waiting_for: int | None  # the first unread seat that a bank reaches


def collection(request: Request) -> Collection:
    in_play = {(s.seat, spot): request.limits.in_play(w) for s in request.seats for spot, w in s.wagers.items()}
    free = {(seat.seat, spot) for seat in request.seats for spot in seat.free}
    spots = {spot: 0 if spot in free else request.fees.for_spot(cents) for spot, cents in in_play.items()}
    banks_paying = len(request.banks) - len(set(request.free_banks))
    return Collection(spots, each_bank=request.fees.for_bank(in_play.values()), banks_paying=banks_paying)


def reckon(request: Request, charts: Charts = no_charts) -> Reckoning:
    first_seat = request.game.first_seat(request.banker_seat, request.dice)
    showdown = show_down(request, with_chart(request.options, charts))
    banks = Banks([total(stake) for stake in request.banks], offsetting=request.options["bank_use"] == "net")
    seats = {seat.seat: seat for seat in request.seats if seat.wagers}
    settlements: list[Settlement] = []
    waiting_for = None
    for number in request.game.around_from(first_seat):
        if number not in seats:
            continue
        seat = seats[number]
        results = showdown.results.get(number)
        if results is None and not seat.floor and not banks.used_up:
            waiting_for = number
            break
        for hand, result in enumerate(results or (None,), 1):
            for spot in seat.wagers:
                if hand == 1 or spot not in seat.not_following:
                    settlements.append(_settle(request, banks, seat, spot, hand, _as_ruled(seat, spot, result)))
    return Reckoning(first_seat, showdown, tuple(settlements), tuple(banks.nets), banks.left(), waiting_for)


def _as_ruled(seat: Seat, spot: int, result: Result | None) -> Result | None:
    """The floor changes a hand's outcome, and never how much is riding on it."""
    doubled = result is not None and result.doubled
    if spot in seat.forfeited:
        return Result("lose", (_FORFEIT(),), doubled)
    if seat.floor:
        return Result(seat.floor.outcome, (seat.floor.reason,), doubled) if seat.floor.outcome else None
    return result


def _due(request: Request, in_play: int, result: Result) -> int:
    if result.natural:
        pays, to = request.options["natural_pays"]
        return down_to_chip(in_play * pays // to, request.limits.chip)
    return {"win": in_play, "push": 0, "lose": -in_play}[result.outcome]


def _settle(request: Request, banks: Banks, seat: Seat, spot: int, hand: int, result: Result | None) -> Settlement:
    chip = request.limits.chip
    wager = seat.wagers[spot]
    within = request.limits.in_play(wager)
    in_play = 2 * within if result and result.doubled and spot not in seat.not_following else within
    reasons = [*result.reason] if result else []
    cover: Cover = "none"
    moved = 0
    if result is None and seat.floor:
        reasons.append(seat.floor.reason)
    elif result is None or banks.used_up:
        reasons.append(_USED_UP())
    else:
        due = _due(request, in_play, result)
        moved = banks.settle(due)
        cover = "full" if moved == due else "partial"
        if cover == "partial":
            reasons.append(_PARTIAL(covered=abs(moved), due=abs(due)))
        if within < total(wager) and hand == 1:
            reasons.append(_OVER_MAXIMUM(excess=total(wager) - within))
    commission = down_to_chip(max(moved, 0) * request.options["commission_bp"] // 10_000, chip)
    net = moved - commission
    if commission:
        reasons.append(_COMMISSION(commission=commission, win=moved))
    return Settlement(
        seat=seat.seat,
        spot=spot,
        hand=hand,
        outcome=result.outcome if result else None,
        cover=cover,
        in_play=in_play,
        net=net,
        commission=commission,
        shares=None if isinstance(wager, int) else shares(net, wager, chip),
        bank_left=banks.left(),
        reason=Sentences(reasons),
    )


def _as_it_plays(hand: BankedHand) -> str:
    return hand.reset_to or hand.text


def bank_results(request: Request, reckoning: Reckoning) -> tuple[BankResult, ...]:
    if not request.banks:  # the house
        return (BankResult(reckoning.bank_nets[0]),)
    return tuple(
        BankResult(net, None if isinstance(stake, int) else shares(net, stake, request.limits.chip))
        for net, stake in zip(reckoning.bank_nets, request.banks, strict=True)
    )


def _flags(request: Request, showdown: Showdown) -> Iterator[Flag]:
    for seat in request.seats:
        for spot, wager in seat.wagers.items():
            yield from (Flag(flag, seat.seat, spot) for flag in request.limits.flags(wager))
    hands = ({request.banker_seat: showdown.banker} if showdown.banker else {}) | showdown.hands
    for number, hand in hands.items():
        yield from (Flag(flag, number) for flag in hand.flags)
    yield from (Flag(f"ruled-{seat.floor.call}", seat.seat) for seat in request.seats if seat.floor)


def set_the_bankers_hand(request: Request, charts: Charts = no_charts) -> str:
    """The answer to a request with no seats, which asks for the house way."""
    banker = show_down(request, with_chart(request.options, charts)).banker
    if banker is None:
        raise Refusal("bad-request", "There is nothing to rule on: give seats, or a banker's hand to set.")
    return _as_it_plays(banker)


def rule(request: Request, charts: Charts = no_charts) -> BankedRuling:
    reckoning = reckon(request, charts)
    if reckoning.waiting_for:
        raise Refusal("bad-request", say("Seat {seat} is unread, but a bank reaches it.", seat=reckoning.waiting_for))
    showdown = reckoning.showdown
    fees = collection(request)
    return BankedRuling(
        first_seat=reckoning.first_seat,
        banker=BankersHand(_as_it_plays(showdown.banker) if showdown.banker else None),
        seats=tuple(SeatsHand(seat, _as_it_plays(hand)) for seat, hand in showdown.hands.items()),
        settlements=reckoning.settlements,
        banks=bank_results(request, reckoning),
        fees=FeesDue(fees.players, fees.banks),
        flags=tuple(_flags(request, showdown)),
    )
