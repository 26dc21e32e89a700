"""What every simulated table has: a way to tap, some luck, and people who come and go."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, Generic, TypeVar

from dealerassist.table import commands as c
from dealerassist.table.any_table import refusal_of
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.poker.state import PokerTable

_Table = TypeVar("_Table", BankedTable, PokerTable)


class Seated(Generic[_Table]):
    """Plays on from whatever step the table is at. `send` carries a command out and returns the table after it."""

    def __init__(
        self,
        table: _Table,
        context: Callable[[], c.Context],
        send: Callable[[c.Command], Any],
        crowd: Sequence[int],
        luck: Random,
    ) -> None:
        self.table: _Table = table
        self._context = context
        self._send = send
        self._crowd = crowd
        self._luck = luck

    def _do(self, command: c.Command) -> None:
        self.table = self._send(command)

    def _try(self, command: c.Command) -> bool:
        legal = not refusal_of(self.table, command, self._context())
        if legal:
            self._do(command)
        return legal

    def _chance(self, odds: float) -> bool:
        return self._luck.random() < odds

    def _stranger(self) -> int:
        facts = self._context().facts
        return self._luck.choice(
            [patron for patron in self._crowd if not (self.table.seat_of(patron) or facts(patron).barred)]
        )

    def _come_and_go(self) -> None:
        seats = range(1, self.table.seat_count + 1)
        if self._chance(0.12):
            self._try(c.Leave(self._luck.choice(seats)))
        if self._chance(0.1):
            seat, to = self._luck.sample(seats, 2)
            self._try(c.Move(seat, to))
        fewest = max(min(5, len(seats) - 1), len(seats) - 5)
        while len(self.table.seats) < fewest or self._chance(0.2):
            self._try(c.Sit(self._luck.choice(seats), self._stranger()))
