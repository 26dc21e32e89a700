"""The 32 Pai Gow tiles, and the strength of a hand of two."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from dealerassist.common.messages import Message, say
from dealerassist.common.refusal import Refusal, quoted


@dataclass(frozen=True, slots=True)
class Tile:
    text: str
    code: str  # two tiles with one code are a pair
    label: Message = field(compare=False)
    spots: int

    @property
    def name(self) -> str:
        """In English."""
        return str(self.label)


_PAIRS = (
    # Translators: a tile, 天.
    ("T", say("Teen"), "6-6", "6-6"),
    # Translators: a tile, 地.
    ("D", say("Day"), "1-1", "1-1"),
    # Translators: a tile, 人.
    ("H8", say("Yun"), "4-4", "4-4"),
    # Translators: a tile, 和.
    ("H4", say("Gor"), "1-3", "1-3"),
    # Translators: a tile, 梅.
    ("H10", say("Mooy"), "5-5", "5-5"),
    # Translators: a tile, 長.
    ("H6", say("Chong"), "3-3", "3-3"),
    # Translators: a tile, 板.
    ("L4", say("Bon"), "2-2", "2-2"),
    # Translators: a tile, 斧.
    ("11", say("Foo"), "5-6", "5-6"),
    # Translators: a tile, 屏.
    ("L10", say("Ping"), "4-6", "4-6"),
    # Translators: a tile, 高腳七.
    ("H7", say("Tit"), "1-6", "1-6"),
    # Translators: a tile, 銅錘六.
    ("L6", say("Look"), "1-5", "1-5"),
    # Translators: a tile, 雜九.
    ("9", say("Chop Gow"), "3-6", "4-5"),
    # Translators: a tile, 雜八.
    ("L8", say("Chop Bot"), "2-6", "3-5"),
    # Translators: a tile, 雜七.
    ("L7", say("Chop Chit"), "2-5", "3-4"),
    # Translators: a tile, 雜五.
    ("5", say("Chop Ng"), "1-4", "2-3"),
    # Translators: a tile, 至尊.
    ("GJ", say("Gee Joon"), "2-4", "1-2"),
)

# The whole set, strongest first.
SET = tuple(Tile(text, code, name, int(text[0]) + int(text[2])) for code, name, *texts in _PAIRS for text in texts)
TILES = {tile.text: tile for tile in SET}

# Ranks go up in twos. That leaves an odd rank just above the fives, for the 2-4 when `gee_joon` is "split".
_RANK = {code: 2 * (len(_PAIRS) - i) for i, (code, *_) in enumerate(_PAIRS)}
GONG, WONG, PAIR = 10, 11, 12


class Strength(NamedTuple):
    points: int  # 0 to 9, then GONG, WONG and PAIR
    rank: int  # of the strongest tile, or of the pair


def read_tile(text: str) -> Tile:
    match = re.fullmatch(r"([1-6])-([1-6])", text)
    if not match:
        why = say("{typed} is not a tile. Write a tile as its two ends, such as 3-6.", typed=quoted(text))
        raise Refusal("impossible-hand", why)
    return TILES["-".join(sorted(match.groups()))]


def rank(tile: Tile, gee_joon: str) -> int:
    return _RANK["5"] + 1 if gee_joon == "split" and tile.text == "2-4" else _RANK[tile.code]


@cache
def strength(one: Tile, other: Tile, gee_joon: str) -> Strength:
    if one.code == other.code:
        return Strength(PAIR, _RANK["T"] + 1 if one.code == "GJ" else _RANK[one.code])
    top, second = sorted((one, other), key=lambda tile: -rank(tile, gee_joon))
    if top.code in ("T", "D") and second.spots in (8, 9):
        points = WONG if second.spots == 9 else GONG
    else:
        points = max((a + b) % 10 for a in _values(top) for b in _values(second))
    return Strength(points, rank(top, gee_joon))


def _values(tile: Tile) -> tuple[int, ...]:
    return (3, 6) if tile.code == "GJ" else (tile.spots,)


def beats(player: Strength, banker: Strength) -> bool:
    """A copy is the banker's, and so is zero against zero."""
    return player.points > 0 and player > banker
