"""The collection: a fee for each wager and each bank."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from dealerassist.common.messages import say
from dealerassist.common.money import dollars, total
from dealerassist.practice.drills import wagers
from dealerassist.practice.drills.drill import SearchingDrill, Setup
from dealerassist.practice.drills.questions import Amount, Grid, Question, Text
from dealerassist.practice.drills.rounds import request_of, seat_with
from dealerassist.rules.banked import round_fees
from dealerassist.rules.banked.request import UNREAD, Placed, Request, Seat
from dealerassist.rules.fees import Bands
from dealerassist.screen import chip_pad
from dealerassist.table.banked.rule_card import collection_lines
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.events import AnyRules


class Collection(SearchingDrill[Request]):
    id = "collection"
    name = say("The collection")

    def applies_to(self, rules: AnyRules) -> bool:
        if not isinstance(rules, BankedRules):
            return False
        return any(fee for _, fee in (*rules.fees.player, *(() if rules.house_bank else rules.fees.banker)))

    def deal(self, setup: Setup, luck: Random) -> Request:
        seats = [_seat(setup, number, luck) for number in sorted(wagers.some_seats(setup, luck))]
        banks = 0 if setup.banked.house_bank else luck.choice((1, 1, 2))
        presets = chip_pad.stake_presets(setup.rules.limits)
        return request_of(setup, seats, [luck.choice(presets[:8]) for _ in range(banks)])

    def cases_in(self, setup: Setup, dealt: Request) -> Iterator[str]:
        placed = [wager for _, wager in _wagers_in(dealt)]
        action = sum(dealt.limits.in_play(wager.amount) for wager in placed)
        yield f"{len(dealt.banks)}-banks"
        if dealt.banks:
            yield f"banks-fee-{dealt.fees.for_bank([action])}"
        if any(wager.spot > 1 for wager in placed):
            yield "backline"
        if any(wager.amount in _edges(dealt.fees.player, dealt.limits.chip) for wager in placed):
            yield "edge-of-a-band"
        if action < sum(total(wager.amount) for wager in placed):
            yield "over-maximum"

    def about(self, setup: Setup, dealt: Request) -> Question:
        fees, placed = round_fees.collection(dealt), _wagers_in(dealt)
        rows: list[tuple[Text, ...]] = [
            (say("{place:place}", place=[seat, wager.spot]), dollars(total(wager.amount))) for seat, wager in placed
        ]
        rows += [(say("Bank {number}", number=n), dollars(total(stake))) for n, stake in enumerate(dealt.banks, 1)]
        each_pays = [*(fee for _, _, fee in fees.wagers), *[fees.each_bank] * fees.banks_paying]
        headings = (wagers.SEAT, say("Amount"))
        why = [say("The wagers pay {fees}.", fees=" + ".join(dollars(fee) for _, _, fee in fees.wagers))]
        if fees.banks:
            action = sum(dealt.limits.in_play(wager.amount) for _, wager in placed)
            why.append(say("In play: {amounts:and}.", amounts=[dollars(action)]))
            why.append(say("Each bank pays {fee:dollars}.", fee=fees.each_bank))
        return Amount(
            line=say("How much is the collection?"),
            grid=Grid(headings, tuple(rows)),
            facts=(*collection_lines(setup.banked)[: 2 if dealt.banks else 1], *wagers.the_maximum(dealt)),
            cents=fees.total,
            why=tuple(why),
            worked=Grid(
                (*headings, say("Fee")), tuple((*row, dollars(fee)) for row, fee in zip(rows, each_pays, strict=True))
            ),
        )


def _edges(bands: Bands, chip: int) -> list[int]:
    """The least wager in each band but the first, and the greatest below it."""
    least = [-(-start // chip) * chip for start, _ in bands if start]
    return [*least, *(cents - chip for cents in least)]


def _seat(setup: Setup, number: int, luck: Random) -> Seat:
    rules, limits = setup.banked, setup.rules.limits
    edges = [cents for cents in _edges(rules.fees.player, limits.chip) if cents and not limits.flags(cents)]
    cents = luck.choice(edges) if edges and luck.random() < 0.15 else wagers.now_and_then_too_much(limits, luck)
    side = luck.choice([*setup.game.sides]) if setup.game.has_coup else None
    seat = seat_with(number, cents, UNREAD, side)
    if rules.options["spots"] == 1 or luck.random() > 0.15:
        return seat
    backline = wagers.within(limits, luck)
    if side:
        return replace(seat, bets=(*seat.bets, Placed(side, 2, backline)))
    return replace(seat, wagers=seat.wagers | {2: backline})


def _wagers_in(request: Request) -> list[tuple[int, Placed]]:
    return [(seat.seat, wager) for seat in request.seats for wager in seat.base_wagers(request.game)]
