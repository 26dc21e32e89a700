"""What a poker table's panels are built from."""

from dataclasses import dataclass
from functools import cached_property

from dealerassist.screen.view import BaseView
from dealerassist.table.poker import live_ruling
from dealerassist.table.poker.procedure import Procedure
from dealerassist.table.poker.state import PokerTable


@dataclass
class PokerView(BaseView):
    table: PokerTable

    @cached_property
    def game(self) -> Procedure | None:
        """With the hand that is open, or would be dealt now."""
        return live_ruling.in_play(self.table) if self.table.box else None
