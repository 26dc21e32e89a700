"""What a poker table's panels are built from."""

from dataclasses import dataclass
from functools import cached_property

from dealerassist.screen.language import tr, words
from dealerassist.screen.view import BaseView
from dealerassist.table.any_table import refusal_of
from dealerassist.table.commands import Command
from dealerassist.table.poker import live_ruling
from dealerassist.table.poker.commands import Deal
from dealerassist.table.poker.procedure import Procedure
from dealerassist.table.poker.state import PokerTable


@dataclass
class PokerView(BaseView):
    table: PokerTable

    @cached_property
    def game(self) -> Procedure | None:
        """With the hand that is open, or would be dealt now."""
        return live_ruling.in_play(self.table) if self.table.box else None

    def player_title(self, seat: int) -> str:
        """Of the player who was dealt in there, though someone else may have the seat by now."""
        if self.table.has_left(seat):
            return tr("Seat {seat} · {name}, who left", seat=seat, name=self.name(self.table.hand.players[seat]))
        return self.seat_title(seat)

    def why_not(self, command: Command) -> str:
        """The reason that the command would be refused, to show where its button is grey or missing."""
        refusal = refusal_of(self.table, command, self.context)
        return words(refusal.message) if refusal and refusal.code != "no-change" else ""

    @property
    def may_be_dealt(self) -> bool:
        """A hand needs no tap until its end, so the cards may be out without the table knowing."""
        return self.offer(Deal(), "") is not None
