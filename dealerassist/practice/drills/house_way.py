"""The house way: how to set a hand, or in a game of drawing, whether to draw."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from random import Random

from dealerassist.common.messages import say
from dealerassist.practice.drills import hands
from dealerassist.practice.drills.drill import SearchingDrill, Setup, codes_in
from dealerassist.practice.drills.questions import Choice, Question, TwoPieces
from dealerassist.practice.table.steps import Held
from dealerassist.rules.banked.games.base import BankedHand, Turn
from dealerassist.rules.banked.games.drawn import DrawnGame
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.events import AnyRules

_NAME = say("The house way")
_FRAMES = {"set-tiles", "set-cards"}  # which every hand's name has


@dataclass(frozen=True, slots=True)
class Unset:
    pieces: tuple[str, ...]  # in the order dealt
    the_house_way: BankedHand


class Setting(SearchingDrill[Unset]):
    id = "house-way"
    name = _NAME

    def applies_to(self, rules: AnyRules) -> bool:
        return isinstance(rules, BankedRules) and rules.game.has_house_way and not isinstance(rules.game, DrawnGame)

    def deal(self, setup: Setup, luck: Random) -> Unset:
        stock = hands.often_alike(setup, luck)
        pieces: list[str] = []
        while not setup.game.draft(pieces, Turn(setup.options, house_way=True)).finished:
            pieces.append(stock.pop())
        luck.shuffle(pieces)
        return Unset(tuple(pieces), setup.game.read(" ".join(pieces), setup.options))

    def cases_in(self, setup: Setup, dealt: Unset) -> Iterator[str]:
        """What the house way makes of it. With so few pieces that it is quick to see, also what it passes up."""
        made = [code for code in codes_in(dealt.the_house_way.makes) if code not in _FRAMES]
        yield "+".join(made) or "points"
        if len(dealt.pieces) <= 4:
            could_make = {code for hand in _every_setting(setup, dealt).values() for code in codes_in(hand.makes)}
            yield from (f"passes-up-{code}" for code in could_make - _FRAMES - set(made))
        if hands.has_gee_joon(dealt.pieces):
            yield "gee-joon"

    def about(self, setup: Setup, dealt: Unset) -> Question:
        settings, right = _every_setting(setup, dealt), dealt.the_house_way
        first_tap = setup.game.draft([], Turn(setup.options)).hint
        return TwoPieces(
            line=say("Set this hand the house way"),
            facts=(first_tap,) if first_tap else (),
            game=setup.game,
            pieces=dealt.pieces,
            makes={answer: hand.makes for answer, hand in settings.items()},
            accepted=tuple(answer for answer, hand in settings.items() if _are_equal(setup, hand, right)),
            why=tuple(setup.game.house_way_reason(right, setup.options)),
            named_hands=(Held(_NAME, right),),
        )


def _every_setting(setup: Setup, dealt: Unset) -> dict[str, BankedHand]:
    """By the places of the two pieces that are set apart."""
    settings = {}
    for one, other in combinations(range(len(dealt.pieces)), 2):
        rest = [piece for place, piece in enumerate(dealt.pieces) if place not in (one, other)]
        written = f"{' '.join(rest)} / {dealt.pieces[one]} {dealt.pieces[other]}"
        settings[f"{one} {other}"] = setup.game.read(written, setup.options)
    return settings


def _are_equal(setup: Setup, one: BankedHand, other: BankedHand) -> bool:
    """A copy is the banker's. So two settings are equally strong if each would lose to the other as banker."""
    both_ways = (*setup.game.compare(one, other, setup.options), *setup.game.compare(other, one, setup.options))
    return not one.flags and all(result.outcome == "lose" for result in both_ways)


class Drawing(SearchingDrill[BankedHand]):
    id = "house-draw"
    name = _NAME

    def applies_to(self, rules: AnyRules) -> bool:
        return isinstance(rules, BankedRules) and rules.game.has_house_way and isinstance(rules.game, DrawnGame)

    def deal(self, setup: Setup, luck: Random) -> BankedHand:
        game = setup.game
        assert isinstance(game, DrawnGame)
        return game.read(" ".join(hands.shuffled(setup, luck)[: game.dealt]), setup.options)

    def cases_in(self, setup: Setup, dealt: BankedHand) -> Iterator[str]:
        yield f"on-{dealt.makes}"

    def about(self, setup: Setup, dealt: BankedHand) -> Question:
        advice, stands = setup.game.advise(dealt)
        return Choice(
            line=say("Does the house way draw or stand?"),
            game=setup.game,
            hands=(Held(say("Player"), dealt),),
            choices={"draw": say("It draws"), "stand": say("It stands")},
            key="stand" if stands else "draw",
            why=(say("The house way: {advice}", advice=advice),),
        )
