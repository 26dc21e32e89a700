"""The registry of bonus bets. Nothing outside this package knows one from another."""

from typing import Any

from dealerassist.common.messages import STYLES, Message, say
from dealerassist.rules.banked.bets import on_the_coup
from dealerassist.rules.banked.bets.ace_high import AceHigh
from dealerassist.rules.banked.bets.base import ENVY, NOTHING, BonusBet
from dealerassist.rules.banked.bets.buster import Buster
from dealerassist.rules.banked.bets.fortune import Fortune
from dealerassist.rules.banked.bets.insurance import Insurance
from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.banked.games.base import Game

_ALL = (Fortune(), AceHigh(), Insurance(), Buster(), on_the_coup.TIE, on_the_coup.DRAGON_7, on_the_coup.PANDA_8)
BETS: dict[str, BonusBet] = {bet.id: bet for bet in _ALL}

_OTHER_NAMES = {ENVY: say("Envy")} | {side: name for game in GAMES.values() for side, name in game.sides.items()}


def bets_of(game: Game[Any]) -> dict[str, BonusBet]:
    """Those that a table of this game may offer."""
    return {bet.id: bet for bet in BETS.values() if game.id in bet.games}


def name_of(bet: str) -> Message:
    """Of anything that a row's `bet` may be: a bonus bet, Envy, or a side of a coup."""
    return BETS[bet].name if bet in BETS else _OTHER_NAMES[bet]


def is_bonus(bet: str | None) -> bool:
    """Whether a row with this `bet` is anything but a base wager's."""
    return bet == ENVY or bet in BETS


def name_of_line(bet: str, line: str) -> Message:
    return say("Nothing") if line == NOTHING else BETS[bet].lines[line]


STYLES.update(bet=name_of, line=lambda bet_and_line: name_of_line(*bet_and_line))
