"""A ruling on any request, by the game that it names."""

import re
from collections.abc import Callable
from gettext import NullTranslations
from typing import Annotated, Any

from pydantic import Field

from dealerassist.common.json_forms import write_json
from dealerassist.common.messages import ENGLISH
from dealerassist.common.refusal import Refusal, quoted
from dealerassist.rules.banked import ruling
from dealerassist.rules.banked.answer import BankedRuling
from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.banked.request_schema import read_request
from dealerassist.rules.poker import chinese, game_file, pan, put_and_take, showdown
from dealerassist.rules.poker.answer import PokerRuling
from dealerassist.rules.poker.variant import Variant

IDS = (*GAMES, *game_file.IDS, chinese.ID, pan.ID)
DEALERS_CHOICE = "dealers-choice"
Finder = Callable[[str], str | None]


Ruling = Annotated[BankedRuling | PokerRuling, Field(discriminator="kind")]


def answer(
    data: Any, charts: Finder = lambda _: None, own: Finder = lambda _: None, language: NullTranslations = ENGLISH
) -> dict[str, Any]:
    """The ruling on a request from outside, as JSON, with its reasons in words."""
    game = data.get("game") if isinstance(data, dict) else None
    if isinstance(game, str) and game not in GAMES:
        return write_json(rule_poker(data, own), language)
    request = read_request(data)
    if not (request.seats or request.house):
        return {"banker": {"hand": ruling.set_the_bankers_hand(request, charts)}}
    return write_json(ruling.rule(request, charts), language)


def rule_poker(data: dict[str, Any], own: Finder = lambda _: None) -> PokerRuling:
    if data["game"] == chinese.ID:
        return chinese.rule(data)
    if data["game"] == pan.ID:
        return pan.rule(data)
    variant = variant_of(data, own)
    return put_and_take.rule(variant, data) if variant.put_and_take else showdown.rule(variant, data)


def variant_of(data: dict[str, Any], own: Finder = lambda _: None) -> Variant:
    """The game that a file describes. `own` finds the file of a room's own game, unless the request brings it."""
    game = data["game"]
    if game in game_file.IDS:
        if "file" in data:
            raise Refusal("bad-request", f"{game} is one of our games, so it takes no file. Give yours another name.")
        return game_file.shipped(game)
    source = data.get("file") or own(game)
    if not isinstance(source, str):
        raise Refusal("bad-request", f"There is no game {quoted(game)}. The games are {', '.join(IDS)}.")
    name = game[:40]
    return game_file.read_variant(name, game_file.file_text(name, source.encode()))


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
