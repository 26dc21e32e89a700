"""One version of a table's rules."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from dealerassist.common.json_forms import OMIT_EMPTY, OMIT_NONE
from dealerassist.common.messages import Message
from dealerassist.common.money import dollars
from dealerassist.rules import starting_points
from dealerassist.rules.banked.bets.base import PayTable
from dealerassist.rules.banked.bets.offered import offered_in_words
from dealerassist.rules.banked.games import GAMES
from dealerassist.rules.banked.games.base import Game
from dealerassist.rules.fees import Schedule, ScheduleLabel
from dealerassist.rules.limits import Limits
from dealerassist.rules.settings import Setting
from dealerassist.table.wagers import Banker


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
    fee_schedule: Annotated[ScheduleLabel | None, OMIT_NONE] = None  # none if the fees are the table's own
    offered: Annotated[tuple[PayTable, ...], OMIT_EMPTY] = ()  # the bonus bets, in order of settlement

    @property
    def game(self) -> Game[Any]:
        """Only once the settings are spelt out."""
        return GAMES[self.game_id].as_set(self.options)

    @property
    def house(self) -> Banker:
        """The house as banker. It takes one of the hands, as it does where the dice count from the dealer."""
        return Banker(self.game.house_seat, None)

    def pay_table(self, bet: str) -> PayTable | None:
        return next((table for table in self.offered if table.bet == bet), None)

    @property
    def stakes(self) -> str:
        return str(self.limits)

    @property
    def shown_stakes(self) -> Message:
        return self.limits.spread

    @property
    def shown_title(self) -> Message | str:
        """A title of the room's own is never translated."""
        game = GAMES[self.game_id]
        return game.label if self.title == game.name else starting_points.LABELS.get(self.title, self.title)

    def settings(self) -> dict[str, Setting]:
        return GAMES[self.game_id].settings()

    def __str__(self) -> str:
        settings = "; ".join(each.in_words(self.options[name]) for name, each in self.settings().items())
        game = f"{self.title} against the house" if self.house_bank else self.title
        approval = f"; Approval: {self.approval}" if self.approval else ""
        schedule = f"; Fee schedule: {self.fee_schedule}" if self.fee_schedule else ""
        chips = f"{self.limits} in {dollars(self.limits.chip)} chips"
        bets = "".join(f"; Bonus bet: {offered_in_words(table)}" for table in self.offered)
        return f"{game}, {chips}; {self.fees}{schedule}; {settings}{bets}{approval}"
