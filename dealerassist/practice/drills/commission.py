"""Commission: on a winning wager, and on the net win of a player who banks at a house table."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from dealerassist.common.messages import say
from dealerassist.common.money import dollars
from dealerassist.practice.drills import wagers
from dealerassist.practice.drills.drill import SearchingDrill, Setup
from dealerassist.practice.drills.questions import Amount, Grid, Question, Text
from dealerassist.practice.drills.rounds import BANKERS_SEAT, request_of, seat_with
from dealerassist.rules.banked.house import PlayersBank, least_stake
from dealerassist.rules.banked.request import House, Request
from dealerassist.rules.banked.ruling import Reckoning, reckon
from dealerassist.rules.settings import PLAYER_BANKING
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.events import AnyRules

_BASIS_POINTS = 10_000


@dataclass(frozen=True, slots=True)
class Round:
    request: Request
    reckoning: Reckoning
    asks_for_the_payment: bool  # and not for the commission itself


class Commission(SearchingDrill[Round]):
    id = "commission"
    name = say("Commission")

    def applies_to(self, rules: AnyRules) -> bool:
        return isinstance(rules, BankedRules) and rules.options["commission_bp"] > 0

    def deal(self, setup: Setup, luck: Random) -> Round:
        a_player_may_bank = setup.banked.house_bank and setup.options.get(PLAYER_BANKING.name) == "on"
        request = _a_players_bank(setup, luck) if a_player_may_bank and luck.random() < 0.5 else _a_win(setup, luck)
        return Round(request, reckon(request), asks_for_the_payment=luck.random() < 0.5)

    def cases_in(self, setup: Setup, dealt: Round) -> Iterator[str]:
        bank, house, row = dealt.reckoning.players_bank, dealt.request.house, dealt.reckoning.settlements[0]
        if bank and house:
            yield "bank-does-not-win" if bank.net <= 0 else "bank-wins" if house.wager else "co-bank-wins"
        elif not setup.game.takes_commission(row.bet):
            yield "side-without-commission"
        elif wagers.the_maximum(dealt.request):
            yield "over-maximum"
        else:
            is_exact = row.in_play * setup.options["commission_bp"] == row.commission * _BASIS_POINTS
            yield f"{'exact' if is_exact else 'rounded'}-{'payment' if dealt.asks_for_the_payment else 'commission'}"

    def about(self, setup: Setup, dealt: Round) -> Question:
        rows = wagers.rows_of(setup, dealt.request, dealt.reckoning.settlements)
        facts = (*wagers.the_commission(setup), *wagers.the_maximum(dealt.request))
        if dealt.reckoning.players_bank and dealt.request.house:
            return _about_the_bank(dealt.reckoning.players_bank, dealt.request.house, rows, facts)
        row = dealt.reckoning.settlements[0]
        pay = say("How much do you pay {place:place}?", place=[row.seat, row.spot])
        return Amount(
            line=pay if dealt.asks_for_the_payment else say("How much is the commission?"),
            grid=Grid(wagers.HEADINGS, tuple(rows)),
            facts=facts,
            cents=row.net if dealt.asks_for_the_payment else row.commission,
            why=(*wagers.about_the_money(row), *(() if row.commission else (say("No commission is due."),))),
        )


def _about_the_bank(bank: PlayersBank, house: House, rows: list[tuple[Text, ...]], facts: tuple[Text, ...]) -> Question:
    why = [say("Against the players, the bank's result is {net:signed_dollars}.", net=bank.against_the_players)]
    if house.wager:
        rows = [(say("The house"), dollars(house.wager), wagers.OUTCOMES[house.hand]), *rows]
        why.append(say("Against the house, it is {net:signed_dollars}.", net=bank.against_the_house))
    else:
        why.append(say("The house co-banks, so half of that is the banker's."))
    due = say("The commission on the net win is {amount:dollars}.", amount=bank.commission)
    return Amount(
        line=say("How much commission does the banker pay?"),
        headline=say("A player banks") if house.wager else say("A player co-banks with the house"),
        grid=Grid(wagers.HEADINGS, tuple(rows)),
        facts=(*facts, say("The banker pays commission once, on a net win.")),
        cents=bank.commission,
        why=(*why, due if bank.commission else say("No commission is due.")),
    )


def _a_win(setup: Setup, luck: Random) -> Request:
    limits = setup.rules.limits
    in_odd_chips = luck.random() < 0.3
    cents = wagers.within(limits, luck, limits.chip) if in_odd_chips else wagers.now_and_then_too_much(limits, luck)
    side = luck.choice([*setup.game.sides]) if setup.game.has_coup else None
    return request_of(setup, [seat_with(wagers.some_seats(setup, luck)[0], cents, "win", side)], bankers=side)


def _a_players_bank(setup: Setup, luck: Random) -> Request:
    """The house gives up its place as banker, and plays from its own seat."""
    banker, *numbers = wagers.some_seats(setup, luck)
    seats, _ = wagers.read_seats(setup, numbers, luck)
    house = House(BANKERS_SEAT, None)
    if luck.random() < 0.6:
        house = House(BANKERS_SEAT, wagers.within(setup.rules.limits, luck), luck.choice([*wagers.OUTCOMES]))
    request = replace(request_of(setup, seats), banker_seat=banker, house=house)
    return replace(request, banks=(least_stake(request),))
