"""What differs between the poker room's kinds of game, at the table. A kind says only how it differs."""

from abc import ABC, abstractmethod
from collections import Counter
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from dealerassist.common.messages import Message, Sentences, say, say_count
from dealerassist.rules.poker import pieces
from dealerassist.rules.poker.answer import Payment, PokerRuling
from dealerassist.rules.poker.variant import SEATS
from dealerassist.table.chips.ledger import Due, Owner, added
from dealerassist.table.commands import Command
from dealerassist.table.guards import out_of_order
from dealerassist.table.parties import Party, PartyKind
from dealerassist.table.poker.bill import Bill, bill_of
from dealerassist.table.poker.blinds import Lineup
from dealerassist.table.poker.commands import Fold
from dealerassist.table.poker.events import HowOut
from dealerassist.table.poker.state import Forced, PokerTable, around

Json = dict[str, Any]
MAX_PAYMENTS = 2  # in the prompt's line


class Guide(NamedTuple):
    """The prompt, until there is a ruling."""

    line: Message
    detail: Message | Sentences


class Procedure(ABC):
    """Made for one table as it stands. Until its hand is open, it can answer only for its game and its players."""

    takes: ClassVar[tuple[type[Command], ...]]  # beside those that every poker table takes
    folding_is: ClassVar[HowOut] = "folded"
    awarding: ClassVar[Message] = say("Who pays whom?")  # the button that asks for the ruling
    deck: Counter[str]
    max_players = SEATS
    board_cards = 0
    joker_up = False

    def __init__(self, table: PokerTable) -> None:
        self.table = table
        self.hand = table.hand
        self.rules = table.rules

    @cached_property
    def bill(self) -> Bill:
        return bill_of(self.hand)

    @property
    def has_a_flop_or_draw(self) -> bool:
        return False

    def players(self, lineup: Lineup) -> list[int]:
        return lineup.players

    def forced(self, players: list[int], blinds: tuple[int, ...]) -> tuple[Forced, ...]:
        return ()

    def read(self, text: str, whose: Message | str) -> list[str]:
        return pieces.read_cards(text, whose, self.deck, self.joker_up)

    def _cards_by_seat(self) -> dict[int, list[str]]:
        hand = self.hand
        shown = {seat: text.replace("/", " ").split() for seat, text in hand.cards_shown.items()}
        return {seat: shown.get(seat) or hand.up_cards(seat) for seat in hand.players}

    def seen_in_hands(self, but_seat: int | None = None) -> list[str]:
        """The cards that have been entered for the seats."""
        return [card for seat, cards in self._cards_by_seat().items() if seat != but_seat for card in cards]

    def seen(self, but_seat: int | None = None) -> list[str]:
        """The cards that have been entered, on the board and for the seats."""
        return self.hand.board.split() + self.seen_in_hands(but_seat)

    def require_supply(self, seat: int, cards: list[str]) -> None:
        """That these could be this seat's cards, with all the others that have been entered."""
        others = [(pieces.seat_name(other), held) for other, held in self._cards_by_seat().items() if other != seat]
        pieces.require_supply(
            [(pieces.THE_BOARD, self.hand.board.split()), *others, (pieces.seat_name(seat), cards)], self.deck
        )

    def require_board_supply(self, cards: list[str]) -> None:
        """That these could be the board, with the cards that have been entered for the seats."""
        hands = [(pieces.seat_name(seat), held) for seat, held in self._cards_by_seat().items()]
        pieces.require_supply([*hands, (pieces.THE_BOARD, cards)], self.deck)

    @abstractmethod
    def show(self, seat: int, text: str) -> tuple[str, Message | None]:
        """A hand as the log writes it, and what it makes."""

    def require_may_fold(self, seat: int) -> None:
        if Fold not in self.takes:
            raise out_of_order(say("Seat {seat} is in this hand to its end. Close it first.", seat=seat))

    @property
    def leavers_stay_in(self) -> bool:
        """Whether a player who leaves now stays in the hand's reckoning, and does not fold."""
        return False

    def require_no_doubt(self) -> None:  # noqa: B027 (most kinds have nothing to add)
        """Refuses where what has been entered could mean two different results."""

    def already_paid(self) -> PokerRuling | None:
        """What has changed hands for good, in a hand that is closed with no result."""
        return None

    def advice(self) -> Message | None:
        """What the dealer should know before asking for the ruling."""
        return None

    @abstractmethod
    def terms(self) -> Json:
        """The part of a request that needs nothing to be entered."""

    @abstractmethod
    def request(self) -> Json:
        """For a ruling. It refuses with what is still to be entered."""

    @abstractmethod
    def guide(self) -> Guide:
        """What the dealer does next."""

    def payments(self) -> list[Payment]:
        """Those that are still to be made, once there is a ruling."""
        return list(self.hand.ruling.payments or ()) if self.hand.ruling else []

    def owner(self, seat: int, kind: PartyKind = "wager") -> Owner:
        return Owner(Party(kind, seat, 1).id, self.hand.players[seat])

    def due_in_play(self) -> Due:
        """What is paid as the hand goes on, with no ruling."""
        return {}

    def due_by_ruling(self) -> Due:
        """What the ruling adds to that. Each payment is filed under the lower of its seats, whichever way it goes."""
        due: Due = {}
        for each in self.payments() if self.hand.ruling else ():
            low, high = sorted((each.payer, each.payee))
            gain = {self.owner(high).party: each.cents if each.payee == low else -each.cents}
            due[self.owner(low)] = added(due.get(self.owner(low), {}), gain)
        return due

    def verdict(self) -> Message:
        """The prompt's line, once there is a ruling."""
        payments = self.payments()
        if not payments:
            return say("No chips move")
        if len(payments) > MAX_PAYMENTS:
            return say_count("{count} payment, as listed", "{count} payments, as listed", count=len(payments))
        calls = [
            say(
                "Seat {payer} pays seat {payee} {amount:dollars}", payer=each.payer, payee=each.payee, amount=each.cents
            )
            for each in payments
        ]
        return say("{calls:dots}", calls=calls)

    def next_button(self) -> int:
        return around(self.table.play.ready or [self.hand.button], self.hand.button)[0]
