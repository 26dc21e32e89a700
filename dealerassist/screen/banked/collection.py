"""The panel that lists the collection while bets are open."""

from dealerassist.common.money import dollars
from dealerassist.screen.view import BankedView, Button, Panel
from dealerassist.table.banked import chips, live_ruling
from dealerassist.table.chips.commands import COLLECTION, ChipsNotMoved


def not_dropped(view: BankedView) -> Button | None:
    """For when no more bets was tapped too soon, and then undone."""
    tallies = view.table.chips.of_round(view.table.number).values()
    cents = -sum(sum(tally.assumed.values()) for tally in tallies if tally.owner.is_fee)
    return view.offer(ChipsNotMoved(COLLECTION), f"The {dollars(cents)} was not dropped") if cents else None


def panel(view: BankedView) -> Panel:
    fees = live_ruling.collection(view.table)
    by_seat = dict.fromkeys(sorted(seat for seat, _ in fees.spots), 0)
    for (seat, _), fee in fees.spots.items():
        by_seat[seat] += fee
    to_drop = chips.still_to_drop(view.table)
    denial = not_dropped(view)
    shows = {"by_seat": by_seat, "fees": fees, "to_drop": to_drop, "actions": [denial] if denial else []}
    return Panel("collection", "Collection", shows)
