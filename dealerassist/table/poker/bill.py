"""Who pays what of a hand's charges. The table and a later correction both work it out here."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from dealerassist.rules.poker.answer import PokerRuling
from dealerassist.table.closing import Forgone
from dealerassist.table.parties import THE_TABLE, Party, wager_at
from dealerassist.table.poker.state import PokerHand
from dealerassist.table.poker_charges import Charges, SeatFee


@dataclass(frozen=True, slots=True)
class Bill:
    charges: Charges
    no_flop: bool
    waived: Mapping[Party, str | None]  # the reasons: `THE_TABLE` for the hand's collection, and a seat for its time
    ruling: PokerRuling | None = None

    def after_a_misdeal(self) -> "Bill":
        """Time is paid for the half hour, and not for the hand, so it alone stands."""
        return Bill(Charges(time=self.charges.time), False, self.waived)

    @property
    def hand_rate(self) -> int:
        """The hand's own collection, before any waiver."""
        smaller = self.charges.no_flop_collection
        return smaller if self.no_flop and smaller is not None else self.charges.collection

    @property
    def hand_fee(self) -> int:
        return 0 if THE_TABLE in self.waived else self.hand_rate

    @property
    def pot_terms(self) -> dict[str, int]:
        """What a request for a ruling says is to come out of the pot."""
        if self.charges.button:
            return {"collection": 0}
        return {"collection": self.hand_fee} | ({"jackpot": self.charges.jackpot} if self.charges.jackpot else {})

    @property
    def pot_collection(self) -> int:
        """A pot that is too small gives only what it has. In a game with no pot, the players pay it between them."""
        due = self.pot_terms["collection"]
        return self.ruling.collection_taken(due) if self.ruling else due

    @property
    def pot_jackpot(self) -> int:
        due = self.pot_terms.get("jackpot", 0)
        return self.ruling.jackpot_taken(due) if self.ruling else due

    @property
    def from_seats(self) -> tuple[SeatFee, ...]:
        time, button = self.charges.time, self.charges.button
        fees = []
        if time:
            paying = (seat for seat in time.players if wager_at(seat, 1) not in self.waived)
            fees += [SeatFee(seat, time.players[seat], "time", time.fee) for seat in paying]
        if button:
            fees.append(SeatFee(button.seat, button.patron, "collection", self.hand_fee))
            fees.append(SeatFee(button.seat, button.patron, "jackpot", self.charges.jackpot))
        return tuple(each for each in fees if each.fee)

    @property
    def time_seats(self) -> list[int]:
        return [each.seat for each in self.from_seats if each.what == "time"]

    @property
    def _collections(self) -> list[int]:
        return [self.pot_collection, *(each.fee for each in self.from_seats if each.what != "jackpot")]

    @property
    def collection(self) -> int:
        """All that goes into the drop box."""
        return sum(self._collections)

    @property
    def jackpot(self) -> int:
        """All that goes into the jackpot box."""
        return self.pot_jackpot + sum(each.fee for each in self.from_seats if each.what == "jackpot")

    @property
    def forgone(self) -> tuple[Forgone, ...]:
        time = self.charges.time
        rates = {THE_TABLE: self.hand_rate} | ({wager_at(seat, 1): time.fee for seat in time.players} if time else {})
        return tuple(
            Forgone(payer, self.waived[payer], fee) for payer, fee in rates.items() if fee and payer in self.waived
        )

    def as_fields(self) -> dict[str, Any]:
        """Those that `RoundClosed` and `Figures` both have."""
        return {
            "collection": self.collection,
            "rates": tuple(sorted(Counter(filter(None, self._collections)).items())),
            "forgone": self.forgone,
            "jackpot": self.jackpot,
            "from_seats": self.from_seats,
            "charges": self.charges.as_logged,
            "no_flop": self.no_flop,
        }

    def with_ruling(self, ruling: PokerRuling | None) -> "Bill":
        return replace(self, ruling=ruling)


def bill_of(hand: PokerHand) -> Bill:
    waived: dict[Party, str | None] = {wager_at(seat, 1): reason for seat, reason in hand.time_waived.items()}
    if hand.waived:
        waived[THE_TABLE] = hand.waived
    return Bill(hand.charges or Charges(hand.collection), hand.no_flop, waived, hand.ruling)
