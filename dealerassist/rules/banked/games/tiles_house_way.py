"""How the house sets four tiles: after the Foxwoods way, in the six steps of docs/games.md."""

from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import Literal, NamedTuple

from dealerassist.rules.tiles import PAIR, SET, TILES, Strength, Tile, rank, strength

Half = tuple[Tile, Tile]
Step = Literal["pairs", "teen-or-day", "fixed", "balance"]


class TileArrangement(NamedTuple):
    """Four tiles as a high hand and a low hand."""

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


def arrange(one: Iterable[Tile], other: Iterable[Tile], gee_joon: str) -> TileArrangement:
    """Two hands, with the stronger as the high hand and each with its stronger tile first."""
    (a, b), (c, d) = (sorted(half, key=lambda tile: (-rank(tile, gee_joon), tile.text)) for half in (one, other))
    ab, cd = strength(a, b, gee_joon), strength(c, d, gee_joon)
    return (
        TileArrangement((a, b), (c, d), ab, cd)
        if (ab, a.text) >= (cd, c.text)
        else TileArrangement((c, d), (a, b), cd, ab)
    )


def foxwoods(tiles: Sequence[Tile], gee_joon: str) -> TileArrangement:
    return step_and_setting(tiles, gee_joon)[1]


def step_and_setting(tiles: Sequence[Tile], gee_joon: str) -> tuple[Step, TileArrangement]:
    a, b, c, d = sorted(tiles, key=SET.index)
    candidates = [
        arrange((a, b), (c, d), gee_joon),
        arrange((a, c), (b, d), gee_joon),
        arrange((a, d), (b, c), gee_joon),
    ]
    if setting := _pairs(candidates):
        return "pairs", setting
    if setting := _teen_or_day(tiles, candidates):
        return "teen-or-day", setting
    if setting := _exception(candidates):
        return "fixed", setting
    return "balance", _balance(tiles, candidates, gee_joon)


def _is(tile: Tile, kind: str) -> bool:
    return tile.code in _EITHER.get(kind, (kind,))


def _holds(tiles: Iterable[Tile], kind: str) -> bool:
    return any(_is(tile, kind) for tile in tiles)


def _fits(half: Half, kinds: str) -> bool:
    return any(all(map(_is, order, kinds.split())) for order in permutations(half))


def best_low(candidates: Iterable[TileArrangement]) -> TileArrangement:
    return max(candidates, key=lambda each: (each.low_strength, each.high_strength))


def _best_high(candidates: Iterable[TileArrangement]) -> TileArrangement:
    return max(candidates, key=lambda each: (each.high_strength, each.low_strength))


def _pairs(candidates: list[TileArrangement]) -> TileArrangement | None:
    kept = _best_high(candidates)
    if kept.high_strength.points != PAIR:
        return None
    broken = best_low(each for each in candidates if each is not kept)
    if broken.low_strength <= kept.low_strength:  # as it always is with two pairs
        return kept
    paired = kept.high[0]
    if _is(paired, "T|D") and broken.low_strength.points >= 6 and broken.high_strength.points >= 8:
        return broken
    others = next((others for kind, others in _SPLIT_WITH.items() if _is(paired, kind)), ())
    return broken if any(_fits(kept.low, kinds) for kinds in others) else kept


def _teen_or_day(tiles: Sequence[Tile], candidates: list[TileArrangement]) -> TileArrangement | None:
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
    return best_low(each for each in candidates if _fits(each.high, kinds) or _fits(each.low, kinds))


def _exception(candidates: list[TileArrangement]) -> TileArrangement | None:
    return next(
        (each for each in candidates for high, low in _EXCEPTIONS if _fits(each.high, high) and _fits(each.low, low)),
        None,
    )


def _balance(tiles: Sequence[Tile], candidates: list[TileArrangement], gee_joon: str) -> TileArrangement:
    chosen = best_low(candidates)
    best_high = _best_high(candidates)
    if chosen.low_strength < Strength(3, rank(TILES["3-3"], gee_joon)) and best_high.high_strength.points >= 7:
        chosen = best_high
    points = _points(chosen)
    if points in ((8, 9), (9, 9)) or (points == (7, 8) and _holds(tiles, "T") and _holds(tiles, "D")):
        return _best_high(each for each in candidates if _points(each) == points)
    return chosen


def _points(each: TileArrangement) -> tuple[int, int]:
    return each.low_strength.points, each.high_strength.points
