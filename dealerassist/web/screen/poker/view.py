"""What a poker table's panels are built from."""

from dataclasses import dataclass
from functools import cached_property

from dealerassist.table.poker import standing
from dealerassist.table.poker.procedure import Procedure
from dealerassist.table.poker.state import PokerTable
from dealerassist.web.screen.view import AnyView


@dataclass
class PokerView(AnyView):
    table: PokerTable

    @cached_property
    def game(self) -> Procedure | None:
        """With the hand that is open, or would be dealt now."""
        return standing.in_play(self.table) if self.table.box else None
