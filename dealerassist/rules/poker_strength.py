"""The strength of a poker hand of five cards, or of two, with at most one joker."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from dealerassist.common.messages import Message, logged
from dealerassist.rules.cards import ACE, JOKER, RANK

# The kind of hand, then the ranks that break ties. Tuples compare as hands do, two cards against five too.
Strength = tuple[int, ...]
NOTHING, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH, FIVE_OF_A_KIND = range(10)

_KINDS = {(2,): PAIR, (2, 2): TWO_PAIR, (3,): TRIPS, (3, 2): FULL_HOUSE, (4,): QUADS, (5,): FIVE_OF_A_KIND}
_RUNS = {top: frozenset(ACE if rank == 1 else rank for rank in range(top - 4, top + 1)) for top in range(5, ACE + 1)}
# A straight's strength is twice its top card. That leaves an odd number between the king-high and the ace-high
# straights, for A-2-3-4-5 where it ranks second.
_WHEEL_SECOND = 2 * ACE - 1


def strength(cards: Sequence[str], wild: bool, wheel_second: bool) -> Strength:
    ranks = []
    suits = set()
    for card in cards:
        if card != JOKER:
            ranks.append(RANK[card[0]])
            suits.add(card[1])
    ranks.sort(reverse=True)
    has_joker = len(ranks) < len(cards)
    suited = len(suits) == 1 and len(cards) == 5
    return of_ranks(tuple(ranks), has_joker, suited, wild, wheel_second)


# Filled as hands are met, so that nothing waits for a table to be built.
@cache
def of_ranks(ranks: tuple[int, ...], joker: bool, suited: bool, wild: bool, wheel_second: bool) -> Strength:
    """A joker that is not wild is the bug: an ace, unless it completes a straight or a flush."""
    if joker:
        may_be = ranks if wild else (ACE,)
        as_groups = max(_groups((*ranks, rank)) for rank in may_be)
    else:
        as_groups = _groups(ranks)
    if len(set(ranks)) < (4 if joker else 5):  # too few different ranks for a straight or a flush
        return as_groups
    tops = [top for top, run in _RUNS.items() if run.issuperset(ranks)]
    if tops:
        best = max(_WHEEL_SECOND if top == 5 and wheel_second else 2 * top for top in tops)
        return (STRAIGHT_FLUSH if suited else STRAIGHT, best)
    if suited:
        missing = [max(set(RANK.values()) - set(ranks))] if joker else []
        return (FLUSH, *sorted([*ranks, *missing], reverse=True))
    return as_groups


def _groups(ranks: tuple[int, ...]) -> Strength:
    groups = sorted(((count, rank) for rank, count in Counter(ranks).items()), reverse=True)
    return (_KINDS.get(tuple(count for count, _ in groups if count > 1), NOTHING), *(rank for _, rank in groups))


_WHEEL = logged("wheel", "ace-to-five straight")
_STEEL_WHEEL = logged("wheel-flush", "ace-to-five straight flush")
_STRAIGHT = logged("straight", "{top:rank}-high straight")
_STRAIGHT_FLUSH = logged("straight-flush", "{top:rank}-high straight flush")
_BY_ONE_RANK = {
    NOTHING: logged("one-card", "{top:rank}"),
    PAIR: logged("pair", "pair of {top:ranks}"),
    TRIPS: logged("trips", "three {top:ranks}"),
    FLUSH: logged("flush", "{top:rank}-high flush"),
    QUADS: logged("quads", "four {top:ranks}"),
    FIVE_OF_A_KIND: logged("five-of-a-kind", "five {top:ranks}"),
}
_BY_TWO_RANKS = {
    NOTHING: logged("high-card", "{top:rank}-{second:rank}"),
    # Translators: two pair.
    TWO_PAIR: logged("two-pair", "{top:ranks} and {second:ranks}"),
    # Translators: a full house: three of {top}, and two of {second}.
    FULL_HOUSE: logged("full-house", "{top:ranks} full of {second:ranks}"),
}


def name(hand: Strength) -> Message:
    kind, top, *others = hand
    if kind in (STRAIGHT, STRAIGHT_FLUSH):
        wheel, straight = (_WHEEL, _STRAIGHT) if kind == STRAIGHT else (_STEEL_WHEEL, _STRAIGHT_FLUSH)
        return wheel() if top in (2 * 5, _WHEEL_SECOND) else straight(top=top // 2)
    if kind in _BY_TWO_RANKS and others:
        return _BY_TWO_RANKS[kind](top=top, second=others[0])
    return _BY_ONE_RANK[kind](top=top)
