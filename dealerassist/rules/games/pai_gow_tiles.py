"""Pai Gow tiles: four tiles set as two hands of two."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from dealerassist.rules.games.base import COUNTER_CLOCKWISE, Draft, Game, Hand, Result, two_hands
from dealerassist.rules.games.tiles_house_way import Half, Split, foxwoods, split
from dealerassist.rules.settings import Options, choice
from dealerassist.rules.tiles import GONG, PAIR, SET, TILES, WONG, Strength, beats, read_tile

_SUPPLY = Counter(tile.text for tile in SET)


@dataclass(frozen=True)
class TileHand(Hand):
    split: Split


class PaiGowTiles(Game[TileHand]):
    id = "pai-gow-tiles"
    name = "Pai Gow Tiles"
    seats = 8
    direction = COUNTER_CLOCKWISE
    piece = "tile"
    own_settings = (choice("gee_joon", "last", "split"), choice("house_way", "foxwoods"))

    def supply(self, options: Options) -> Mapping[str, int]:
        return _SUPPLY

    def read_piece(self, text: str) -> str:
        return read_tile(text).text

    def read(self, text: str, options: Options) -> TileHand:
        return _read(self, text, options["gee_joon"])

    def compare(self, player: TileHand, banker: TileHand, options: Options) -> Result:
        mine, theirs = player.split, banker.split
        high, high_reason = _against(mine.high, mine.high_strength, theirs.high, theirs.high_strength)
        low, low_reason = _against(mine.low, mine.low_strength, theirs.low, theirs.low_strength)
        return Result(two_hands((high, low)), f"High: {high_reason}. Low: {low_reason}.")

    def draft(self, pieces: Sequence[str], house_way: bool) -> Draft:
        if len(pieces) >= 4:
            return Draft("", " ".join(pieces if house_way else (*pieces[:2], "/", *pieces[2:])))
        if house_way:
            return Draft("Tap all four tiles, in any order")
        return Draft("Tap the two tiles of one hand" if len(pieces) < 2 else "Now the two tiles of the other hand")

    def describe(self, hand: TileHand) -> str:
        s = hand.split
        return f"{_name(s.high, s.high_strength)} high, {_name(s.low, s.low_strength)} low"


# A live table reads the same hands again at every tap.
@lru_cache(maxsize=4096)
def _read(game: PaiGowTiles, text: str, gee_joon: str) -> TileHand:
    halves = [[TILES[piece] for piece in half] for half in game.read_halves(text, (2, 2))]
    made = foxwoods(halves[0], gee_joon) if len(halves) == 1 else split(halves[0], halves[1], gee_joon)
    pieces = tuple(tile.text for tile in made.high + made.low)
    return TileHand("{} {} / {} {}".format(*pieces), pieces, made, house_set=len(halves) == 1)


def _name(half: Half, strength: Strength) -> str:
    kind = {PAIR: "pair", WONG: "Wong", GONG: "Gong"}.get(strength.points)
    return f"{half[0].name} {kind}" if kind else str(strength.points)


def _against(mine: Half, my_strength: Strength, theirs: Half, their_strength: Strength) -> tuple[bool, str]:
    won = beats(my_strength, their_strength)
    my_name, their_name = _name(mine, my_strength), _name(theirs, their_strength)
    if my_name != their_name:
        return won, f"{my_name} {'beats' if won else 'loses to'} the banker's {their_name}"
    if my_strength.points == 0:
        return won, "zero against zero is the banker's"
    if my_strength == their_strength:
        return won, f"both make {my_name} with a {mine[0].name}, and a copy is the banker's"
    winner, loser = (mine, theirs) if won else (theirs, mine)
    whose = "player's" if won else "banker's"
    return won, f"both make {my_name}; the {whose} {winner[0].name} outranks the {loser[0].name}"
