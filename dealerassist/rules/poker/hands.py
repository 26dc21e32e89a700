"""One player's cards at a showdown: what is wild for them, and their best five."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from dealerassist.common.messages import Message
from dealerassist.rules.cards import ACE, JOKER, RANK, SUITS
from dealerassist.rules.poker import ranking
from dealerassist.rules.poker.pieces import JOKER_UP
from dealerassist.rules.poker.variant import Variant
from dealerassist.rules.poker_strength import PAIR, Strength


def wild_for_all(game: Variant, up_cards: Sequence[str]) -> set[str]:
    """The game's wild ranks, and the rank dealt face up just after the last card of the rank that it follows."""
    wild = set(game.wild)
    places = [place for place, card in enumerate(up_cards) if card[0] == game.follow and not is_joker(card)]
    if places and places[-1] + 1 < len(up_cards):
        follower = up_cards[places[-1] + 1]
        if not is_joker(follower):
            wild.add(follower[0])
    return wild


def is_joker(card: str) -> bool:
    return card.startswith(JOKER)


@dataclass(frozen=True)
class ShownCards:
    game: Variant
    cards: list[str]
    board: list[str]
    wild_for_all: set[str]

    @cached_property
    def wild_ranks(self) -> set[str]:
        game = self.game
        held = {card[0] for card in self.cards if not is_joker(card)}
        own = self.cards[game.wild_card - 1 : game.wild_card] if game.wild_card else []
        together = game.wild_together if held >= set(game.wild_together) else ""
        return {*self.wild_for_all, *together, *(card[0] for card in own if not is_joker(card))}

    def _of(self, cards: Sequence[str], side: str) -> Strength:
        naturals = [card for card in cards if not is_joker(card) and card[0] not in self.wild_ranks]
        others = len(cards) - len(naturals)
        if side == "low" and self.game.aces_pair_high and [card[0] for card in naturals] == ["A", "A"]:
            return -PAIR, -ACE
        if side == "low":
            return self.game.ranking.low(naturals, others)
        has_bug = (JOKER if self.game.joker == "bug" else JOKER_UP) in cards
        if has_bug:
            return self.game.ranking.high(naturals, wilds=others - 1, bug=[RANK[rank] for rank in self.game.bug])
        return self.game.ranking.high(naturals, wilds=others)

    def _fives(self) -> Iterator[Sequence[str]]:
        if own := self.game.from_hand:
            return (a + b for a in combinations(self.cards, own) for b in combinations(self.board, 5 - own))
        return combinations(self.cards + self.board, min(5, len(self.cards + self.board)))

    def strength(self, side: str) -> Strength | None:
        """None for a low that does not qualify."""
        if self.game.from_hand:
            best = max(self._of(five, side) for five in self._fives())
        else:
            best = self._of(self.cards + self.board, side)
        highest = self.game.low_qualifier if side == "low" else None
        return None if highest and not ranking.qualifies(best, highest) else best

    def best_five(self, side: str, strength: Strength) -> list[str]:
        return [*next(five for five in self._fives() if self._of(five, side) == strength)]

    def name(self, side: str, strength: Strength) -> Message:
        return ranking.low_name(strength) if side == "low" else self.game.ranking.name(strength)

    def showing(self, side: str) -> Strength:
        """Of a few cards that are face up, which are not yet a hand."""
        return self._of(self.cards, side)

    def odd_chip_order(self, side: str) -> tuple[int, int]:
        """A sort key for stud's odd chip. It goes to the highest card held, or for a low to the lowest."""
        faces = [(RANK[card[0]], SUITS.index(card[1])) for card in self.cards if not is_joker(card)]
        if not faces:
            return ACE, 0
        if side == "low":
            return min((1 if rank == ACE else rank, -suit) for rank, suit in faces)
        return min((-rank, suit) for rank, suit in faces)
