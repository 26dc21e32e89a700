"""Chips in words: what the dealer is to do with them, and what the log says was done."""

from collections.abc import Iterable

from dealerassist.common.messages import Message, say
from dealerassist.table.chips.ledger import BOX, Legs, Posting, Tally
from dealerassist.table.parties import party_with_id
from dealerassist.table.payouts import payment


def account(account_id: str) -> Message:
    """Where the dealer finds the chips. A collection comes from its payer's own place."""
    party = party_with_id(account_id)
    if party.seat and party.spot:
        return say("{place:place}", place=[party.seat, party.spot])
    if party.bank:
        return say("bank {bank}", bank=party.bank)
    return {
        "drop-box": say("the drop box"),
        "tray": say("the tray"),
        "pot": say("the pot"),
        "next-pot": say("the next pot"),
        "table": say("the table"),
    }[party.kind]


def postings_in_words(postings: Iterable[Posting]) -> str:
    def one(posting: Posting) -> Message:
        giver, taker = (posting.other, posting.party) if posting.cents > 0 else (posting.party, posting.other)
        return say(
            "{amount:dollars} from {giver} to {taker}",
            amount=abs(posting.cents),
            giver=account(giver),
            taker=account(taker),
        )

    return "; ".join(str(one(posting)) for posting in postings)


def legs_in_words(legs: Legs) -> Message:
    """As "$25 from bank 1, $15 to bank 2"."""
    each = [
        say("{amount:dollars} from {account}", amount=cents, account=account(other))
        if cents > 0
        else say("{amount:dollars} to {account}", amount=-cents, account=account(other))
        for other, cents in legs.items()
    ]
    return say("{legs:commas}", legs=each)


def instruction(tally: Tally) -> Message:
    """What puts this owner's chips right."""
    cents = sum(tally.to_move.values())
    if not cents:
        return say("MOVE CHIPS")
    if BOX in tally.to_move:
        return say("DROP {amount:dollars}", amount=-cents)
    if sum(tally.due.values()) and not tally.owner.is_fee:
        return payment(cents)
    if cents > 0:
        return say("GIVE BACK {amount:dollars}", amount=cents)
    return say("TAKE BACK {amount:dollars}", amount=-cents)


def whose(tally: Tally) -> Message:
    if tally.owner.is_fee:
        return say("{account}'s collection", account=account(tally.owner.party))
    kind = party_with_id(tally.owner.party).kind
    if kind == "penalty":
        return say("{account}'s penalty", account=account(tally.owner.party))
    if kind == "ante":
        return say("{account}'s ante", account=account(tally.owner.party))
    return account(tally.owner.party)


def what_has_moved(tally: Tally) -> Message:
    cents = sum(tally.moved.values())
    if tally.owner.is_fee:
        return say("{amount:dollars} was dropped", amount=-cents)
    if cents > 0:
        return say("{amount:dollars} was paid", amount=cents)
    return say("{amount:dollars} was taken", amount=-cents) if cents else say("Nothing has moved")


def why(tally: Tally) -> Message:
    """What has moved, what is due, and where the difference goes."""
    due = sum(tally.due.values())
    if not due:
        now = say("nothing is due")
    elif tally.owner.is_fee:
        now = say("{amount:dollars} is due", amount=-due)
    else:
        now = say("it gets {amount:dollars}", amount=due) if due > 0 else say("it owes {amount:dollars}", amount=-due)
    return say("{moved}, and {now}: {legs}.", moved=what_has_moved(tally), now=now, legs=legs_in_words(tally.to_move))
