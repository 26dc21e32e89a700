"""The best high and the best low in any number of cards, of which any number are wild."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from dealerassist.common.messages import STYLES, Message, logged, say
from dealerassist.rules import poker_strength
from dealerassist.rules.cards import ACE, RANK, RANKS, rank_name
from dealerassist.rules.poker_strength import FLUSH, FULL_HOUSE, NOTHING, STRAIGHT, STRAIGHT_FLUSH, Strength

_SWAPPED = {FLUSH: FULL_HOUSE, FULL_HOUSE: FLUSH}
_KIND_BY_COUNT = {1: NOTHING, 2: poker_strength.PAIR, 3: poker_strength.TRIPS, 4: poker_strength.QUADS}


@dataclass(frozen=True)
class Ranking:
    """A greater strength is a better hand. A set of ranks is held as the bits of a number."""

    ranks: str = RANKS
    flush_beats_full_house: bool = False

    @cached_property
    def _downwards(self) -> list[int]:
        return sorted((RANK[rank] for rank in self.ranks), reverse=True)

    @cached_property
    def _runs(self) -> list[tuple[int, int]]:
        """Each straight's top card and its ranks, best first. Ranks that the deck lacks leave no gap."""
        runs = [self._downwards[i : i + 5] for i in range(len(self.ranks) - 4)]
        wheel = [[5, 4, 3, 2, ACE]] if set("A2345") <= set(self.ranks) else []
        return [(run[0], sum(1 << rank for rank in run)) for run in runs + wheel]

    def high(self, cards: Sequence[str], wilds: int = 0, bug: Sequence[int] = ()) -> Strength:
        """`cards` are the natural ones. A `bug` is one more: any of those ranks, or it fills a straight or flush."""
        counts: dict[int, int] = {}
        suits = dict.fromkeys("shdc", 0)
        held = 0
        fillers = wilds + 1 if bug else wilds
        for card in cards:
            rank = RANK[card[0]]
            counts[rank] = counts.get(rank, 0) + 1
            suits[card[1]] |= 1 << rank
            held |= 1 << rank
        with_bug = [counts | {rank: counts.get(rank, 0) + 1} for rank in bug] or [counts]
        made = [_groups(each, wilds) for each in with_bug]
        if top := self._straight(held, fillers):
            made.append((STRAIGHT, 2 * top))
        for suited in suits.values():
            if suited.bit_count() + fillers >= 5:
                top = self._straight(suited, fillers)
                made.append((STRAIGHT_FLUSH, 2 * top) if top else (FLUSH, *self._flush(suited, fillers)))
        return max(map(self._ordered, made)) if self.flush_beats_full_house else max(made)

    def name(self, hand: Strength) -> Message:
        return poker_strength.name(self._ordered(hand) if self.flush_beats_full_house else hand)

    def _straight(self, held: int, fillers: int) -> int:
        if held.bit_count() + fillers >= 5:
            for top, run in self._runs:
                if (run & ~held).bit_count() <= fillers:
                    return top
        return 0

    def _flush(self, suited: int, fillers: int) -> list[int]:
        missing = [rank for rank in self._downwards if not suited >> rank & 1][:fillers]
        return [rank for rank in self._downwards if suited >> rank & 1 or rank in missing][:5]

    @staticmethod
    def _ordered(hand: Strength) -> Strength:
        return _SWAPPED.get(hand[0], hand[0]), *hand[1:]

    def low(self, cards: Sequence[str], wilds: int = 0) -> Strength:
        """Aces are low, and straights and flushes do not count. A wild card is the lowest rank missing."""
        ranks = [_low_value(RANK[card[0]]) for card in cards]
        ranks += [rank for rank in sorted(map(_low_value, self._downwards)) if rank not in ranks][:wilds]
        fives = [sorted(set(ranks))[:5]] if len(set(ranks)) >= 5 else combinations(ranks, min(5, len(ranks)))
        weakest = min(_groups({rank: five.count(rank) for rank in five}, wilds=0) for five in fives)
        return tuple(-part for part in weakest)  # negated, so that a better low is a greater strength


def _low_value(rank: int) -> int:
    return 1 if rank == ACE else rank


def qualifies(low: Strength, highest: int) -> bool:
    return low[0] == NOTHING and -low[1] <= highest


STYLES["low"] = lambda ranks: say("{ranks:dashes}", ranks=[*map(rank_name, ranks)])
_LOW = logged("low-cards", "{ranks:low}")


def low_name(low: Strength) -> Message:
    kind = -low[0]
    ranks = [ACE if part == -1 else -part for part in low[1:]]
    return _LOW(ranks=ranks) if kind == NOTHING else poker_strength.name((kind, *ranks))


def _groups(counts: dict[int, int], wilds: int) -> Strength:
    """The best hand that needs no straight or flush. Wild cards do most by all joining one rank."""
    groups = sorted([(count, rank) for rank, count in counts.items()], reverse=True) or [(0, ACE)]
    count, top = groups[0]
    count += wilds
    if wilds >= 5:
        return poker_strength.FIVE_OF_A_KIND, ACE
    if count >= 5:
        return poker_strength.FIVE_OF_A_KIND, max(rank for many, rank in groups if many + wilds >= 5)
    rest = groups[1:]
    pairs = [rank for many, rank in rest if many > 1]
    others = sorted([rank for _, rank in rest], reverse=True)
    if count == 3 and pairs:
        return FULL_HOUSE, top, max(pairs)
    if count == 2 and pairs:
        others.remove(pairs[0])
        return poker_strength.TWO_PAIR, top, pairs[0], *others[:1]
    return _KIND_BY_COUNT[count], top, *others[: 5 - count]
