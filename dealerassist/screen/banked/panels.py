"""The panels of a banked table that a round does not always need."""

from typing import Literal

from dealerassist.screen.focus import Focus
from dealerassist.screen.language import tr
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
        question = tr("For how many hands running did seat {seat} bank?", seat=seat)
        buttons = [
            view.offer(f.Resume(seat, hands), label) for hands, label in ((1, tr("One hand")), (2, tr("Two hands")))
        ]
    else:
        question = tr("Who banked last on paper?")
        buttons = [
            link(tr("Seat {seat}", seat=n), Focus("resume", then=n), view.name(view.table.play.seats[n])) for n in seats
        ]
    gone = view.offer(f.Resume(None, 1), tr("They have left"))
    shows = {"question": question, "buttons": buttons}
    if view.table.resume_due:  # the floor has entered paper rounds, so there were some
        return Panel("resume", tr("After an outage"), shows | {"actions": [gone]}, keeps_main=False)
    # The tablet knows this answer by its style, since it sends no command.
    nothing = link(tr("Nothing was on paper"), Focus(), style="nothing-on-paper")
    line = tr("Were any rounds dealt on paper?")
    return Panel("resume", tr("After an outage"), shows | {"actions": [gone, nothing]}, line=line, keeps_main=False)
