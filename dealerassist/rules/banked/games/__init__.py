"""The registry of banked games. Nothing outside this package knows one from another."""

from typing import Any

from dealerassist.common.refusal import Refusal, quoted
from dealerassist.rules.banked.games.baccarat import Baccarat
from dealerassist.rules.banked.games.base import Game
from dealerassist.rules.banked.games.blackjack_21 import Blackjack21
from dealerassist.rules.banked.games.blackjack_22 import Blackjack22
from dealerassist.rules.banked.games.double_hand_poker import DoubleHandPoker
from dealerassist.rules.banked.games.no_bust_blackjack import NoBustBlackjack
from dealerassist.rules.banked.games.pai_gow_tiles import PaiGowTiles
from dealerassist.rules.banked.games.super_pan_nine import SuperPanNine

_ALL: tuple[Game[Any], ...] = (
    PaiGowTiles(),
    DoubleHandPoker(),
    SuperPanNine(),
    Blackjack22(),
    NoBustBlackjack(),
    Blackjack21(),
    Baccarat(),
)
GAMES = {game.id: game for game in _ALL}


def find_game(game_id: str) -> Game[Any]:
    if game_id not in GAMES:
        raise Refusal("bad-request", f"There is no game {quoted(game_id)}. The games are {', '.join(GAMES)}.")
    return GAMES[game_id]
