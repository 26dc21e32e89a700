"""The panels of a banked table that a round does not always need."""

from typing import Literal

from dealerassist.screen.focus import Focus
from dealerassist.screen.view import BankedView, Panel, link
from dealerassist.table import floor_commands as f
from dealerassist.table.any_table import AnyTable
from dealerassist.table.banked.state import BankedTable


def when_to_ask_about_paper(table: AnyTable) -> Literal["now", "later", "never"]:
    """When a tablet that was cut off for long should open `resume`. Only a bank that rotates needs the answer."""
    if not isinstance(table, BankedTable) or table.rules.house_bank or not table.box:
        return "never"
    return "later" if table.round.opened or table.hold else "now"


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
    shows = {"question": question, "buttons": buttons}
    if view.table.resume_due:  # the floor has entered paper rounds, so there were some
        return Panel("resume", "After an outage", shows | {"actions": [gone]}, keeps_main=False)
    # The tablet knows this answer by its style, since it sends no command.
    nothing = link("Nothing was on paper", Focus(), style="nothing-on-paper")
    line = "Were any rounds dealt on paper?"
    return Panel("resume", "After an outage", shows | {"actions": [gone, nothing]}, line=line, keeps_main=False)
