from itertools import combinations, combinations_with_replacement, pairwise
from random import Random

import pytest
from phevaluator import evaluate_cards
from pokerkit import EightOrBetterLowHand, RegularLowHand, StandardHighHand

from dealerassist.rules.cards import RANKS, shoe
from dealerassist.rules.poker import ranking
from dealerassist.rules.poker.ranking import Ranking

DECK, PLAIN = [*shoe(1, 0)], Ranking()


def sample(count, size, deck=DECK):
    luck = Random(size)
    # Some from two suits or a few ranks, so that the rare hands are met too.
    decks = [deck, [card for card in deck if card[1] in "sh"], deck[:20], deck[-16:] + deck[:8]]
    return [luck.sample(decks[number % 4], size) for number in range(count)]


def same_order(hands, ours, theirs):
    pairs = sorted(((ours(hand), theirs(hand), hand) for hand in hands), key=lambda each: each[0])
    for (a, x, hand), (b, y, other) in pairwise(pairs):
        assert (x == y) if a == b else (x < y), (hand, other)


@pytest.mark.parametrize("size", [5, 7])
def test_high_hands_are_in_phevaluators_order(size):
    same_order(sample(20_000, size), PLAIN.high, lambda hand: -evaluate_cards(*hand))


@pytest.mark.parametrize(("ours", "theirs"), [(PLAIN.high, StandardHighHand), (PLAIN.low, RegularLowHand)])
def test_hands_are_in_pokerkits_order(ours, theirs):
    same_order(sample(1000, 7), ours, lambda hand: theirs.from_game("".join(hand)))


def test_a_low_qualifies_when_pokerkit_says_so():
    for hand in sample(300, 7):
        assert ranking.qualifies(PLAIN.low(hand), 8) == bool(EightOrBetterLowHand.from_game_or_none("".join(hand)))


def by_trying_every_card(rules, naturals, wilds):
    """A wild card may copy a card, except in a flush. It needs only one suit: that of any natural card beside it."""
    best = ()
    for kept in combinations(naturals, 5 - wilds):
        for ranks in combinations_with_replacement(rules.ranks, wilds):
            five = [*kept, *(rank + kept[0][1] for rank in ranks)]
            if len({card[0] for card in five}) < 5:
                five = [card[0] + suit for card, suit in zip(five, "shdcs", strict=True)]
            best = max(best, rules.high(five))
    return best


@pytest.mark.parametrize("wilds", [1, 2, 3, 4])
@pytest.mark.parametrize("rules", [PLAIN, Ranking("234567JQKA", True)], ids=["full", "stripped"])
def test_a_wild_card_is_whatever_makes_the_best_hand(rules, wilds):
    for naturals in sample(240 // wilds**2, 7 - wilds, [*shoe(1, 0, rules.ranks)]):
        assert rules.high(naturals, wilds) == by_trying_every_card(rules, naturals, wilds), naturals


@pytest.mark.parametrize(
    ("ranks", "cards", "wilds", "bug", "name"),
    [
        (RANKS, "2s 3d", 5, (), "five aces"),
        (RANKS, "2s 2d 9c", 4, (), "five nines"),
        (RANKS, "Ks Kd 9c 9d", 0, (14, 13), "kings full of nines"),
        (RANKS, "Qs Qd 9c 9d", 0, (14, 13), "queens and nines"),
        (RANKS, "2s 3d 4c 5d", 0, (14,), "six-high straight"),
        ("789TJQKA", "As 7d 8c 9d Ts", 0, (), "ace-ten"),
        ("234567JQKA", "5s 6d 7c Jd Qs", 0, (), "queen-high straight"),
        ("234567JQKA", "As 2d 3c 4d 5s", 0, (), "ace-to-five straight"),
    ],
)
def test_hands_that_are_easy_to_get_wrong(ranks, cards, wilds, bug, name):
    rules = Ranking(ranks, ranks != RANKS)
    assert str(rules.name(rules.high(cards.split(), wilds, bug))) == name
