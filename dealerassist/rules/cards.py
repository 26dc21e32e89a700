"""Playing cards: their notation, and how many of each a shoe holds."""

import re
from collections import Counter
from functools import lru_cache, partial

from dealerassist.common.messages import STYLES, Message, say
from dealerassist.common.refusal import Refusal, quoted

RANKS = "23456789TJQKA"
SUITS = "shdc"
JOKER = "Jk"
ANY_SUIT = "?"  # where suits do not matter the dealer does not enter them, and the log does not make them up
RANK = {rank: value for value, rank in enumerate(RANKS, 2)}
ACE, KING = RANK["A"], RANK["K"]

_SYMBOLS = str.maketrans("♠♥♦♣♤♡♢♧", SUITS * 2, "\ufe0e\ufe0f")
_NAMES = (
    (say("two"), say("twos")),
    (say("three"), say("threes")),
    (say("four"), say("fours")),
    (say("five"), say("fives")),
    (say("six"), say("sixes")),
    (say("seven"), say("sevens")),
    (say("eight"), say("eights")),
    (say("nine"), say("nines")),
    (say("ten"), say("tens")),
    (say("jack"), say("jacks")),
    (say("queen"), say("queens")),
    (say("king"), say("kings")),
    (say("ace"), say("aces")),
)


@lru_cache(maxsize=1024)
def read_card(text: str) -> str:
    plain = text.lower().translate(_SYMBOLS)
    if plain in ("jk", "joker"):
        return JOKER
    match = re.fullmatch(r"([2-9tjqka]|10)([shdc?])", plain)
    if not match:
        why = say("{typed} is not a card. Write a card as As, Td or Jk.", typed=quoted(text))
        raise Refusal("impossible-hand", why)
    return ("T" if match[1] == "10" else match[1].upper()) + match[2]


def shoe(decks: int, jokers: int, ranks: str = RANKS) -> Counter[str]:
    counts = Counter({rank + suit: decks for rank in ranks for suit in SUITS})
    if jokers:
        counts[JOKER] = jokers
    return counts


def rank_name(value: int, plural: bool = False) -> Message:
    one, many = _NAMES[value - 2]
    return many if plural else one


STYLES.update(rank=rank_name, ranks=partial(rank_name, plural=True))
