"""Ranking seven cards, against pokerkit."""

from collections.abc import Iterator
from random import Random

from pokerkit import Card, StandardHighHand

from benchmarks.measure import Figure, at_least, at_most, seconds
from dealerassist.rules.cards import shoe
from dealerassist.rules.poker.ranking import Ranking

HANDS = 2000


def run() -> Iterator[Figure]:
    luck, deck, ranking = Random(1), [*shoe(1, 0)], Ranking()
    hands = [luck.sample(deck, 7) for _ in range(HANDS)]
    parsed = [tuple(Card.parse("".join(hand))) for hand in hands]
    ours, wild, theirs = seconds(
        lambda: [ranking.high(hand) for hand in hands],
        lambda: [ranking.high(hand[:4], 3) for hand in hands],
        lambda: [StandardHighHand.from_game(hand) for hand in parsed],
    )
    yield at_least("Ranking seven cards, in times pokerkit's speed", theirs / ours, 10, f"{HANDS} seeded hands")
    yield at_most("Ranking seven cards with three wild, in times the time with none", wild / ours, 10)
