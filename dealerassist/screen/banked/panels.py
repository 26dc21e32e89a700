"""The panels of a banked table that a round does not always need."""

from dealerassist.screen.focus import Focus
from dealerassist.screen.view import BankedView, Panel, link
from dealerassist.table import floor_commands as f
from dealerassist.table.banked import live_ruling


def collection(view: BankedView) -> Panel:
    fees = live_ruling.collection(view.table)
    by_seat = dict.fromkeys(sorted(seat for seat, _ in fees.spots), 0)
    for (seat, _), fee in fees.spots.items():
        by_seat[seat] += fee
    return Panel("collection", "Collection", {"by_seat": by_seat, "fees": fees})


def resume(view: BankedView) -> Panel:
    """Who banked last on paper, and then for how many hands."""
    seat = view.focus.then
    seats = sorted(view.table.play.seats)
    if seat in seats:
        question = f"For how many hands running did seat {seat} bank?"
        buttons = [view.offer(f.Resume(seat, hands), label) for hands, label in ((1, "One hand"), (2, "Two hands"))]
    else:
        question = "Who banked last on paper?"
        buttons = [link(f"Seat {n}", Focus("resume", then=n), view.name(view.table.play.seats[n])) for n in seats]
    gone = view.offer(f.Resume(None, 1), "They have left")
    actions = [gone, None if view.table.resume_due else link("Nothing was on paper", Focus())]
    return Panel(
        "resume", "After an outage", {"question": question, "buttons": buttons, "actions": actions}, keeps_main=False
    )
