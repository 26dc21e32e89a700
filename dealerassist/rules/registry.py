"""A ruling on any request, by the game that it names."""

import re
from collections.abc import Callable
from typing import Any

from dealerassist.common.refusal import Refusal, quoted
from dealerassist.rules.banked import ruling
from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.banked.request_schema import read_request
from dealerassist.rules.poker import chinese, game_file, pan, put_and_take, showdown
from dealerassist.rules.poker.variant import Variant

IDS = (*GAMES, *game_file.IDS, chinese.ID, pan.ID)
DEALERS_CHOICE = "dealers-choice"
Finder = Callable[[str], str | None]


def rule(data: Any, charts: Finder = lambda _: None, own: Finder = lambda _: None) -> dict[str, Any]:
    """`own` finds the file of a room's own pot game, unless the request brings it."""
    game = data.get("game") if isinstance(data, dict) else None
    if not isinstance(game, str) or game in GAMES:
        return ruling.rule(read_request(data), charts)
    if game in (chinese.ID, pan.ID):
        return (chinese.rule if game == chinese.ID else pan.rule)(data)
    if game in game_file.IDS:
        if "file" in data:
            raise Refusal("bad-request", f"{game} is one of our games, so it takes no file. Give yours another name.")
        return _by(game_file.shipped(game), data)
    source = data.get("file") or own(game)
    if not isinstance(source, str):
        raise Refusal("bad-request", f"There is no game {quoted(game)}. The games are {', '.join(IDS)}.")
    name = game[:40]
    return _by(game_file.read_variant(name, game_file.file_text(name, source.encode())), data)


def _by(variant: Variant, data: dict[str, Any]) -> dict[str, Any]:
    return (put_and_take.rule if variant.put_and_take else showdown.rule)(variant, data)


def own_game(name: str, source: bytes) -> tuple[str, str]:
    """A room's own game: its id, from its file's name, and its text, if that can be used."""
    game_id = "-".join(name.lower().replace("_", " ").split())
    if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,39}", game_id):
        raise Refusal("bad-file", f"A game's id is up to 40 letters, digits and dashes, not {quoted(name)}.")
    if game_id in (*IDS, DEALERS_CHOICE):
        raise Refusal("bad-file", f"There is already a game {game_id}. Give yours another name.")
    text = game_file.file_text(game_id, source)
    game_file.read_variant(game_id, text)
    return game_id, text
