"""The exact figures in docs/games.md, counted through the functions that rule on real rounds."""

from collections import Counter
from dataclasses import replace
from itertools import combinations, combinations_with_replacement, cycle
from math import comb, perm, prod

import pytest

from dealerassist.rules.banked.bets import BETS
from dealerassist.rules.banked.bets.fortune import lines_of
from dealerassist.rules.banked.games import GAMES, baccarat
from dealerassist.rules.banked.games.seven_cards import high_card
from dealerassist.rules.cards import ACE, JOKER, RANKS, SUITS


def baccarat_shoe():
    """How many cards it holds of each value. One card stands for all of the same value."""
    game = GAMES["baccarat"]
    stands_for, shoe = {}, Counter()
    for card, count in game.supply(game.options({})).items():
        shoe[stands_for.setdefault(baccarat.points([card]), card)] += count
    return shoe


def with_one_more(shoe, hand, other, ways):
    """The hand with each card that it may draw, and the number of ways to get there."""
    return [((*hand, card), ways * (count - (hand + other).count(card))) for card, count in shoe.items()]


def two_card_hands(shoe, other):
    ways = Counter()
    for first, ways_so_far in with_one_more(shoe, (), other, 1):
        for hand, count in with_one_more(shoe, first, other, ways_so_far):
            ways[tuple(sorted(hand))] += count
    return ways.items()


def every_coup(shoe):
    """Each pair of finished hands, and how many orders of their cards deal it."""
    for player, players_ways in two_card_hands(shoe, ()):
        for banker, bankers_ways in two_card_hands(shoe, player):
            totals = baccarat.points(player), baccarat.points(banker)
            players = [(player, players_ways * bankers_ways)]
            if baccarat.player_draws(*totals):
                players = with_one_more(shoe, player, banker, players_ways * bankers_ways)
            for hand, ways in players:
                if baccarat.banker_draws(*totals, baccarat.points(hand[2:]) if hand[2:] else None):
                    yield from ((hand, drawn, count) for drawn, count in with_one_more(shoe, banker, hand, ways))
                else:
                    yield hand, banker, ways


def test_baccarat_has_its_five_exact_figures():
    shoe = baccarat_shoe()
    size = shoe.total()
    results = Counter()  # of all the orders of a shoe's first six cards
    for player, banker, ways in every_coup(shoe):
        dealt = len(player) + len(banker)
        results[baccarat.result_of(player, banker)] += ways * perm(size - dealt, 6 - dealt)
    assert results.total() == perm(8 * 52, 6)
    results["banker"] += results["dragon-7"]
    results["player"] += results["panda-8"]
    assert {result: round(ways / perm(size, 6), 6) for result, ways in results.items()} == {
        "banker": 0.458597,
        "player": 0.446247,
        "tie": 0.095156,
        "dragon-7": 0.022534,
        "panda-8": 0.034543,
    }


def beside_a_flush(count):
    """Each kind of up to two cards that are not spades, and how many differ from it only in their suits."""
    if count < 2:
        return [([rank + "h"], 3) for rank in RANKS] if count else [([], 1)]
    pairs = [([rank + "h", rank + "d"], 3) for rank in RANKS]
    suited = [([low + "h", high + "h"], 3) for low, high in combinations(RANKS, 2)]
    unsuited = [([low + "h", high + "d"], 6) for low, high in combinations(RANKS, 2)]
    return pairs + suited + unsuited


def every_kind_of_seven_cards(jokers):
    """One hand of each kind, and how many hands are of that kind.

    Suits matter only where there is a flush, and seven cards hold at most one. So a flush is always in spades here,
    and one hand stands for all the others that have the same ranks and no flush.
    """
    naturals = 7 - jokers
    with_a_flush = Counter()  # by ranks
    for length in range(5 - jokers, naturals + 1):
        others = beside_a_flush(naturals - length)
        for spades in combinations(RANKS, length):
            for beside, count in others:
                cards = [*(rank + "s" for rank in spades), *beside]
                with_a_flush["".join(sorted(card[0] for card in cards))] += len(SUITS) * count
                yield cards + [JOKER] * jokers, len(SUITS) * count
    for ranks in combinations_with_replacement(sorted(RANKS), naturals):
        if count := prod(comb(len(SUITS), held) for held in Counter(ranks).values()):
            cards = [rank + suit for rank, suit in zip(ranks, cycle(SUITS))]
            yield cards + [JOKER] * jokers, count - with_a_flush["".join(ranks)]


@pytest.mark.slow
def test_every_hand_of_seven_cards_lands_on_its_fortune_line_and_so_many_are_ace_high():
    by_lines, ace_high = Counter(), 0
    for jokers in (0, 1):
        for cards, count in every_kind_of_seven_cards(jokers):
            by_lines[tuple(lines_of(cards))] += count
            ace_high += count * (high_card(cards, wild=False) == ACE)
    assert by_lines.total() == comb(53, 7) == 154_143_080
    assert ace_high == 14_430_780

    fortune = BETS["fortune"]
    table = replace(fortune.common, pays=fortune.common.pays | {"three-pair": (0, 1)})
    paid_on = Counter()
    for lines, count in by_lines.items():
        paid_on[table.best_paid(lines)] += count
        assert {implied for line in lines for implied in fortune.implies.get(line, ())} <= set(lines)
    del paid_on[None]
    assert paid_on == {
        "seven-card-straight-flush": 32,
        "royal-and-match": 72,
        "seven-card-straight-flush-joker": 196,
        "five-aces": 1_128,
        "royal-flush": 26_020,
        "straight-flush": 184_644,
        "four-of-a-kind": 307_472,
        "full-house": 4_188_528,
        "flush": 6_172_088,
        "three-of-a-kind": 7_672_500,
        "straight": 11_034_204,
        "three-pair": 2_862_000,
    }
