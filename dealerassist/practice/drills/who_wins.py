"""Which hand wins."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from dealerassist.common.messages import say
from dealerassist.practice.drills import hands
from dealerassist.practice.drills.drill import SearchingDrill, Setup, codes_in
from dealerassist.practice.drills.questions import Choice, Question
from dealerassist.practice.drills.rounds import settle
from dealerassist.practice.drills.wagers import ABOUT_MONEY, OUTCOMES
from dealerassist.rules.banked.answer import Settlement
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.events import AnyRules

# These parts of a reason only frame the rest, or are in nearly every one.
_NO_CASE = {"high", "low", "back", "front", "beats", "loses-to", "coup-is", "coup-totals", "even-money", "odds"}


@dataclass(frozen=True, slots=True)
class Showdown:
    dealt: hands.Dealt
    side: str | None  # that the wager is on, where there is a coup
    row: Settlement


class WhoWins(SearchingDrill[Showdown]):
    id = "who-wins"
    name = say("Which hand wins")

    def applies_to(self, rules: AnyRules) -> bool:
        return isinstance(rules, BankedRules)

    def deal(self, setup: Setup, luck: Random) -> Showdown:
        dealt = hands.deal(setup, hands.often_alike(setup, luck), luck)
        while dealt.player and len(setup.game.compare(dealt.player, dealt.banker, setup.options)) > 1:  # a split
            dealt = hands.deal(setup, hands.often_alike(setup, luck), luck)
        side = luck.choice([*setup.game.sides]) if setup.game.has_coup else None
        return Showdown(dealt, side, settle(setup, dealt, setup.rules.limits.chip, side)[0])

    def cases_in(self, setup: Setup, dealt: Showdown) -> Iterator[str]:
        player, banker = dealt.dealt.player, dealt.dealt.banker
        if player is None:
            yield f"{setup.game.reading_of(banker)}:{dealt.side}"
            return
        yield str(dealt.row.outcome)
        yield from set(codes_in(dealt.row.reason)) - _NO_CASE - ABOUT_MONEY
        if hands.has_gee_joon(player.pieces + banker.pieces):
            yield "gee-joon"

    def about(self, setup: Setup, dealt: Showdown) -> Question:
        if dealt.side:
            line = say("Does a wager on {side:bet} win, push or lose?", side=dealt.side)
        else:
            line = say("Does the player win, push or lose?")
        return Choice(
            line=line,
            game=setup.game,
            hands=dealt.dealt.held,
            choices=OUTCOMES,
            key=str(dealt.row.outcome),
            why=tuple(each for each in dealt.row.reason if each.wording.code not in ABOUT_MONEY),
            named_hands=dealt.dealt.held,
        )
