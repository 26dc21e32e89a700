"""One version of a table's rules."""

from dataclasses import dataclass
from typing import Any, Literal

from dealerassist.common.money import dollars
from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.banked.games.base import Game
from dealerassist.rules.fees import Schedule, bands_in_words
from dealerassist.rules.limits import Limits
from dealerassist.rules.settings import Setting


@dataclass(frozen=True, slots=True)
class BankedRules:
    version: int
    game_id: str
    title: str  # what this room calls the game
    limits: Limits
    fees: Schedule
    options: dict[str, Any]  # every setting spelt out
    house_bank: bool = False
    approval: str | None = None  # the number of the filing that these rules stand on
    kind: Literal["banked"] = "banked"

    @property
    def game(self) -> Game[Any]:
        return GAMES[self.game_id]

    @property
    def stakes(self) -> str:
        return str(self.limits)

    def settings(self) -> dict[str, Setting]:
        return self.game.settings()

    def __str__(self) -> str:
        settings = "; ".join(each.in_words(self.options[name]) for name, each in self.settings().items())
        game = f"{self.title} against the house" if self.house_bank else self.title
        approval = f"; Approval: {self.approval}" if self.approval else ""
        return (
            f"{game}, {self.limits} in {dollars(self.limits.chip)} chips; players' fee "
            f"{bands_in_words(self.fees.player)}; banker's fee {bands_in_words(self.fees.banker)}; {settings}{approval}"
        )
