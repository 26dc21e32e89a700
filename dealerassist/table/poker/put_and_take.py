"""Put-and-Take at the table: the button banks."""

from dealerassist.common.messages import Message
from dealerassist.common.money import dollars
from dealerassist.common.refusal import Refusal
from dealerassist.rules.poker import pieces
from dealerassist.table.guards import out_of_order
from dealerassist.table.payouts import seats_in_words
from dealerassist.table.poker import commands as c
from dealerassist.table.poker.pot import Dealt
from dealerassist.table.poker.procedure import Json


class PutAndTake(Dealt):
    takes = (c.NextStreet, c.Board)

    def show(self, seat: int, text: str) -> tuple[str, Message | None]:
        if seat == self.hand.button:
            raise Refusal("bad-request", f"Seat {seat} banks, and has no hand.")
        cards = self.read(text, f"Seat {seat}")
        pieces.require_count(cards, f"Seat {seat}", self.game.cards, self.game.cards)
        self.require_supply(seat, cards)
        return " ".join(cards), None

    def terms(self) -> Json:
        return {**self.named(), "point": self.rules.limits.chip, "button": self.hand.button}

    def request(self) -> Json:
        hand = self.hand
        if missing := [seat for seat in hand.live if seat != hand.button and seat not in hand.shown]:
            raise out_of_order(f"Enter the cards of {seats_in_words(missing)}.")
        if len(hand.board.split()) < self.game.board:
            raise out_of_order("Enter the banker's put cards and take cards, as the board.")
        seats = [{"seat": seat, "hand": text} for seat, text in sorted(hand.shown.items())]
        return {**self.terms(), "board": hand.board, "seats": seats}

    def guide(self) -> tuple[str, str]:
        chip, street = dollars(self.rules.limits.chip), self.street
        if not self.hand.street:
            return f"Seat {self.hand.button} banks. The others ante {chip}", f"{street}. {street.say}"
        return str(street), f"{street.say} A chip is {chip}."

    def verdict(self) -> str:
        return f"For the whole hand: {super().verdict().lower()}"
