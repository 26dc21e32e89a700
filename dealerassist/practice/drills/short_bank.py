"""Paying against a bank that runs out, and against a second bank behind it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from dealerassist.common.messages import Message, say
from dealerassist.common.money import dollars, down_to_chip, signed_dollars, total
from dealerassist.practice.drills import wagers
from dealerassist.practice.drills.drill import SearchingDrill, Setup
from dealerassist.practice.drills.questions import Amount, Grid, Question, Text
from dealerassist.practice.drills.rounds import request_of
from dealerassist.rules.banked.answer import Settlement
from dealerassist.rules.banked.request import Request
from dealerassist.rules.banked.ruling import Reckoning, reckon
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.events import AnyRules

_USE = {
    "gross": say("Whatever a bank wins or pays uses it up."),
    "net": say("A bank's wins and losses offset each other."),
}
_BANK_2_WAITS = say("Bank 2 has action only once bank 1 is used up.")


@dataclass(frozen=True, slots=True)
class ShortRound:
    request: Request
    reckoning: Reckoning
    place: int  # in order of action, of the wager that is asked about

    @property
    def row(self) -> Settlement:
        return self.reckoning.settlements[self.place]

    def from_banks(self, row: Settlement) -> list[int]:
        return self.reckoning.from_banks[row.seat, row.spot, row.bet]


def _deal(setup: Setup, banks: int, luck: Random) -> ShortRound:
    seats, coup = wagers.read_seats(setup, wagers.some_seats(setup, luck), luck)
    request = request_of(setup, seats, bankers=coup)
    action = sum(request.limits.in_play(seat.base_wagers(setup.game)[0].amount) for seat in seats)
    unit = wagers.usual_unit(request.limits.chip)
    stakes = [max(unit, down_to_chip(action * luck.randint(15, 90) // 100 // banks, unit)) for _ in range(banks)]
    request = replace(request, banks=tuple(stakes))
    return ShortRound(request, reckon(request), luck.randrange(1, len(seats)))


def _facts(setup: Setup, dealt: ShortRound) -> list[Text]:
    return [
        _USE[setup.options["bank_use"]],
        say("The wagers are in order of action. For no action, answer 0."),
        *wagers.the_maximum(dealt.request),
    ]


def _grid(setup: Setup, dealt: ShortRound) -> Grid:
    return Grid(wagers.HEADINGS, tuple(wagers.rows_of(setup, dealt.request, dealt.reckoning.settlements)), dealt.place)


def _a_player_banks(rules: AnyRules) -> bool:
    """At a house table, even a player's bank must cover every wager."""
    return isinstance(rules, BankedRules) and not rules.house_bank


class ShortBank(SearchingDrill[ShortRound]):
    id = "short-bank"
    name = say("A short bank")

    def applies_to(self, rules: AnyRules) -> bool:
        return _a_player_banks(rules)

    def deal(self, setup: Setup, luck: Random) -> ShortRound:
        return _deal(setup, 1, luck)

    def cases_in(self, setup: Setup, dealt: ShortRound) -> Iterator[str]:
        row, before = dealt.row, dealt.reckoning.settlements[: dealt.place]
        if row.outcome == "push":
            return
        yield f"{row.outcome}-with-{row.cover}-cover"
        if row.cover == "partial" and any(each.outcome == "push" for each in before):
            yield "after-a-push"
        if row.cover == "partial" and {"win", "lose"} <= {each.outcome for each in before}:
            yield "after-a-win-and-a-loss"

    def about(self, setup: Setup, dealt: ShortRound) -> Question:
        row, grid, stake = dealt.row, _grid(setup, dealt), total(dealt.request.banks[0])
        if row.outcome == "win":
            line = say("How much do you pay {place:place}?", place=[row.seat, row.spot])
        else:
            line = say("How much do you take from {place:place}?", place=[row.seat, row.spot])
        worked = tuple(
            (*cells, signed_dollars(each.net), dollars(each.bank_left or 0))
            for cells, each in zip(grid.rows, dealt.reckoning.settlements, strict=True)
        )
        stakes = say("The banker stakes {amount:dollars}", amount=stake)
        return Amount(
            line=line,
            headline=stakes,
            grid=grid,
            facts=(*_facts(setup, dealt), *wagers.the_commission(setup)),
            cents=abs(row.net),
            why=(*_in_full(row), *wagers.about_the_money(row)),
            worked=Grid((*grid.headings, say("Paid"), say("Bank left")), worked, dealt.place),
        )


def _in_full(row: Settlement) -> list[Message]:
    return [say("The bank covers all of it.")] if row.cover == "full" else []


class SecondBank(SearchingDrill[ShortRound]):
    id = "second-bank"
    name = say("A second bank")

    def applies_to(self, rules: AnyRules) -> bool:
        return _a_player_banks(rules)

    def deal(self, setup: Setup, luck: Random) -> ShortRound:
        return _deal(setup, 2, luck)

    def cases_in(self, setup: Setup, dealt: ShortRound) -> Iterator[str]:
        row = dealt.row
        first, second = dealt.from_banks(row)
        if row.outcome == "push":
            return
        if not second:
            yield "not-reached" if first else "used-up"
        elif first:
            yield f"{row.outcome}-across-both"
        else:
            yield f"{row.outcome}-with-{row.cover}-cover"

    def about(self, setup: Setup, dealt: ShortRound) -> Question:
        row, grid = dealt.row, _grid(setup, dealt)
        if row.outcome == "win":
            line = say("How much does bank 2 pay seat {seat}?", seat=row.seat)
        else:
            line = say("How much does bank 2 take from seat {seat}?", seat=row.seat)
        first, second = map(total, dealt.request.banks)
        worked = tuple(
            (*cells, *(dollars(abs(cents)) for cents in dealt.from_banks(each)))
            for cells, each in zip(grid.rows, dealt.reckoning.settlements, strict=True)
        )
        before_commission = [say("Leave out the commission.")] if setup.options["commission_bp"] else []
        return Amount(
            line=line,
            headline=say("Bank 1 stakes {first:dollars}, and bank 2 {second:dollars}", first=first, second=second),
            grid=grid,
            facts=(_BANK_2_WAITS, *_facts(setup, dealt), *before_commission),
            cents=abs(dealt.from_banks(row)[1]),
            why=(_BANK_2_WAITS, *wagers.about_the_money(row)),
            worked=Grid((*grid.headings, *(say("Bank {number}", number=n) for n in (1, 2))), worked, dealt.place),
        )
