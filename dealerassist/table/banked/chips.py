"""What is due at a banked table, and which instructions are ordinary there."""

from collections.abc import Sequence
from dataclasses import replace

from dealerassist.table import closing
from dealerassist.table import events as e
from dealerassist.table.banked import live_ruling
from dealerassist.table.banked.apply import before_last_step, with_event
from dealerassist.table.banked.state import BankedTable
from dealerassist.table.chips import decide
from dealerassist.table.chips.ledger import BOX, TRAY, Due, Legs, Owner, Tally
from dealerassist.table.event import Event
from dealerassist.table.parties import bank_number, wager_at


def spot_owner(table: BankedTable, seat: int, spot: int) -> Owner:
    """A backliner may be named late, so their chips go by the spot alone."""
    return Owner(wager_at(seat, spot).id, table.seats.get(seat) if spot == 1 else None)


def fees(table: BankedTable) -> dict[Owner, int]:
    """Each payer's collection, as the wagers stand."""
    collection = live_ruling.collection(table)
    found = {
        spot_owner(table, seat, spot)._replace(party=wager_at(seat, spot).fee.id): fee
        for (seat, spot), fee in collection.spots.items()
    }
    for number, bank in enumerate(table.round.banks, 1):
        payer = table.round.banker.patron if number == 1 and table.round.banker else bank.parts[0].patron
        if number not in collection.free_banks:
            found[Owner(bank_number(number).fee.id, payer)] = collection.each_bank
    return {owner: fee for owner, fee in found.items() if fee}


def dropped(table: BankedTable) -> dict[Owner, int]:
    """As much of each collection as has been paid. While bets are open, that is some only after an undo."""
    tallies = table.chips.of_round(table.number)
    if not tallies:
        return {}
    paid = {
        owner: min(fee, -sum(tallies[owner].moved.values())) for owner, fee in fees(table).items() if owner in tallies
    }
    return {owner: cents for owner, cents in paid.items() if cents > 0}


def still_to_drop(table: BankedTable) -> int:
    return live_ruling.collection(table).total - sum(dropped(table).values())


def fees_due(table: BankedTable) -> dict[Owner, int]:
    """No more bets makes the collection due. Before that, the house only keeps what it has been paid."""
    return fees(table) if table.round.bets_closed else dropped(table)


def _payments_due(table: BankedTable) -> Due:
    reckoning = table.reckoning if table.round.results else None
    if reckoning is None:
        return {}
    banks = [bank_number(number).id for number in range(1, len(table.round.banks) + 1)] or [TRAY]
    due: Due = {}
    for row in reckoning.certain:
        if row.seat in table.round.results:
            paid = dict(zip(banks, reckoning.from_banks[row.seat, row.spot], strict=True))
            legs = due.setdefault(spot_owner(table, row.seat, row.spot), paid)
            if row.commission:
                legs[TRAY] = legs.get(TRAY, 0) - row.commission
    return due


def due(table: BankedTable, misdeal: bool = False) -> Due:
    collection = {owner: {BOX: -fee} for owner, fee in fees_due(table).items()}
    return collection if misdeal else collection | _payments_due(table)


def with_chips(table: BankedTable, events: Sequence[Event]) -> list[Event]:
    """A command's events, with what they mean for the chips."""
    has_tallies = bool(table.chips.of_round(table.number))
    inherited = decide.inherited(table, due(table)) if table.round.bets_closed and not has_tallies else []
    after = replace(table, chips=decide.applied(table.chips, [*inherited, *events]))
    for event in events:
        after = (
            replace(after, play=before_last_step(table)) if isinstance(event, e.Undone) else with_event(after, event)
        )
    if not (has_tallies or after.round.bets_closed):
        return decide.in_order(table, events, [])

    calls_no_more_bets = any(isinstance(event, e.BetsClosed) for event in events)
    just_read = {event.seat for event in events if isinstance(event, e.SeatRead)}
    just_paid = {spot_owner(after, w.seat, w.spot) for w in after.round.wagers if w.seat in just_read}

    def is_ordinary(tally: Tally, legs: Legs) -> bool:
        if tally.owner.is_fee:
            return calls_no_more_bets and BOX in legs
        if decide.said_not_moved(tally, events):
            return True
        # A seat that the dealer has gone past is easily missed, so a payment that appears there waits for an answer.
        return not tally.moved and (tally.owner in just_paid or tally.owner not in _payments_due(table))

    now_due = due(after, misdeal=isinstance(events[-1], closing.RoundVoided))
    about_chips = decide.instructions(after.chips, table.number, now_due, is_ordinary)
    return [*inherited, *decide.in_order(table, events, about_chips)]
