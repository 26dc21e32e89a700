"""A room's own house way for tiles: how it sets each of the 3,620 kinds of hand.

A chart is one digit for each kind, in the order of `kinds`: which of the other three tiles goes with the strongest.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from hashlib import sha256
from itertools import combinations_with_replacement

from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.games.tiles_house_way import TileArrangement, arrange, best_low, foxwoods
from dealerassist.rules.tiles import SET, Tile, read_tile

CHART_ID = re.compile(r"sha256:[0-9a-f]{64}")
COLUMNS = ("Hand", "High", "Low")
MAX_FAULTS_NAMED = 20
_CODES = tuple(dict.fromkeys(tile.code for tile in SET))

Kind = tuple[str, ...]


@cache
def kinds() -> dict[Kind, int]:
    every = (kind for kind in combinations_with_replacement(_CODES, 4) if max(Counter(kind).values()) <= 2)
    return {kind: place for place, kind in enumerate(every)}


def chart_id(chart: str) -> str:
    return f"sha256:{sha256(chart.encode()).hexdigest()}"


def _kind(codes: Iterable[str]) -> Kind:
    return tuple(sorted(codes, key=_CODES.index))


def _example(kind: Kind) -> list[Tile]:
    return [SET[2 * _CODES.index(code) + kind[:i].count(code)] for i, code in enumerate(kind)]


def set_by(chart: str, tiles: Sequence[Tile], gee_joon: str) -> TileArrangement:
    kind = _kind(tile.code for tile in tiles)
    together = sorted((kind[0], kind[int(chart[kinds()[kind]])]))
    a, b, c, d = sorted(tiles, key=SET.index)
    halves = [((a, b), (c, d)), ((a, c), (b, d)), ((a, d), (b, c))]
    # Two ways fit when the chart splits a pair. They are equal unless the pair is Gee Joon, whose tiles may rank apart.
    return best_low(arrange(one, other, gee_joon) for one, other in halves if sorted(t.code for t in one) == together)


def rows(chart: str | None, gee_joon: str = "last") -> Iterator[tuple[str, ...]]:
    """A chart as people read it, or with none our own way, to start from."""
    for tiles in map(_example, kinds()):
        made = set_by(chart, tiles, gee_joon) if chart else foxwoods(tiles, gee_joon)
        yield tuple(" ".join(tile.text for tile in some) for some in (tiles, made.high, made.low))


def read_chart(numbered: Iterable[tuple[str, Sequence[str]]]) -> str:
    """A chart from its rows and their numbers, or a refusal that names every row at fault."""
    found: dict[Kind, tuple[str, str]] = {}
    faults = []
    faulty = set()
    for number, cells in numbered:
        kind = None
        try:
            kind = _kind(_codes(cells[0], COLUMNS[0], 4))
            digit = _digit(kind, _codes(cells[1], COLUMNS[1], 2), _codes(cells[2], COLUMNS[2], 2))
            first, earlier = found.setdefault(kind, (number, digit))
            if earlier != digit:
                raise Refusal("bad-file", f"Row {first} has the same kind of hand, and sets it differently.")
        except Refusal as refusal:
            faults.append(f"Row {number}: {refusal.detail}")
            faulty.add(kind)
    gaps = (kind for kind in kinds() if kind not in found and kind not in faulty)
    faults += [f"No row has {' '.join(tile.text for tile in _example(kind))}." for kind in gaps]
    if faults:
        more = [f"And {len(faults) - MAX_FAULTS_NAMED:,} more."] if faults[MAX_FAULTS_NAMED:] else []
        raise Refusal("bad-file", "\n".join(["The chart is not loaded.", *faults[:MAX_FAULTS_NAMED], *more]))
    return "".join(found[kind][1] for kind in kinds())


def _codes(cell: str, column: str, count: int) -> list[str]:
    words = re.findall(r"[^\s,;/]+", re.sub(r"\s*[-\u2010-\u2015\u2212]\s*", "-", cell))
    if len(words) != count:
        raise Refusal("bad-file", f"{column} has {len(words)} tiles, and needs {count}.")
    return [word.upper() if word.upper() in _CODES else read_tile(word).code for word in words]


def _digit(kind: Kind, high: list[str], low: list[str]) -> str:
    if kind not in kinds():
        raise Refusal("bad-file", "The set has no three tiles alike.")
    if _kind(high + low) != kind:
        raise Refusal("bad-file", "High and Low are not the tiles of the hand.")
    first = min(_kind(high), _kind(low), key=lambda half: [*map(_CODES.index, half)])
    return str(kind.index(first[1], 1))
