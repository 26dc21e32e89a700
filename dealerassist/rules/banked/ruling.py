"""The ruling: what was on the table goes in, and who gets what comes out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from dealerassist.common.messages import Sentences, logged, say
from dealerassist.common.money import shares, total
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked import round_fees
from dealerassist.rules.banked.answer import (
    BankedRuling,
    BankersHand,
    BankResult,
    Cover,
    FeesDue,
    Flag,
    HouseResult,
    SeatsHand,
    Settlement,
)
from dealerassist.rules.banked.banks import Banks
from dealerassist.rules.banked.claims import Action, Claim, is_read
from dealerassist.rules.banked.games.base import BankedHand, Outcome
from dealerassist.rules.banked.house import PlayersBank, commission_on, players_bank
from dealerassist.rules.banked.order_of_action import order_of_action
from dealerassist.rules.banked.request import Request
from dealerassist.rules.banked.showdown import Showdown, show_down
from dealerassist.rules.settings import Charts, no_charts, with_chart

# Logged with every round. Raise it whenever a fix changes what any request pays, and see `revisions.py`.
REVISION = 1

_USED_UP = logged("bank-used-up", "No action: the bank was used up before this wager's turn.")
_PARTIAL = logged("partial-cover", "The bank covers {covered:dollars} of {due:dollars}; the rest has no action.")
_OVER_MAXIMUM = logged("over-maximum", "The {excess:dollars} over the maximum has no action.")
_COMMISSION = logged("commission", "A commission of {commission:dollars} comes out of the {win:dollars} win.")

# By seat, spot and bet: what each bank pays it, before any commission. At a house table, the house is the one bank.
FromBanks = dict[tuple[int, int, str | None], list[int]]


@dataclass(frozen=True, slots=True)
class Reckoning:
    """A round settled as far as its hands are known."""

    first_seat: int
    showdown: Showdown
    settlements: tuple[Settlement, ...]
    bank_nets: tuple[int, ...]
    bank_left: int | None
    waiting_for: int | None  # the first unread seat that a bank reaches
    early: tuple[Settlement, ...]  # of the money after it that is paid the same whatever the unread seats hold
    left_after_early: int | None  # `bank_left`, once that is paid too
    sure_wins: tuple[Settlement, ...]  # bonus wins and Envy that wait for their turn, but that no result can change
    from_banks: FromBanks
    players_bank: PlayersBank | None  # at a house table, once every seat is read

    @property
    def certain(self) -> tuple[Settlement, ...]:
        return self.settlements + self.early


def reckon(request: Request, charts: Charts = no_charts) -> Reckoning:
    first_seat = request.game.first_seat(request.banker_seat, request.dice)
    showdown = show_down(request, with_chart(request.options, charts))
    # At a house table the stake covers every wager, and the house pays the bonus bets. So nothing runs short.
    stakes = [] if request.house else [total(stake) for stake in request.banks]
    banks = Banks(stakes, offsetting=request.options["bank_use"] == "net")
    in_order = order_of_action(request, first_seat, showdown)
    settlements: list[Settlement] = []
    from_banks: FromBanks = {}
    waiting: list[Action] = []
    for place, action in enumerate(in_order):
        if not action.is_read and not banks.used_up:
            waiting = in_order[place:]
            break
        settlements += _settle_action(request, banks, action, from_banks)
    after_early = banks.copy() if waiting else banks
    early = _settle_early(request, after_early, waiting, from_banks) if waiting else []
    sure_wins = _sure_wins(request, banks, waiting, from_banks)
    turn = None
    if request.house and not waiting:
        turn = players_bank(request, settlements, _houses_outcome(request, showdown))
    return Reckoning(
        first_seat=first_seat,
        showdown=showdown,
        settlements=tuple(settlements),
        bank_nets=(turn.net if turn else 0,) if request.house else tuple(banks.nets),
        bank_left=banks.left(),
        waiting_for=waiting[0].seat if waiting else None,
        early=tuple(early),
        left_after_early=after_early.left(),
        sure_wins=tuple(sure_wins),
        from_banks=from_banks,
        players_bank=turn,
    )


def _houses_outcome(request: Request, showdown: Showdown) -> Outcome | None:
    return showdown.results[request.house.seat][0].outcome if request.house and request.house.wager else None


def _settle_action(request: Request, banks: Banks, action: Action, from_banks: FromBanks) -> list[Settlement]:
    """It also enters each claim in `from_banks`."""
    rows = []
    for claim in action.claims:
        paid = from_banks.setdefault((action.seat, claim.spot, claim.bet), [0] * len(banks.nets))
        before = banks.nets.copy()
        rows.append(_settle(request, banks, action.seat, claim))
        for bank, net in enumerate(banks.nets):
            paid[bank] += before[bank] - net
    return rows


def _settle_early(request: Request, banks: Banks, waiting: Sequence[Action], from_banks: FromBanks) -> list[Settlement]:
    """What was read out of turn, as far as the bank in action is sure to cover it."""
    rows = []
    most_before = 0
    before_any = banks.copy()
    for action in waiting:
        if not action.is_read or action.waits_for_every_seat:
            most_before += action.most
            continue
        riding = sum(abs(claim.due) for claim in action.claims)
        if before_any.sure_to_cover(most_before, riding):
            rows += [replace(row, bank_left=None) for row in _settle_action(request, banks, action, from_banks)]
        most_before += riding
    return rows


def _sure_wins(request: Request, banks: Banks, waiting: Sequence[Action], from_banks: FromBanks) -> list[Settlement]:
    """As far as the bank in action is sure to cover them. They use none of it yet."""
    rows = []
    most_before = 0
    for action in waiting:
        claims = action.claims if action.waits_for_every_seat else action.decided
        wins = [claim for claim in claims if claim.due > 0]
        if wins and banks.sure_to_cover(most_before, sum(claim.due for claim in wins)):
            settled = _settle_action(request, banks.copy(), action._replace(claims=wins), from_banks)
            rows += [replace(row, bank_left=None) for row in settled]
        most_before += action.most + sum(abs(claim.due) for claim in action.claims)
    return rows


def _settle(request: Request, banks: Banks, seat: int, claim: Claim) -> Settlement:
    reasons = [*claim.reason]
    cover: Cover = "none"
    moved = 0
    if claim.outcome and not banks.used_up:
        moved = banks.settle(claim.due)
        cover = "full" if moved == claim.due else "partial"
        if cover == "partial":
            reasons.append(_PARTIAL(covered=abs(moved), due=abs(claim.due)))
        if claim.over_maximum:
            reasons.append(_OVER_MAXIMUM(excess=claim.over_maximum))
    elif claim.outcome or not reasons:  # a dead hand has its own reason
        reasons.append(_USED_UP())
    commission = commission_on(moved, request) if claim.pays_commission else 0
    net = moved - commission
    if commission:
        reasons.append(_COMMISSION(commission=commission, win=moved))
    return Settlement(
        seat=seat,
        spot=claim.spot,
        hand=claim.hand,
        bet=claim.bet,
        outcome=claim.outcome,
        line=claim.line,
        cover=cover,
        in_play=claim.in_play,
        net=net,
        commission=commission,
        shares=None if isinstance(claim.placed, int) else shares(net, claim.placed, request.limits.chip),
        bank_left=banks.left(),
        reason=Sentences(reasons),
    )


def _as_it_plays(hand: BankedHand) -> str:
    return hand.reset_to or hand.text


def bank_results(request: Request, reckoning: Reckoning) -> tuple[BankResult, ...]:
    if not request.banks:  # the house
        return (BankResult(reckoning.bank_nets[0]),)
    commission = reckoning.players_bank.commission if reckoning.players_bank else 0
    return tuple(
        BankResult(net, None if isinstance(stake, int) else shares(net, stake, request.limits.chip), commission)
        for net, stake in zip(reckoning.bank_nets, request.banks, strict=True)
    )


def house_result(request: Request, reckoning: Reckoning) -> HouseResult | None:
    """The tray takes up all that the players leave. None if the house has no money in the round."""
    if request.banks and not request.house:
        return None
    players = sum(row.net for row in reckoning.settlements) + (reckoning.bank_nets[0] if request.house else 0)
    return HouseResult(-players, _houses_outcome(request, reckoning.showdown))


def _flags(request: Request, showdown: Showdown) -> Iterator[Flag]:
    for seat in request.seats:
        for _, spot, amount in seat.base_wagers(request.game):
            yield from (Flag(flag, seat.seat, spot) for flag in request.limits.flags(amount))
    hands = ({request.banker_seat: showdown.banker} if showdown.banker else {}) | showdown.hands
    for number, hand in hands.items():
        yield from (Flag(flag, number) for flag in hand.flags)
    yield from (Flag(f"ruled-{seat.floor.call}", seat.seat) for seat in request.seats if seat.floor)


def set_the_bankers_hand(request: Request, charts: Charts = no_charts) -> str:
    """The answer to a request with no seats, which asks for the house way."""
    banker = show_down(request, with_chart(request.options, charts)).banker
    if banker is None:
        raise Refusal("bad-request", say("There is nothing to rule on: give seats, or a banker's hand to set."))
    return _as_it_plays(banker)


def rule(request: Request, charts: Charts = no_charts) -> BankedRuling:
    reckoning = reckon(request, charts)
    showdown = reckoning.showdown
    if reckoning.waiting_for:
        raise _unread(request, reckoning.waiting_for, showdown)
    fees = round_fees.collection(request)
    return BankedRuling(
        first_seat=reckoning.first_seat,
        banker=BankersHand(_as_it_plays(showdown.banker) if showdown.banker else None),
        seats=tuple(SeatsHand(seat, _as_it_plays(hand)) for seat, hand in showdown.hands.items()),
        settlements=reckoning.settlements,
        banks=bank_results(request, reckoning),
        fees=FeesDue(fees.players, fees.banks),
        flags=tuple(_flags(request, showdown)),
        house=house_result(request, reckoning),
    )


def _unread(request: Request, number: int, showdown: Showdown) -> Refusal:
    if any(seat.seat == number and is_read(request, seat, showdown) for seat in request.seats):
        why = say("Seat {seat} has a bonus bet that no cards decide. Say what it makes, or nothing.", seat=number)
        return Refusal("bad-request", why)
    return Refusal("bad-request", say("Seat {seat} is unread, but a bank reaches it.", seat=number))
