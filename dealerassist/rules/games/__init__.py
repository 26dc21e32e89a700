"""The registry of banked games. Nothing outside this package knows one from another."""

from typing import Any

from dealerassist.rules.games.base import Game
from dealerassist.rules.games.pai_gow_tiles import PaiGowTiles
from dealerassist.rules.refusal import Refusal, quoted

GAMES: dict[str, Game[Any]] = {game.id: game for game in (PaiGowTiles(),)}


def find_game(game_id: str) -> Game[Any]:
    if game_id not in GAMES:
        raise Refusal("bad-request", f"There is no game {quoted(game_id)}. The games are {', '.join(GAMES)}.")
    return GAMES[game_id]
