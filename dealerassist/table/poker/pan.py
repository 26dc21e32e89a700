"""Pan at the table. A condition is paid when it is melded, so going out leaves only the rest to pay."""

from dealerassist.common.messages import Message, logged, say
from dealerassist.rules.poker import pan, pieces
from dealerassist.rules.poker.answer import Payment, PokerRuling
from dealerassist.table.chips.ledger import Due
from dealerassist.table.guards import out_of_order
from dealerassist.table.poker import commands as c
from dealerassist.table.poker.procedure import Guide, Json, Procedure
from dealerassist.table.poker.state import around

_COLLECTS = logged(
    "meld-collects", "collects {each:dollars} from {seats:seats}", "collects {each:dollars} from each of {seats:seats}"
)
_GIVES_BACK = logged(
    "meld-gives-back",
    "gives {each:dollars} back to {seats:seats}",
    "gives {each:dollars} back to each of {seats:seats}",
)


class Pan(Procedure):
    takes = (c.Fold,)
    folding_is = "retired"
    awarding = say("Settle going out")
    deck = pan.DECK

    def melds(self, seat: int) -> list[str]:
        return [*filter(None, self.hand.shown.get(seat, "").split(" / "))]

    def price(self, meld: str, seat: int) -> int:
        """In cents, from each active player."""
        condition = pan.condition(meld.split(), pieces.seat_name(seat))
        return self._chips(condition) if condition else 0

    def held(self, seat: int) -> int:
        return sum(self.price(meld, seat) for meld in self.melds(seat))

    def melded(self, seat: int) -> int:
        return sum(len(meld.split()) for meld in self.melds(seat))

    @property
    def out(self) -> int | None:
        live = self.hand.live
        return next((seat for seat in live if self.melded(seat) == pan.OUT or len(live) == 1), None)

    def show(self, seat: int, text: str) -> tuple[str, Message | None]:
        whose = pieces.seat_name(seat)
        if seat in self.hand.folded:
            raise out_of_order(say("Seat {seat} has retired, and cannot meld.", seat=seat))
        if self.table.has_left(seat) and seat not in self.hand.shown:
            raise out_of_order(say("The player who was dealt in at seat {seat} has left, and cannot meld.", seat=seat))
        if self.out not in (None, seat):
            raise out_of_order(say("Seat {seat} has gone out.", seat=self.out))
        melds = [cards for meld in text.split("/") if (cards := self.read(meld, whose))]
        cards = [card for meld in melds for card in meld]
        pieces.require_count(cards, whose, 0, pan.OUT)
        self.require_supply(seat, cards)
        more = sum(self.price(" ".join(meld), seat) for meld in melds) - self.held(seat)
        others = [other for other in sorted(self.hand.live) if other != seat]
        written = " / ".join(map(" ".join, melds))
        if not (more and others):
            return written, None
        wording = _COLLECTS if more > 0 else _GIVES_BACK
        return written, wording(each=abs(more), seats=others, count=len(others))

    def require_may_fold(self, seat: int) -> None:
        if seat in self.hand.shown:
            raise out_of_order(say("Seat {seat} has melded, so it is in this hand to its end.", seat=seat))
        if self.leavers_stay_in:
            raise out_of_order(
                say(
                    "It is too late to retire. If seat {seat} retired before play began, undo the melds first.",
                    seat=seat,
                )
            )

    @property
    def leavers_stay_in(self) -> bool:
        """A ruling has a retired player pay only the forfeit, which is untrue once they have owed for a meld."""
        return any(self.held(seat) or self.melded(seat) == pan.OUT for seat in self.hand.live)

    def advice(self) -> Message | None:
        gone = [seat for seat in sorted(self.hand.live) if self.table.has_left(seat)]
        return say("Whoever left {seats:seats} still pays, to the end of this hand.", seats=gone) if gone else None

    def terms(self) -> Json:
        return {
            "game": pan.ID,
            "point": self.rules.limits.min,
            "pays": {pay: self.rules.options[pay] for pay in pan.PAYS},
        }

    def request(self) -> Json:
        if self.out is None and not self.hand.ruling:
            raise out_of_order(say("Nobody has gone out yet."))
        return self._so_far()

    def already_paid(self) -> PokerRuling | None:
        """The conditions, if the hand breaks up before anyone goes out."""
        broke_up = self.out is None and any(map(self.held, self.hand.live))
        return pan.rule(self._so_far()) if broke_up else None

    def _so_far(self) -> Json:
        seats = [
            {"seat": seat} | ({"retired": True} if seat in self.hand.folded else {"melds": self.melds(seat)})
            for seat in self.hand.players
        ]
        return {**self.terms(), "seats": seats}

    def _chips(self, pay: str) -> int:
        return int(self.rules.options[pay]) * self.rules.limits.min

    def payments(self) -> list[Payment]:
        out = self.out
        assert out
        each = self.held(out) + self._chips("going_out")
        owed = {s: self._chips("forfeit") if s in self.hand.folded else each for s in self.hand.players if s != out}
        return [Payment(seat, out, cents) for seat, cents in owed.items() if cents]

    def due_in_play(self) -> Due:
        live = self.hand.live
        return {
            self.owner(seat): {self.owner(other).party: each for other in live if other != seat}
            for seat in live
            if (each := self.held(seat))
        }

    def due_by_ruling(self) -> Due:
        if not (self.hand.ruling and self.out):
            return {}
        return {self.owner(self.out): {self.owner(each.payer).party: each.cents for each in self.payments()}}

    def verdict(self) -> Message:
        total = sum(each.cents for each in self.payments())
        return say("Seat {seat} goes out, and collects {amount:dollars}", seat=self.out, amount=total)

    def guide(self) -> Guide:
        first = around(self.hand.players, self.hand.button - 1)[-1]
        return Guide(
            say("Deal ten each, to the right from seat {seat}", seat=first),
            say(
                "Five at a time, then turn one up. "
                "Whoever retires pays {amount:dollars} at the end, to the one who goes out.",
                amount=self._chips("forfeit"),
            ),
        )

    def next_button(self) -> int:
        """The deal goes to the winner's left. With no winner entered, it goes round the way that play does."""
        ready = self.table.play.ready or [self.hand.button]
        return around(ready, self.out)[0] if self.hand.ruling and self.out else around(ready, self.hand.button - 1)[-1]
