"""Pai Gow tiles: four tiles set as two hands of two."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from dealerassist.common.messages import STYLES, Message, in_one_line, logged, say
from dealerassist.common.refusal import Refusal
from dealerassist.rules.banked.games import tiles_house_way_topics, tiles_topics
from dealerassist.rules.banked.games.base import (
    BEATS,
    COUNTER_CLOCKWISE,
    LOSES_TO,
    BankedHand,
    Draft,
    Game,
    Result,
    SettingHints,
    Turn,
    set_draft,
    two_hands,
)
from dealerassist.rules.banked.games.tiles_chart import CHART_ID, set_by
from dealerassist.rules.banked.games.tiles_house_way import Half, TileArrangement, arrange, foxwoods
from dealerassist.rules.banked.games.topics import Example, Topic
from dealerassist.rules.settings import CHART, PLAYER_BANKING, Options, Setting, choice
from dealerassist.rules.tiles import GONG, PAIR, SET, TILES, WONG, Strength, beats, read_tile, strength

_SUPPLY = Counter(tile.text for tile in SET)
_WHOLE_HAND = say("4 tiles")
_HINTS = SettingHints(
    first_half=say("Tap the two tiles of one hand"),
    second_half=say("Now the two of the other hand"),
    house_way=say("Tap all four tiles, in any order"),
)
_HOUSE_WAY = Setting(
    "house_way",
    "House way",
    "foxwoods",
    "foxwoods, or the sha256: id of a room's chart",
    lambda value: value == "foxwoods" or (isinstance(value, str) and bool(CHART_ID.fullmatch(value))),
    takes_chart=True,
)


STYLES["tile"] = lambda text: TILES[text].label
_SET = logged("set-tiles", "{high} high, {low} low")
_NAMED_HANDS = {
    PAIR: logged("tile-pair", "{tile:tile} pair"),
    WONG: logged("wong", "{tile:tile} Wong"),
    GONG: logged("gong", "{tile:tile} Gong"),
}
_HIGH = logged("high", "High: {result}.")
_LOW = logged("low", "Low: {result}.")
_ZERO = logged("zero-against-zero", "zero against zero is the banker's")
_COPY = logged("copy-of-tiles", "both make {hand} with a {tile:tile}, and a copy is the banker's")
_PLAYERS_TILE = logged("players-tile", "both make {hand}; the player's {high:tile} outranks the {low:tile}")
_BANKERS_TILE = logged("bankers-tile", "both make {hand}; the banker's {high:tile} outranks the {low:tile}")


@dataclass(frozen=True, kw_only=True)
class TileHand(BankedHand):
    arrangement: TileArrangement


class PaiGowTiles(Game[TileHand]):
    id = "pai-gow-tiles"
    label = say("Pai Gow Tiles")
    how_to_win = say(
        "A hand counts the last digit of its spots, and a pair, Wong or Gong beats any number. "
        "Beat the banker both high and low to win, in only one to push (no chips move), and in neither to lose."
    )
    seats = 8
    direction = COUNTER_CLOCKWISE
    dealt_as = "stack"
    piece = "tile"
    example = "6-6 3-6 / 4-4 5-6"
    picker = "set"
    own_settings = (choice("gee_joon", "Where Gee Joon tiles rank", "last", "split"), _HOUSE_WAY, PLAYER_BANKING)

    def supply(self, options: Options) -> Mapping[str, int]:
        return _SUPPLY

    def read_piece(self, text: str) -> str:
        return read_tile(text).text

    def name_of_piece(self, piece: str) -> Message:
        return say("{tile:tile}", tile=piece)

    def read(self, text: str, options: Options, is_banker: bool = False) -> TileHand:
        if "/" not in text and options["house_way"] != "foxwoods" and not options.get(CHART):
            why = say("The chart {chart} is not here, so the hand cannot be set.", chart=options["house_way"])
            raise Refusal("bad-request", why)
        return _read(self, text, options["gee_joon"], options.get(CHART))

    def compare(self, player: TileHand, banker: TileHand, options: Options) -> tuple[Result, ...]:
        mine, theirs = player.arrangement, banker.arrangement
        high, high_reason = _against(mine.high, mine.high_strength, theirs.high, theirs.high_strength)
        low, low_reason = _against(mine.low, mine.low_strength, theirs.low, theirs.low_strength)
        return (Result(two_hands((high, low)), (_HIGH(result=high_reason), _LOW(result=low_reason))),)

    def draft(self, taps: Sequence[str], turn: Turn[TileHand]) -> Draft:
        return set_draft(taps, turn, 4, _HINTS)

    def topics(self, options: Options) -> list[Topic]:
        gee_joon = options["gee_joon"]
        return tiles_topics.topics(gee_joon, lambda one, other: _name((one, other), strength(one, other, gee_joon)))

    def house_way_topics(self, options: Options) -> list[Topic]:
        def example(tiles: str) -> Example:
            hand = self.read(tiles, options)
            return Example(hand.text, hand.makes)

        return tiles_house_way_topics.topics(example) if options["house_way"] == "foxwoods" else []

    def house_way_reason(self, hand: TileHand, options: Options) -> list[Message]:
        if options["house_way"] != "foxwoods":
            return [say("This room sets tiles by its own chart.")]
        return tiles_house_way_topics.reason([TILES[piece] for piece in hand.pieces], options["gee_joon"])

    def rule_card(self, options: Options) -> list[Message]:
        order = list(dict.fromkeys(tile.label for tile in SET))
        split_up = say("The 2-4 ranks just above Chop Ng.") if options["gee_joon"] == "split" else None
        way = (
            say("after Foxwoods")
            if options["house_way"] == "foxwoods"
            else say("this room's chart {chart}", chart=options["house_way"][7:15])
        )
        return [
            say("Each seat sets four of the 32 tiles as two hands of two. The banker sets last."),
            say("Beat both of the banker's hands to win, and neither to lose. One of each pushes."),
            say(
                "Pairs are best, with Gee Joon on top. Then Wongs (Teen or Day with a 9), Gongs (with an 8), and the "
                "last digit of the spots. A Gee Joon tile counts 3 or 6."
            ),
            in_one_line(say("Equal points go to the strongest tile: {order:commas}.", order=order), split_up),
            say("A copy is the banker's, and so is zero against zero. The house way is {way}.", way=way),
        ]


# A live table reads the same hands again at every tap.
@lru_cache(maxsize=4096)
def _read(game: PaiGowTiles, text: str, gee_joon: str, chart: str | None) -> TileHand:
    halves = [[TILES[piece] for piece in half] for half in game.read_halves(text, (2, 2), _WHOLE_HAND)]
    house_set = len(halves) == 1
    if house_set:
        tiles = halves[0]
        game.check_seen(Counter(tile.text for tile in tiles), {})
        made = set_by(chart, tiles, gee_joon) if chart else foxwoods(tiles, gee_joon)
    else:
        made = arrange(halves[0], halves[1], gee_joon)
    pieces = tuple(tile.text for tile in made.high + made.low)
    makes = _SET(high=_name(made.high, made.high_strength), low=_name(made.low, made.low_strength))
    written = f"{' '.join(pieces[:2])} / {' '.join(pieces[2:])}"
    return TileHand(text=written, pieces=pieces, makes=makes, house_set=house_set, arrangement=made)


def _name(half: Half, made: Strength) -> Message | int:
    named = _NAMED_HANDS.get(made.points)
    return named(tile=half[0].text) if named else made.points


def _against(mine: Half, my_strength: Strength, theirs: Half, their_strength: Strength) -> tuple[bool, Message]:
    won = beats(my_strength, their_strength)
    my_name = _name(mine, my_strength)
    named_apart = my_strength.points in _NAMED_HANDS and mine[0].code != theirs[0].code
    if my_strength.points != their_strength.points or named_apart:
        return won, (BEATS if won else LOSES_TO)(player=my_name, banker=_name(theirs, their_strength))
    if my_strength.points == 0:
        return won, _ZERO()
    if my_strength == their_strength:
        return won, _COPY(hand=my_name, tile=mine[0].text)
    if won:
        return won, _PLAYERS_TILE(hand=my_name, high=mine[0].text, low=theirs[0].text)
    return won, _BANKERS_TILE(hand=my_name, high=theirs[0].text, low=mine[0].text)
