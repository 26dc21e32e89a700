"""Chips in words: what the dealer is to do with them, and what the log says was done."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from dealerassist.common.messages import Message, say
from dealerassist.table.base import BaseTable
from dealerassist.table.chips.ledger import BOX, JACKPOT_BOX, Legs, Owner, Posting, Tally, account_named
from dealerassist.table.event import Names
from dealerassist.table.parties import party_with_id
from dealerassist.table.payouts import payment

_NOBODYS = {
    "drop-box": say("the drop box"),
    "jackpot-box": say("the jackpot box"),
    "jackpot-drop": say("the table"),
    "tray": say("the tray"),
    "pot": say("the pot"),
    "next-pot": say("the next pot"),
    "table": say("the table"),
}


def _place(account: str) -> Message:
    """Where the dealer finds the chips. A collection comes from its payer's own place."""
    party = party_with_id(account)
    if party.bet:
        return say("{place:place} ({bet:bet})", place=[party.seat, party.spot], bet=party.bet)
    if party.seat and party.spot:
        return say("{place:place}", place=[party.seat, party.spot])
    return say("bank {bank}", bank=party.bank) if party.bank else _NOBODYS[party.kind]


def postings_in_words(postings: Iterable[Posting]) -> str:
    def one(posting: Posting) -> Message:
        giver, taker = (posting.other, posting.party) if posting.cents > 0 else (posting.party, posting.other)
        return say(
            "{amount:dollars} from {giver} to {taker}",
            amount=abs(posting.cents),
            giver=_place(giver),
            taker=_place(taker),
        )

    return "; ".join(str(one(posting)) for posting in postings)


@dataclass(frozen=True, slots=True)
class ChipWords:
    """For a table as it is now. A seat or a bank may have changed hands since its chips moved."""

    table: BaseTable
    names: Names = field(default_factory=Names)

    def has_changed_hands(self, owner: Owner) -> bool:
        party = party_with_id(owner.party)
        now = self.table.owner_of_bank(party.bank) if party.bank else self.table.seats.get(party.seat or 0)
        return owner.patron not in (None, now)

    def account(self, owner: Owner) -> Message:
        if owner.patron is None or not self.has_changed_hands(owner):
            return _place(owner.party)
        name = self.names.patron(owner.patron)
        if not party_with_id(owner.party).bank:
            return say("{name}, who had {place}", name=name, place=_place(owner.party))
        seat = self.table.seat_of(owner.patron)
        return say("seat {seat}'s bank", seat=seat) if seat else say("{name}'s bank", name=name)

    def whose(self, tally: Tally) -> Message:
        account, kind = self.account(tally.owner), party_with_id(tally.owner.party).kind
        if kind == "jackpot-drop":
            account = say("{account}, jackpot drop", account=account)
        elif tally.owner.is_fee:
            account = say("{account}, collection", account=account)
        elif kind == "penalty":
            account = say("{account}, penalty", account=account)
        elif kind == "ante":
            account = say("{account}, ante", account=account)
        if tally.round == self.table.number:
            return account
        return say("{account} in round {round}", account=account, round=tally.round)

    def legs(self, legs: Legs) -> Message:
        """As "$25 from bank 1, $15 to bank 2"."""
        each = [
            say("{amount:dollars} from {account}", amount=cents, account=self.account(account_named(other)))
            if cents > 0
            else say("{amount:dollars} to {account}", amount=-cents, account=self.account(account_named(other)))
            for other, cents in legs.items()
        ]
        return say("{legs:commas}", legs=each)

    def instruction(self, tally: Tally) -> Message:
        """What puts this owner's chips right."""
        cents, moved = sum(tally.to_move.values()), sum(tally.moved.values())
        if not cents:  # only another bank, or another seat, has the other end of it
            return say("MOVE {amount:dollars}", amount=sum(leg for leg in tally.to_move.values() if leg > 0))
        if BOX in tally.to_move:
            return say("DROP {amount:dollars}", amount=-cents)
        if JACKPOT_BOX in tally.to_move:
            return say("DROP {amount:dollars} in the jackpot box", amount=-cents)
        if cents * moved >= 0 or abs(cents) > abs(moved):
            return payment(cents)
        if cents > 0:
            return say("GIVE BACK {amount:dollars}", amount=cents)
        return say("TAKE BACK {amount:dollars}", amount=-cents)

    def earlier_instruction(self, tally: Tally, order: Legs) -> Message:
        return self.instruction(replace(tally, to_move=order))

    def why(self, tally: Tally) -> Message:
        """What has moved, what is due, and where the difference goes."""
        legs = self.legs(tally.to_move)
        if not sum(tally.to_move.values()):
            return say("Its own chips are right. Move {legs}.", legs=legs)
        return say("{moved}, and {due}. Move {legs}.", moved=_what_has_moved(tally), due=_what_is_due(tally), legs=legs)


def _what_has_moved(tally: Tally) -> Message:
    cents = sum(tally.moved.values())
    if not cents:
        return say("Nothing has moved")
    if tally.owner.is_fee:
        return say("{amount:dollars} was dropped", amount=-cents)
    if cents > 0:
        return say("{amount:dollars} was paid", amount=cents)
    return say("{amount:dollars} was taken", amount=-cents)


def _what_is_due(tally: Tally) -> Message:
    cents = sum(tally.due.values())
    if not cents:
        return say("nothing is due")
    if cents > 0:
        return say("it gets {amount:dollars}", amount=cents)
    return say("it owes {amount:dollars}", amount=-cents)
