"""The cards to put on top of the deck, for a bonus line that a fair deal would almost never make.

They only make a line likely. What a hand makes is still for the ruling to say. A line that is not here is dealt fairly
until it comes.
"""

from random import Random
from typing import NamedTuple

from dealerassist.rules.cards import JOKER, RANKS, SUITS


class Start(NamedTuple):
    """How the hands begin. The suits are written 1 to 4, and are different ones at each deal."""

    banker: str = ""
    player: str = ""
    slides: bool = False  # every rank may move up or down by the same number


_ACE_HIGH = "A1 Q2 93 74 42"
_STARTS = {
    ("fortune", "seven-card-straight-flush"): Start(player="21 31 41 51 61 71 81", slides=True),
    ("fortune", "royal-and-match"): Start(player="A1 K1 Q1 J1 T1 K2 Q2"),
    ("fortune", "seven-card-straight-flush-joker"): Start(player="21 31 41 Jk 61 71 81", slides=True),
    ("fortune", "five-aces"): Start(player="A1 A2 A3 Jk A4"),
    ("fortune", "royal-flush"): Start(player="A1 K1 J1 T1 Q1"),
    ("fortune", "straight-flush"): Start(player="21 31 41 61 51", slides=True),
    ("fortune", "four-of-a-kind"): Start(player="21 22 23 24", slides=True),
    ("fortune", "full-house"): Start(player="21 22 71 73 23", slides=True),
    ("fortune", "flush"): Start(player="21 51 71 J1", slides=True),
    ("fortune", "straight"): Start(player="21 32 43 61", slides=True),
    ("fortune", "three-pair"): Start(player="21 22 51 53 92 94", slides=True),
    ("ace-high", "both"): Start(banker=_ACE_HIGH, player="A2 J3 81 64 33"),
    ("ace-high", "banker-with-joker"): Start(banker="Jk Q2 93 74 42"),
    ("ace-high", "banker"): Start(banker=_ACE_HIGH),
    ("insurance", "natural"): Start(banker="A1 K2"),
    ("buster", "8-cards"): Start(banker="21 32 22 23 31 24"),
    ("buster", "7-cards"): Start(banker="31 22 43 21 32"),
    ("buster", "6-cards"): Start(banker="41 22 33 24"),
    ("buster", "5-cards"): Start(banker="31 42 23"),
}


def first_cards(bet: str, line: str, luck: Random) -> tuple[list[str], list[str]]:
    """The banker's, and the player's."""
    start = _STARTS.get((bet, line), Start())
    suits = luck.sample(SUITS, len(SUITS))
    slide = luck.randrange(len(RANKS)) if start.slides else 0

    def card(written: str) -> str:
        if written == JOKER:
            return JOKER
        return RANKS[(RANKS.index(written[0]) + slide) % len(RANKS)] + suits[int(written[1]) - 1]

    return [*map(card, start.banker.split())], [*map(card, start.player.split())]
