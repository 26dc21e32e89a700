"""Our own games' words, found again from the English that the log holds."""

from functools import cache
from gettext import NullTranslations

from dealerassist.common.messages import ENGLISH, Message
from dealerassist.rules.poker import game_file


class _InSmallLetters(Message):
    def words(self, language: NullTranslations = ENGLISH) -> str:
        return super().words(language).lower()


@cache
def _by_logged_name() -> dict[str, Message]:
    games = [*map(game_file.shipped, game_file.IDS)]
    streets = [street for game in games for street in game.streets]
    return {game.name: game.title for game in games} | {
        street.name.lower(): _InSmallLetters(street.title.wording, {}) for street in streets
    }


def game_or_street(name: str) -> Message | str:
    """From a game's name, or a street's in small letters. A name that none of our games has stays as it is."""
    return _by_logged_name().get(name, name)
