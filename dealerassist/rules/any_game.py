"""A ruling on any request, by the game that it names."""

from collections.abc import Callable, Mapping
from typing import Any

from dealerassist.rules import ruling
from dealerassist.rules.games import GAMES
from dealerassist.rules.poker_room import chinese, pan, showdown, variant
from dealerassist.rules.refusal import Refusal, quoted
from dealerassist.rules.request_schema import read_request

IDS = (*GAMES, *variant.IDS, chinese.ID, pan.ID)


def rule(
    data: Any, charts: Callable[[str], str | None] = lambda _: None, own: Mapping[str, variant.Variant] | None = None
) -> dict[str, Any]:
    """`own` are a room's own pot games."""
    game = data.get("game") if isinstance(data, dict) else None
    if not isinstance(game, str) or game in GAMES:
        return ruling.rule(read_request(data), charts)
    if game in (chinese.ID, pan.ID):
        return (chinese.rule if game == chinese.ID else pan.rule)(data)
    if game in variant.IDS:
        return showdown.rule(variant.shipped(game), data)
    if own and game in own:
        return showdown.rule(own[game], data)
    raise Refusal("bad-request", f"There is no game {quoted(game)}. The games are {', '.join([*IDS, *(own or ())])}.")
