"""Chinese Poker at the table."""

from dealerassist.common.messages import Message, say
from dealerassist.rules.poker import chinese, pieces
from dealerassist.table.guards import out_of_order
from dealerassist.table.poker.blinds import Lineup
from dealerassist.table.poker.procedure import Guide, Json, Procedure
from dealerassist.table.prompt import sentences

HANDS = 4


class Chinese(Procedure):
    takes = ()
    deck = chinese.DECK

    def players(self, lineup: Lineup) -> list[int]:
        return [seat for seat in lineup.players if seat != lineup.button or len(lineup.players) <= HANDS]

    def show(self, seat: int, text: str) -> tuple[str, Message | None]:
        hand = chinese.read_hand(text, pieces.seat_name(seat))
        self.require_supply(seat, hand.cards)
        rows = [hand.cards] if hand.automatic else [hand.cards[:3], hand.cards[3:8], hand.cards[8:]]
        return " / ".join(map(" ".join, rows)), hand.makes

    def unclaimed(self) -> dict[int, Message]:
        """The automatic win that each seat would have, if its hand had not been entered as rows."""
        in_rows = {seat: text.replace("/", " ").split() for seat, text in self.hand.shown.items() if "/" in text}
        return {seat: win for seat, cards in sorted(in_rows.items()) if (win := chinese.as_automatic_win(cards))}

    def advice(self) -> Message | None:
        wins = [say("seat {seat} has {win}", seat=seat, win=win) for seat, win in self.unclaimed().items()]
        return say("If left unset, {wins:semicolons}.", wins=wins) if wins else None

    def terms(self) -> Json:
        return {"game": chinese.ID, "point": self.rules.limits.min}

    def request(self) -> Json:
        if missing := [seat for seat in self.hand.live if seat not in self.hand.shown]:
            raise out_of_order(say("Enter the hand of {seats:seats}.", seats=missing))
        seats = [{"seat": seat, "hand": text} for seat, text in sorted(self.hand.shown.items())]
        return {**self.terms(), "seats": seats}

    def guide(self) -> Guide:
        button = self.hand.button
        out = None if button in self.hand.players else say("Seat {seat} has the button, and sits out.", seat=button)
        setting = say("Each is set as 3 in front, 5 in the middle and 5 at the back.")
        return Guide(say("Deal four hands of 13"), sentences(out, setting))
