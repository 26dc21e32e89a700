"""The ruling: what was on the table goes in, and who gets what comes out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace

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

FromBanks = dict[tuple[int, int], list[int]]  # by seat and spot: what each bank pays it, before any commission


@dataclass(frozen=True, slots=True)
class Collection:
    spots: dict[tuple[int, int], int]  # by seat and spot
    each_bank: int
    banks_paying: int
    free_banks: tuple[int, ...]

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
    early: tuple[Settlement, ...]  # of the seats after it that are paid the same whatever the unread ones hold
    left_after_early: int | None  # `bank_left`, once those are paid too
    from_banks: FromBanks

    @property
    def certain(self) -> tuple[Settlement, ...]:
        return self.settlements + self.early


def collection(request: Request) -> Collection:
    in_play = {(s.seat, spot): request.limits.in_play(w) for s in request.seats for spot, w in s.wagers.items()}
    free = {(seat.seat, spot) for seat in request.seats for spot in seat.free}
    spots = {spot: 0 if spot in free else request.fees.for_spot(cents) for spot, cents in in_play.items()}
    banks_paying = len(request.banks) - len(set(request.free_banks))
    return Collection(spots, request.fees.for_bank(in_play.values()), banks_paying, request.free_banks)


def reckon(request: Request, charts: Charts = no_charts) -> Reckoning:
    first_seat = request.game.first_seat(request.banker_seat, request.dice)
    showdown = show_down(request, with_chart(request.options, charts))
    banks = Banks([total(stake) for stake in request.banks], offsetting=request.options["bank_use"] == "net")
    by_number = {seat.seat: seat for seat in request.seats if seat.wagers}
    in_order = [by_number[number] for number in request.game.around_from(first_seat) if number in by_number]
    settlements: list[Settlement] = []
    from_banks: FromBanks = {}
    waiting: list[Seat] = []
    for place, seat in enumerate(in_order):
        if _is_unread(seat, showdown) and not banks.used_up:
            waiting = in_order[place:]
            break
        settlements += _settle_seat(request, banks, seat, showdown, from_banks)
    after_early = deepcopy(banks) if any(not _is_unread(s, showdown) for s in waiting) else None
    early = _settle_early(request, after_early, waiting, showdown, from_banks) if after_early else []
    return Reckoning(
        first_seat=first_seat,
        showdown=showdown,
        settlements=tuple(settlements),
        bank_nets=tuple(banks.nets),
        bank_left=banks.left(),
        waiting_for=waiting[0].seat if waiting else None,
        early=tuple(early),
        left_after_early=(after_early or banks).left(),
        from_banks=from_banks,
    )


def _is_unread(seat: Seat, showdown: Showdown) -> bool:
    return seat.seat not in showdown.results and not seat.floor


def _hands_and_spots(seat: Seat, showdown: Showdown) -> Iterator[tuple[int, int, Result | None]]:
    """In order of action, each with its result."""
    for hand, result in enumerate(showdown.results.get(seat.seat) or (None,), 1):
        for spot in seat.wagers:
            if hand == 1 or spot not in seat.not_following:
                yield hand, spot, _as_ruled(seat, spot, result)


def _settle_seat(
    request: Request, banks: Banks, seat: Seat, showdown: Showdown, from_banks: FromBanks
) -> list[Settlement]:
    """It also enters the seat in `from_banks`."""
    rows = []
    for hand, spot, result in _hands_and_spots(seat, showdown):
        paid = from_banks.setdefault((seat.seat, spot), [0] * len(banks.nets))
        before = banks.nets.copy()
        rows.append(_settle(request, banks, seat, spot, hand, result))
        for bank, net in enumerate(banks.nets):
            paid[bank] += before[bank] - net
    return rows


def _settle_early(
    request: Request, banks: Banks, waiting: Sequence[Seat], showdown: Showdown, from_banks: FromBanks
) -> list[Settlement]:
    """The seats that were read out of turn, as far as the bank in action is sure to cover them."""
    rows = []
    most_before = 0
    before_any = deepcopy(banks)
    for seat in waiting:
        if _is_unread(seat, showdown):
            most_before += _most_riding(request, seat)
            continue
        riding = sum(
            abs(_due(request, _in_play(request, seat, spot, result), result))
            for _, spot, result in _hands_and_spots(seat, showdown)
            if result
        )
        if before_any.sure_to_cover(most_before, riding):
            rows += [replace(row, bank_left=None) for row in _settle_seat(request, banks, seat, showdown, from_banks)]
        most_before += riding
    return rows


def _most_riding(request: Request, seat: Seat) -> int:
    """The most that an unread seat can win or lose: with every hand of a split doubled, or with a natural."""
    game = request.game
    most = 0
    for wager in seat.wagers.values():
        in_play = request.limits.in_play(wager)
        raised = in_play * game.max_hands * 2 if game.max_hands > 1 else in_play
        natural = _due(request, in_play, Result("win", (), natural=True)) if game.has_naturals else 0
        most += max(raised, natural)
    return most


def _in_play(request: Request, seat: Seat, spot: int, result: Result | None) -> int:
    within = request.limits.in_play(seat.wagers[spot])
    return 2 * within if result and result.doubled and spot not in seat.not_following else within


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
    in_play = _in_play(request, seat, spot, result)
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
