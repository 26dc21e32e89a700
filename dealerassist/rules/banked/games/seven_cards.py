"""What seven cards hold, however they are set. The joker is the bug: an ace, unless it fills a straight or flush."""

from collections import Counter
from collections.abc import Collection, Sequence

from dealerassist.rules.cards import ACE, JOKER, RANK, SUITS


def group_sizes(cards: Sequence[str]) -> list[int]:
    """How many there are of each rank, the most first."""
    return sorted(Counter(ACE if card == JOKER else RANK[card[0]] for card in cards).values(), reverse=True)


def ranks_by_suit(cards: Sequence[str]) -> list[set[int]]:
    """The joker is in none."""
    return [{RANK[card[0]] for card in cards if card[1] == suit} for suit in SUITS]


def has_run(ranks: Collection[int], length: int, jokers: int) -> bool:
    """An ace is high or low."""
    if len(ranks) + jokers < length:
        return False
    held = {*ranks, 1} if ACE in ranks else {*ranks}
    return any(len(held.intersection(range(low, low + length))) + jokers >= length for low in range(1, 16 - length))


def has_straight(cards: Sequence[str]) -> bool:
    return has_run({RANK[card[0]] for card in cards if card != JOKER}, 5, cards.count(JOKER))


def has_flush(cards: Sequence[str]) -> bool:
    return max(map(len, ranks_by_suit(cards))) + cards.count(JOKER) >= 5


def high_card(cards: Sequence[str], wild: bool) -> int | None:
    """The top rank, if there is no pair, straight or flush. A joker that is wild always makes a pair."""
    if (wild and JOKER in cards) or group_sizes(cards)[0] > 1 or has_straight(cards) or has_flush(cards):
        return None
    return max(ACE if card == JOKER else RANK[card[0]] for card in cards)
