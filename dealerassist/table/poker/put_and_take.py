"""Put-and-Take at the table: the button banks."""

from dealerassist.common.messages import Message, say, say_count
from dealerassist.common.refusal import Refusal
from dealerassist.rules.poker import pieces
from dealerassist.table.guards import out_of_order
from dealerassist.table.poker import commands as c
from dealerassist.table.poker.pot import Dealt
from dealerassist.table.poker.procedure import MAX_PAYMENTS, Guide, Json
from dealerassist.table.prompt import as_sentence, sentences


class PutAndTake(Dealt):
    takes = (c.NextStreet, c.Board)

    def show(self, seat: int, text: str) -> tuple[str, Message | None]:
        if seat == self.hand.button:
            raise Refusal("bad-request", say("Seat {seat} banks, and has no hand.", seat=seat))
        cards = self.read(text, pieces.seat_name(seat))
        pieces.require_count(cards, pieces.seat_name(seat), self.game.cards, self.game.cards)
        self.require_supply(seat, cards)
        return " ".join(cards), None

    def terms(self) -> Json:
        return {**self.named(), "point": self.rules.limits.chip, "button": self.hand.button}

    def request(self) -> Json:
        hand = self.hand
        if missing := [seat for seat in hand.live if seat != hand.button and seat not in hand.shown]:
            raise out_of_order(say("Enter the cards of {seats:seats}.", seats=missing))
        if len(hand.board.split()) < self.game.board:
            raise out_of_order(say("Enter the banker's put cards and take cards, as the board."))
        seats = [{"seat": seat, "hand": text} for seat, text in sorted(hand.shown.items())]
        return {**self.terms(), "board": hand.board, "seats": seats}

    def guide(self) -> Guide:
        chip = self.rules.limits.chip
        if not self.hand.street:
            line = say("Seat {seat} banks. The others ante {amount:dollars}", seat=self.hand.button, amount=chip)
            return Guide(line, sentences(as_sentence(self.street.described), self.street.note))
        return Guide(
            self.street.described, sentences(self.street.note, say("A chip is {amount:dollars}.", amount=chip))
        )

    def verdict(self) -> Message:
        payments = self.payments()
        if not payments:
            return say("For the whole hand: no chips move")
        if len(payments) > MAX_PAYMENTS:
            return say_count(
                "For the whole hand: {count} payment, as listed",
                "For the whole hand: {count} payments, as listed",
                count=len(payments),
            )
        calls = [
            say(
                "seat {payer} pays seat {payee} {amount:dollars}", payer=each.payer, payee=each.payee, amount=each.cents
            )
            for each in payments
        ]
        return say("For the whole hand: {calls:dots}", calls=calls)
