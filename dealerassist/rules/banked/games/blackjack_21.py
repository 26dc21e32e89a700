"""Blackjack 21: ordinary blackjack, which California's rooms file as Pure 21.5."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from dealerassist.common.messages import Message, Wording, in_one_line, say
from dealerassist.rules.banked.games.base import Outcome, Result, Turn
from dealerassist.rules.banked.games.drawn import (
    BANKER_OVER,
    BOTH_OVER_LOSES,
    CHOOSES,
    MUST_DRAW,
    MUST_STAND,
    NATURAL_PAYS,
    PLAYER_OVER,
    DrawnHand,
    May,
    Total,
    closer_player_pushes,
    counting_high,
    higher_total,
    natural_pays,
    pips,
    shoe_of,
)
from dealerassist.rules.banked.games.splitting import SplittingGame
from dealerassist.rules.cards import JOKER
from dealerassist.rules.settings import Options, choice, number

BEST = 21
_DOUBLE_ON = {"any": range(BEST + 1), "9-11": range(9, 12), "10-11": range(10, 12)}


class Blackjack21(SplittingGame):
    id = "blackjack-21"
    label = say("Blackjack 21")
    how_to_win = say("The higher total wins, unless it is over 21. An ace with a ten or a face is a natural: tap NAT.")
    best = BEST
    own_settings = (
        number("decks", "Decks", 6, 1, 24),
        replace(NATURAL_PAYS, default=[3, 2]),
        choice("soft_17", "On soft 17 the banker must", "hit", "stand"),
        choice("both_over", "With both over 21", "player-loses", "closer-pushes"),
        choice("surrender", "Surrender", "on", "off"),
        choice("double_on", "Double on", *_DOUBLE_ON),
        choice("double_after_split", "Double after a split", "on", "off"),
        number("split_hands", "Most hands after splitting", 4, 2, 4),
    )

    def __init__(self, max_hands: int = 4, has_surrender: bool = True, doubles_after_split: bool = True) -> None:
        self.max_hands = max_hands
        self.has_surrender = has_surrender
        self.doubles_after_split = doubles_after_split

    def as_set(self, options: Options) -> "Blackjack21":
        return _as_set(options["split_hands"], options["surrender"] == "on", options["double_after_split"] == "on")

    def supply(self, options: Options) -> Mapping[str, int]:
        return shoe_of(options["decks"], jokers=0)

    def total(self, cards: Sequence[str]) -> Total:
        low = sum(pips(card) for card in cards if card != JOKER)  # a joker is refused later, as not in the shoe
        return counting_high(low, sum(card[0] == "A" for card in cards), BEST)

    def is_natural(self, cards: Sequence[str]) -> bool:
        return len(cards) == 2 and self.total(cards).points == BEST

    def may(self, cards: Sequence[str], turn: Turn[DrawnHand], split: bool) -> May:
        total = self.total(cards)
        if turn.is_banker:
            hits_soft_17 = total == Total(17, soft=True) and turn.options["soft_17"] == "hit"
            if total.points > 16 and not hits_soft_17:
                return MUST_STAND
            return CHOOSES._replace(why=say("no wager depends on it")) if turn.banker_may_stop else MUST_DRAW
        if turn.banker and turn.banker.natural:
            return MUST_STAND._replace(why=say("the banker has a natural"))
        if split and cards[0][0] == "A":
            return MUST_STAND._replace(why=say("a split ace takes one card"))
        return CHOOSES if total.points < BEST else MUST_STAND

    def why_not_split(self, firsts: Sequence[str]) -> Message | None:
        if len({*map(pips, firsts)}) > 1:
            return say("Only equal values are split, and {cards:and} are not.", cards=list(firsts))
        return say("Aces are split only once.") if firsts[0][0] == "A" and len(firsts) > 2 else None

    def why_not_double(self, cards: Sequence[str], options: Options) -> Message | None:
        points, allowed = self.total(cards).points, _DOUBLE_ON[options["double_on"]]
        if points in allowed:
            return None
        return say("A double is on {low} to {high}, not on {points}.", low=allowed[0], high=allowed[-1], points=points)

    def waits_for_the_banker(self, played: DrawnHand | Sequence[Result], options: Options) -> bool:
        over_loses = options["both_over"] == "player-loses"
        if isinstance(played, DrawnHand):
            return not (played.natural or played.surrendered or (played.is_over and over_loses))
        may_be_over = all(result.outcome == "lose" for result in played)
        return not (played[0].natural or played[0].surrendered or (may_be_over and over_loses))

    def against(self, mine: int, theirs: int, options: Options) -> tuple[Outcome, Wording]:
        if mine > BEST and theirs > BEST:
            if options["both_over"] == "player-loses":
                return "lose", BOTH_OVER_LOSES
            return closer_player_pushes(mine, theirs)
        if mine > BEST:
            return "lose", PLAYER_OVER
        return ("win", BANKER_OVER) if theirs > BEST else higher_total(mine, theirs)

    def rule_card(self, options: Options) -> list[Message]:
        both_over = {
            "player-loses": say("the player loses"),
            "closer-pushes": say("it is a push if the player is closer to 21, and otherwise the banker wins"),
        }
        soft_17 = (
            say("The banker draws on 16 or less, and draws on soft 17.")
            if options["soft_17"] == "hit"
            else say("The banker draws on 16 or less, and stands on soft 17.")
        )
        doubles = (
            say("Any first two cards")
            if options["double_on"] == "any"
            else say("A total of {totals}", totals=options["double_on"])
        )
        after_split = say("after a split too") if self.doubles_after_split else say("but not after a split")
        surrender = say("The first two cards may be surrendered for half the wager, but not against a natural.")
        return [
            say(
                "The shoe has {decks} decks, with no jokers. An ace is 1 or 11, and a face card 10.",
                decks=options["decks"],
            ),
            say(
                "An ace with a ten-value card is a natural, except after a split. It pays {odds}, and two naturals "
                "push. If the banker has one, nobody draws.",
                odds=natural_pays(options),
            ),
            in_one_line(say("Players draw as they like below 21."), soft_17),
            say(
                "The higher total wins, and a tie pushes. One side over 21 loses. With both over, {result}.",
                result=both_over[options["both_over"]],
            ),
            say(
                "Equal values may be split, to {hands} hands. Aces are split once, and take one card each. {doubles} "
                "may be doubled for one card, {after_split}. A backliner who does not follow rides on the first hand "
                "for the original amount.",
                hands=self.max_hands,
                doubles=doubles,
                after_split=after_split,
            ),
            surrender if self.has_surrender else say("There is no surrender."),
        ]


_as_set = cache(Blackjack21)
