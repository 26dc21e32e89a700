"""A pot game as data: its deck, its wild cards, how five cards are chosen, and which hands win."""

import tomllib
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from marshmallow import Schema, fields, validate

from dealerassist.rules.cards import RANKS, shoe
from dealerassist.rules.poker_room.ranking import Ranking
from dealerassist.rules.reading import load, one_of, text, whole, yes_or_no
from dealerassist.rules.refusal import Refusal

MOST_BYTES = 16 * 1024
MOST_CARDS = 11
_SHIPPED = files(__package__) / "games"
IDS = sorted(file.name.removesuffix(".toml") for file in _SHIPPED.iterdir())


@dataclass(frozen=True)
class Variant:
    id: str
    name: str
    family: str  # board, draw or stud
    cards: int
    extra_cards: int = 0
    board: int = 0
    from_hand: int | None = None  # exactly this many of the five
    ranks: str = RANKS
    joker: str = "none"  # none, wild, bug, or wild-if-down
    bug: str = "A"
    flush_beats_full_house: bool = False
    wins: str = "high"  # high, low or both
    low_qualifier: int | None = None
    wild: str = ""
    wild_together: str = ""  # for a player who holds one of each
    wild_card: int | None = None  # the rank of each player's own card at this place
    follow: str | None = None

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(self.ranks, self.flush_beats_full_house)

    @cached_property
    def deck(self) -> Counter[str]:
        return shoe(1, int(self.joker != "none"), self.ranks)


def _ranks(least: int, most: int) -> fields.String:
    once_each = validate.Regexp(rf"(?!.*(.).*\1)[{RANKS}]*\Z", error=f"Write each rank once, from {RANKS}.")
    return fields.String(validate=[once_each, validate.Length(least, most)])


class VariantSchema(Schema):
    name = text(60, required=True)
    family = one_of(("board", "draw", "stud"), required=True)
    cards = whole(2, MOST_CARDS, required=True)
    extra_cards = whole(0, 4)
    board = whole(0, 5)
    from_hand = whole(1, 5)
    ranks = _ranks(6, 13)
    joker = one_of(("none", "wild", "bug", "wild-if-down"))
    bug = _ranks(1, 4)
    flush_beats_full_house = yes_or_no()
    wins = one_of(("high", "low", "both"))
    low_qualifier = whole(5, 13)
    wild = _ranks(0, 4)
    wild_together = _ranks(2, 4)
    wild_card = whole(1, MOST_CARDS)
    follow = _ranks(1, 1)


def read_variant(game_id: str, source: bytes) -> Variant:
    try:
        if len(source) > MOST_BYTES:
            raise ValueError(f"It is over {MOST_BYTES // 1024} KiB.")
        given: dict[str, Any] = load(VariantSchema(), tomllib.loads(source.decode("utf-8-sig")))
        variant = Variant(game_id, **given)
        _check(variant)
    except (ValueError, RecursionError, Refusal) as error:
        raise Refusal("bad-file", f"The game {game_id} cannot be used. {error}") from None
    return variant


def _check(v: Variant) -> None:
    own, named = v.from_hand or 0, {*v.wild, *v.wild_together, *v.bug, *(v.follow or "")}
    faults = {
        "Its cards and board must come to five or more.": v.cards + v.board < 5,
        f"A hand may have {MOST_CARDS} cards, extra ones too.": v.cards + v.extra_cards > MOST_CARDS,
        "A board game needs a board.": v.family == "board" and not v.board,
        "from_hand and the board must be able to make five.": own and not 5 - v.board <= own <= v.cards,
        "low_qualifier is for a game where both high and low win.": v.low_qualifier and v.wins != "both",
        "wild_card is past the last card of a hand.": (v.wild_card or 0) > v.cards,
        "It names a rank that its deck does not have.": not named <= set(v.ranks),
        "Its deck is too small for two players.": 2 * v.cards + v.board > v.deck.total(),
    }
    for fault in (fault for fault, found in faults.items() if found):
        raise ValueError(fault)


@cache
def shipped(game_id: str) -> Variant:
    return read_variant(game_id, (_SHIPPED / f"{game_id}.toml").read_bytes())
