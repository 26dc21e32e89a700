"""What differs between the poker room's kinds of game, at the table. A kind says only how it differs."""

from abc import ABC, abstractmethod
from collections import Counter
from typing import Any, ClassVar

from dealerassist.common.messages import Message
from dealerassist.common.money import dollars
from dealerassist.rules.poker import pieces
from dealerassist.rules.poker.answer import Payment
from dealerassist.rules.poker.variant import SEATS
from dealerassist.table.commands import Command
from dealerassist.table.guards import out_of_order
from dealerassist.table.poker.commands import Fold
from dealerassist.table.poker.events import HowOut
from dealerassist.table.poker.state import WIN, Forced, PokerTable, around

Json = dict[str, Any]


class Procedure(ABC):
    """Made for one table as it stands. Only `players` and `forced` may be asked before its hand is open."""

    takes: ClassVar[tuple[type[Command], ...]]  # beside those that every poker table takes
    folding_is: ClassVar[HowOut] = "folded"
    awarding: ClassVar[str] = "Who pays whom?"
    deck: Counter[str]
    max_players = SEATS
    board_cards = 0
    joker_up = False

    def __init__(self, table: PokerTable) -> None:
        self.table, self.hand, self.rules = table, table.hand, table.rules

    def players(self, button: int) -> list[int]:
        return self.table.play.ready

    def forced(self, players: list[int], blinds: tuple[int, ...]) -> tuple[Forced, ...]:
        return ()

    def read(self, text: str, whose: str) -> list[str]:
        return pieces.read_cards(text, whose, self.deck, self.joker_up)

    def seen(self) -> dict[int, list[str]]:
        """The cards that have been entered for each seat, and under 0 the board's."""
        hand = self.hand
        shown = {seat: text.replace("/", " ").split() for seat, text in hand.shown.items() if text != WIN}
        return {0: hand.board.split(), **{seat: shown.get(seat) or hand.up_cards(seat) for seat in hand.players}}

    def require_supply(self, seat: int, cards: list[str]) -> None:
        """That these could be this seat's cards, with all the others that have been entered."""
        held = {n: each for n, each in self.seen().items() if n != seat} | {seat: cards}
        pieces.require_supply(((f"Seat {n}" if n else "The board", each) for n, each in held.items()), self.deck)

    @abstractmethod
    def show(self, seat: int, text: str) -> tuple[str, Message | None]:
        """A hand as the log writes it, and what it makes."""

    def require_may_fold(self, seat: int) -> None:
        if Fold not in self.takes:
            raise out_of_order(f"Seat {seat} is in this hand to its end. Close it first.")

    @abstractmethod
    def terms(self) -> Json:
        """The part of a request that needs nothing to be entered."""

    @abstractmethod
    def request(self) -> Json:
        """For a ruling. It refuses with what is still to be entered."""

    @abstractmethod
    def guide(self) -> tuple[str, str]:
        """The prompt's line and its detail, until there is a ruling."""

    def payments(self) -> list[Payment]:
        """Those that are still to be made, once there is a ruling."""
        return list(self.hand.ruling.payments or ()) if self.hand.ruling else []

    def verdict(self) -> str:
        payments = self.payments()
        if len(payments) in (1, 2):
            return " · ".join(f"Seat {p.payer} pays seat {p.payee} {dollars(p.cents)}" for p in payments)
        return f"{len(payments)} payments, as listed" if payments else "No chips move"

    def next_button(self) -> int:
        return around(self.table.play.ready or [self.hand.button], self.hand.button)[0]
