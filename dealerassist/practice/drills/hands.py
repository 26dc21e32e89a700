"""Dealing a banker's hand and one seat's, for a drill."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from dealerassist.common.messages import say
from dealerassist.demo.dealing import play_out
from dealerassist.practice.drills.drill import Setup
from dealerassist.practice.table.steps import Held
from dealerassist.rules.banked.games.base import BankedHand, Turn
from dealerassist.rules.cards import JOKER
from dealerassist.rules.tiles import TILES

_ENOUGH = 90  # pieces for any two hands. Shuffling all of a large shoe is slow


@dataclass(frozen=True, slots=True)
class Dealt:
    banker: BankedHand  # or the coup
    player: BankedHand | None  # none where there is a coup

    @property
    def held(self) -> tuple[Held, ...]:
        if self.player is None:
            return (Held(None, self.banker),)
        return Held(say("Player"), self.player), Held(say("Banker"), self.banker)


def has_gee_joon(pieces: Sequence[str]) -> bool:
    """Such a tile counts 3 or 6, which is easily forgotten."""
    return any(piece in TILES and TILES[piece].code == "GJ" for piece in pieces)


def shuffled(setup: Setup, luck: Random, without: Sequence[str] = ()) -> list[str]:
    """The last piece is dealt first."""
    pieces = [*(Counter(setup.game.supply(setup.options)) - Counter(without)).elements()]
    return luck.sample(pieces, min(len(pieces), _ENOUGH))


def often_alike(setup: Setup, luck: Random) -> list[str]:
    """Half of the time a few kinds of piece are on top, so that pairs, copies, ties and straights are common."""
    stock = shuffled(setup, luck)
    if luck.random() < 0.5:
        return stock

    def kind(piece: str) -> str:
        return str(setup.game.name_of_piece(piece) or piece[0]) if piece != JOKER else piece

    kinds = [*dict.fromkeys(map(kind, setup.game.supply(setup.options)))]
    first = luck.randrange(len(kinds) - 5)
    on_top = kinds[first : first + 6] if luck.random() < 0.25 else luck.sample(kinds, luck.randint(2, 5))
    return sorted(stock, key=lambda piece: kind(piece) in on_top)


def deal(
    setup: Setup, stock: list[str], luck: Random, bankers_first: Sequence[str] = (), players_first: Sequence[str] = ()
) -> Dealt:
    """Both keep to the rules of the draw, but may set their hands badly. The player may even foul."""
    game, options = setup.game, setup.options
    house_way = game.picker != "rank" and luck.random() < 0.65
    bankers_turn = Turn[BankedHand](options, is_banker=True, house_way=house_way)
    banker = game.read(play_out(game, bankers_turn, stock, luck, bankers_first), options, is_banker=True)
    if banker.reset_to:
        banker = game.read(banker.reset_to, options, is_banker=True)
    if game.has_coup:
        return Dealt(banker, None)
    players_turn = Turn(options, banker=banker, house_way=house_way)
    return Dealt(banker, game.read(play_out(game, players_turn, stock, luck, players_first), options))
