"""How the house sets seven cards: after the Foxwoods way, by the table in docs/games.md."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from dealerassist.rules import poker_strength
from dealerassist.rules.cards import ACE, JOKER, KING, RANK, RANKS, SUITS
from dealerassist.rules.poker_strength import Strength

Front = tuple[str, str]
_RANK_OF = {rank + suit: RANK[rank] for rank in RANKS for suit in SUITS} | {JOKER: ACE}
# Each straight as a number, in which bit n stands for rank n. The last is A-2-3-4-5.
_RUNS = [0b11111 << low for low in range(2, 11)] + [0b111100 | 1 << ACE]
_MADE = (poker_strength.STRAIGHT, poker_strength.FLUSH, poker_strength.STRAIGHT_FLUSH)


class Way(NamedTuple):
    wild: bool
    wheel_second: bool
    pairs_always_split: int
    pairs_need_ace: int
    quads_always_split: int
    quads_need_king: int


class CardArrangement(NamedTuple):
    """Seven cards as a front and a back. The fields are in this order so that `max` prefers the stronger front."""

    front_strength: Strength
    back_strength: Strength
    front: tuple[str, ...]
    back: tuple[str, ...]

    @property
    def foul(self) -> bool:
        return self.front_strength > self.back_strength


def arrange(front: Sequence[str], back: Sequence[str], way: Way) -> CardArrangement:
    wild = way.wild
    wheel = way.wheel_second
    return CardArrangement(
        poker_strength.strength(front, wild, wheel),
        poker_strength.strength(back, wild, wheel),
        tuple(front),
        tuple(back),
    )


def foxwoods(hand: Iterable[str], way: Way) -> CardArrangement:
    cards = sorted(hand)
    wild = way.wild and JOKER in cards
    chosen = _by_the_table(cards, _grouped(cards, wild), way)
    if not wild:
        return chosen
    # The house way's table does not allow for a wild card. Take the best front that leaves the back no weaker.
    candidates = _with_fronts(cards, combinations(cards, 2), way)
    return max(each for each in candidates if not each.foul and each.back_strength >= chosen.back_strength)


def group_sizes(cards: list[str], way: Way) -> tuple[int, ...]:
    """Of the groups of two or more, the largest first."""
    groups = _grouped(cards, way.wild and JOKER in cards).values()
    return tuple(sorted((len(group) for group in groups if len(group) > 1), reverse=True))


def _grouped(cards: list[str], wild: bool) -> dict[int, list[str]]:
    """The bug is an ace. A wild joker joins the highest of the smallest groups."""
    groups: dict[int, list[str]] = {}
    for card in cards:
        if not (wild and card == JOKER):
            groups.setdefault(_RANK_OF[card], []).append(card)
    if wild:
        groups[min(groups, key=lambda rank: (len(groups[rank]), -rank))].append(JOKER)
    return groups


def _with_fronts(cards: list[str], fronts: Iterable[Front], way: Way) -> Iterator[CardArrangement]:
    return (arrange(front, [card for card in cards if card not in front], way) for front in fronts)


def _by_the_table(cards: list[str], groups: dict[int, list[str]], way: Way) -> CardArrangement:
    by_size: list[list[int]] = [[], [], [], [], [], []]
    for rank in sorted(groups, reverse=True):
        by_size[len(groups[rank])].append(rank)
    _, singles, pairs, trips, quads, five = by_size
    made = None if quads or five or len(pairs) + len(trips) > 1 else best_made(cards, way)
    if made and not (pairs and 10 <= pairs[0] <= KING and singles[0] == ACE):
        return made
    high, low = _front_ranks(singles, pairs, trips, quads, bool(five), way)
    fronts = combinations(groups[high], 2) if high == low else product(groups[high], groups[low])
    chosen = max(_with_fronts(cards, fronts, way), key=lambda each: (not each.foul, each.back_strength, each))
    return made if made and made.front_strength >= chosen.front_strength else chosen


def _front_ranks(
    singles: list[int], pairs: list[int], trips: list[int], quads: list[int], five: bool, way: Way
) -> tuple[int, int]:
    def pair(rank: int) -> tuple[int, int]:
        return rank, rank

    if five:
        return pair(KING if KING in pairs else ACE)
    if quads:
        if pairs or trips:
            return pair((pairs + trips)[0])
        if quads[0] >= way.quads_always_split or (quads[0] >= way.quads_need_king and singles[0] < KING):
            return pair(quads[0])
    elif len(trips) == 2:
        return pair(trips[0])
    elif pairs and (trips or len(pairs) == 3):
        return pair(pairs[0])
    elif trips == [ACE]:
        return ACE, singles[0]
    elif len(pairs) == 2:
        if pairs[0] >= way.pairs_always_split or singles[0] < (ACE if pairs[0] >= way.pairs_need_ace else KING):
            return pair(pairs[1])
    elif not pairs and not trips:
        return singles[1], singles[2]
    return singles[0], singles[1]


@cache
def _runs_within(held: int, needed: int) -> list[int]:
    return [run for run in _RUNS if (held & run).bit_count() >= needed]


def best_made(cards: list[str], way: Way) -> CardArrangement | None:
    """The strongest front that leaves a straight or a flush behind. Most hands have neither, so that is found first."""
    needed = 5
    held = 0
    suits = ""
    for card in cards:
        if card == JOKER:
            needed = 4
        else:
            held |= 1 << _RANK_OF[card]
            suits += card[1]
    pools = [[c for c in cards if c == JOKER or run >> _RANK_OF[c] & 1] for run in _runs_within(held, needed)]
    pools += [[c for c in cards if c == JOKER or c[1] == suit] for suit in SUITS if suits.count(suit) >= needed]
    if not pools:
        return None
    backs = {back for pool in pools for back in combinations(pool, 5)}
    candidates = (arrange([card for card in cards if card not in back], back, way) for back in backs)
    return max(each for each in candidates if each.back_strength[0] in _MADE)
