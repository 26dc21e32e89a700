"""Forced draws: who must draw, who must stand, and who may choose."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from dealerassist.common.messages import Message, say
from dealerassist.practice.drills import hands
from dealerassist.practice.drills.drill import SearchingDrill, Setup
from dealerassist.practice.drills.questions import Choice, Question
from dealerassist.practice.table.steps import Held
from dealerassist.rules.banked.games.baccarat import Coup, points
from dealerassist.rules.banked.games.base import Turn
from dealerassist.rules.banked.games.drawn import DrawnGame, DrawnHand, May
from dealerassist.table.banked.rules import BankedRules
from dealerassist.table.events import AnyRules

_NAME = say("Forced draws")
_FORCED = {"draw": say("Must draw"), "stand": say("Must stand")}


@dataclass(frozen=True, slots=True)
class Decision:
    """A hand part-way through its play."""

    cards: tuple[str, ...]
    turn: Turn[DrawnHand]


def _drawn_game(setup: Setup) -> DrawnGame:
    game = setup.game
    assert isinstance(game, DrawnGame)
    return game


def _key(may: May) -> str:
    return "chooses" if may.draw and may.stand else "draw" if may.draw else "stand"


class Draws(SearchingDrill[Decision]):
    id = "draws"
    name = _NAME

    def applies_to(self, rules: AnyRules) -> bool:
        return isinstance(rules, BankedRules) and isinstance(rules.game, DrawnGame)

    def deal(self, setup: Setup, luck: Random) -> Decision:
        game, stock = _drawn_game(setup), hands.often_alike(setup, luck)
        is_banker = luck.random() < 0.7
        up_card = stock.pop(0) if game.has_up_card and not is_banker else None
        turn = Turn[DrawnHand](setup.options, is_banker=is_banker, up_card=up_card)
        # A soft total is seldom dealt, and is the one most often got wrong.
        ace = next((card for card in stock if card[0] == "A"), None) if luck.random() < 0.4 else None
        cards = [stock.pop(stock.index(ace))] if ace else []
        while len(cards) < game.dealt or (game.may(cards, turn, split=False).draw and luck.random() < 0.3):
            cards.append(stock.pop())
        return Decision(tuple(cards), turn)

    def cases_in(self, setup: Setup, dealt: Decision) -> Iterator[str]:
        """By whose hand it is and what it may do. A total that is next to a different rule is a case of its own."""
        game = _drawn_game(setup)
        total, may = game.total(dealt.cards), game.may(dealt.cards, dealt.turn, split=False)
        if total.points > game.best:
            return
        case = f"{'banker' if dealt.turn.is_banker else 'player'}-{_key(may)}"
        yield f"{case}-exception" if may.why else case
        for last_card in {piece[0]: piece for piece in game.supply(setup.options)}.values():
            other = (*dealt.cards[:-1], last_card)
            is_next = abs(game.total(other).points - total.points) == 1
            if dealt.turn.is_banker and is_next and _key(game.may(other, dealt.turn, split=False)) != _key(may):
                yield f"{case}-on-{'soft-' if total.soft else ''}{total.points}"

    def about(self, setup: Setup, dealt: Decision) -> Question:
        game, turn = _drawn_game(setup), dealt.turn
        may = game.may(dealt.cards, turn, split=False)
        hand = game.read(" ".join(dealt.cards), setup.options)
        held = [Held(say("Banker") if turn.is_banker else say("Player"), hand)]
        if turn.up_card:
            held.append(Held(say("The banker's up card"), replace(hand, text=turn.up_card)))
        return Choice(
            line=say("What does the banker do?") if turn.is_banker else say("What does the player do?"),
            game=game,
            hands=tuple(held),
            choices=_FORCED | {"chooses": say("May choose")},
            key=_key(may),
            why=(game.hint(dealt.cards, may, turn),),
        )


@dataclass(frozen=True, slots=True)
class ThirdCard:
    """A coup as the rules draw it, stopped where one of its hands is to draw or stand."""

    coup: Coup
    is_bankers: bool

    @property
    def players_cards(self) -> tuple[str, ...]:
        return self.coup.player if self.is_bankers else self.coup.player[:2]

    @property
    def whole_hand(self) -> tuple[str, ...]:
        return self.coup.banker if self.is_bankers else self.coup.player

    @property
    def key(self) -> str:
        return "draw" if len(self.whole_hand) == 3 else "stand"


class ThirdCards(SearchingDrill[ThirdCard]):
    id = "third-cards"
    name = _NAME

    def applies_to(self, rules: AnyRules) -> bool:
        return isinstance(rules, BankedRules) and rules.game.has_coup

    def deal(self, setup: Setup, luck: Random) -> ThirdCard:
        coup = hands.deal(setup, hands.shuffled(setup, luck), luck).banker
        assert isinstance(coup, Coup)
        return ThirdCard(coup, is_bankers=luck.random() < 0.85)

    def cases_in(self, setup: Setup, dealt: ThirdCard) -> Iterator[str]:
        player, banker = points(dealt.coup.player[:2]), points(dealt.coup.banker[:2])
        if max(player, banker) >= 8:
            yield "natural"
        elif not dealt.is_bankers:
            yield f"player-{dealt.key}"
        elif len(dealt.coup.player) == 2:
            yield f"banker-{dealt.key}-after-a-stand"
        else:
            yield f"banker-{dealt.key}-on-{max(banker, 2)}"

    def about(self, setup: Setup, dealt: ThirdCard) -> Question:
        coup = dealt.coup
        shown = {"player": dealt.players_cards, "banker": coup.banker[:2]}
        totals: list[Message] = [
            say(
                "The first two cards make {player} for Player, and {banker} for Banker.",
                player=points(coup.player[:2]),
                banker=points(coup.banker[:2]),
            )
        ]
        if third := dealt.players_cards[2:]:
            totals.append(say("Player's third card counts {points}.", points=points(third)))
        _, first_rule, after_a_third_card, *_ = setup.game.rule_card(setup.options)
        return Choice(
            line=say("What does the banker hand do?") if dealt.is_bankers else say("What does the player hand do?"),
            game=setup.game,
            hands=tuple(Held(setup.game.sides[side], replace(coup, text=" ".join(shown[side]))) for side in shown),
            choices=_FORCED,
            key=dealt.key,
            why=(*totals, first_rule, after_a_third_card) if third else (*totals, first_rule),
        )
