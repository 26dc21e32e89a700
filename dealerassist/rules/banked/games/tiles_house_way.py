"""How the house sets four tiles: after the Foxwoods way, in the six steps of docs/games.md."""

from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import NamedTuple

from dealerassist.rules.tiles import PAIR, SET, TILES, Strength, Tile, rank, strength

Half = tuple[Tile, Tile]


class Split(NamedTuple):
    high: Half
    low: Half
    high_strength: Strength
    low_strength: Strength


# A bare number means either version of the tile, and never Gee Joon.
_EITHER = {str(spots): (f"H{spots}", f"L{spots}") for spots in (4, 6, 7, 8, 10)} | {"T|D": ("T", "D")}

# Pairs that may be split, and the other two tiles that let them be.
_SPLIT_WITH = {
    "GJ": ("6 4", "6 5", "H6 L6"),
    "T|D": ("9 11",),
    "9": ("T|D T|D", "T|D 10", "10 10"),
    "8": ("T|D T|D", "T|D 10", "10 10", "T|D 11", "10 11", "9 11"),
    "7": ("T|D T|D", "T|D 10", "10 10", "T|D 11", "10 11"),
}

_EXCEPTIONS = (
    ("H8 7", "H4 L8"),
    ("H10 7", "H6 L10"),
    ("H10 L8", "H6 L10"),
    ("H10 9", "H6 L10"),
    ("H8 11", "H10 7"),
    ("H4 5", "L4 GJ"),
    ("6 GJ", "T|D 5"),
    ("H6 GJ", "11 L6"),
    ("9 L8", "H8 7"),
)


def split(one: Iterable[Tile], other: Iterable[Tile], gee_joon: str) -> Split:
    """Two hands, with the stronger as the high hand and each with its stronger tile first."""
    (a, b), (c, d) = (sorted(half, key=lambda tile: (-rank(tile, gee_joon), tile.text)) for half in (one, other))
    ab, cd = strength(a, b, gee_joon), strength(c, d, gee_joon)
    return Split((a, b), (c, d), ab, cd) if (ab, a.text) >= (cd, c.text) else Split((c, d), (a, b), cd, ab)


def foxwoods(tiles: Sequence[Tile], gee_joon: str) -> Split:
    a, b, c, d = sorted(tiles, key=SET.index)
    splits = [split((a, b), (c, d), gee_joon), split((a, c), (b, d), gee_joon), split((a, d), (b, c), gee_joon)]
    return _pairs(splits) or _teen_or_day(tiles, splits) or _exception(splits) or _balance(tiles, splits, gee_joon)


def _is(tile: Tile, kind: str) -> bool:
    return tile.code in _EITHER.get(kind, (kind,))


def _holds(tiles: Iterable[Tile], kind: str) -> bool:
    return any(_is(tile, kind) for tile in tiles)


def _fits(half: Half, kinds: str) -> bool:
    return any(all(map(_is, order, kinds.split())) for order in permutations(half))


def best_low(splits: Iterable[Split]) -> Split:
    return max(splits, key=lambda s: (s.low_strength, s.high_strength))


def _best_high(splits: Iterable[Split]) -> Split:
    return max(splits, key=lambda s: (s.high_strength, s.low_strength))


def _pairs(splits: list[Split]) -> Split | None:
    kept = _best_high(splits)
    if kept.high_strength.points != PAIR:
        return None
    broken = best_low(s for s in splits if s is not kept)
    if broken.low_strength <= kept.low_strength:  # as it always is with two pairs
        return kept
    paired = kept.high[0]
    if _is(paired, "T|D") and broken.low_strength.points >= 6 and broken.high_strength.points >= 8:
        return broken
    others = next((others for kind, others in _SPLIT_WITH.items() if _is(paired, kind)), ())
    return broken if any(_fits(kept.low, kinds) for kinds in others) else kept


def _teen_or_day(tiles: Sequence[Tile], splits: list[Split]) -> Split | None:
    held = [kind for kind in "789" if _holds(tiles, kind)]
    if not held or not _holds(tiles, "T|D"):
        return None
    if _holds(tiles, "T") and _holds(tiles, "D"):
        kinds = f"T {held[-1]}"
    elif "9" in held and _holds(tiles, "11"):
        kinds = "T|D 9"
    elif held == ["7", "8"] and (_holds(tiles, "4") or (_holds(tiles, "5") and _holds(tiles, "L8"))):
        kinds = "T|D 8"
    else:
        kinds = f"T|D {held[0]}"
    return best_low(s for s in splits if _fits(s.high, kinds) or _fits(s.low, kinds))


def _exception(splits: list[Split]) -> Split | None:
    return next((s for s in splits for high, low in _EXCEPTIONS if _fits(s.high, high) and _fits(s.low, low)), None)


def _balance(tiles: Sequence[Tile], splits: list[Split], gee_joon: str) -> Split:
    chosen = best_low(splits)
    best_high = _best_high(splits)
    if chosen.low_strength < Strength(3, rank(TILES["3-3"], gee_joon)) and best_high.high_strength.points >= 7:
        chosen = best_high
    points = _points(chosen)
    if points in ((8, 9), (9, 9)) or (points == (7, 8) and _holds(tiles, "T") and _holds(tiles, "D")):
        return _best_high(s for s in splits if _points(s) == points)
    return chosen


def _points(s: Split) -> tuple[int, int]:
    return s.low_strength.points, s.high_strength.points
