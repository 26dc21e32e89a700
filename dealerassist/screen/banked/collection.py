"""The panel that lists the collection while bets are open."""

from dealerassist.screen.banked import house_turn
from dealerassist.screen.language import tr
from dealerassist.screen.view import BankedView, Button, Panel
from dealerassist.table.banked import chips
from dealerassist.table.chips.commands import COLLECTION, ChipsNotMoved
from dealerassist.table.parties import party_with_id


def not_dropped(view: BankedView) -> Button | None:
    """For when no more bets was tapped too soon, and then undone."""
    tallies = view.table.chips.of_round(view.table.number).values()
    cents = -sum(sum(tally.assumed.values()) for tally in tallies if tally.owner.is_fee)
    return (
        view.offer(ChipsNotMoved(COLLECTION), tr("The {amount:dollars} was not dropped", amount=cents))
        if cents
        else None
    )


def panel(view: BankedView) -> Panel:
    """What each seat, and the banks, have still to pay."""
    table = view.table
    dropped = chips.dropped(table)
    by_seat = dict.fromkeys((wager.seat for wager in table.round.wagers), 0)
    banks = 0
    for owner, fee in chips.fees(table).items():
        unpaid = max(0, fee - dropped.get(owner, 0))
        if seat := party_with_id(owner.party).seat:
            by_seat[seat] += unpaid
        else:
            banks += unpaid
    denial = not_dropped(view)
    shows = {
        "by_seat": by_seat,
        "banks": banks,
        "offers": house_turn.offers(view),
        "to_drop": chips.still_to_drop(table),
        "actions": [denial] if denial else [],
    }
    return Panel("collection", tr("Still to collect") if dropped else tr("Collection"), shows)
