"""What is around every panel, at a table of either kind."""

from dealerassist.screen import buy_ins, to_move
from dealerassist.screen.felt import Drawing, with_alerts
from dealerassist.screen.focus import Focus
from dealerassist.screen.view import BaseView, Button, Panel, Screen, link
from dealerassist.table import floor_commands as f
from dealerassist.table.commands import Undo
from dealerassist.table.prompt import PromptText
from dealerassist.table.undo_wording import last_tap


def screen(
    view: BaseView,
    said: PromptText,
    felt: Drawing,
    panel: Panel,
    middle: Focus,
    second: Button | None,
    main: Button | None,
) -> Screen:
    """With the buttons that never move."""
    table = view.table
    here = view.focus.but(hello=None)
    call = view.offer(f.CallFloor(), "Call floor", focus=here)
    call = call or view.offer(f.AnswerCall(), "Floor called", "tap to cancel", focus=here, current=True)
    undo = panel.undo or buy_ins.undo(view)
    undo = undo or (view.offer(Undo(), "Undo", str(last_tap(table))) if table.steps else None)
    more = link("Back", Focus()) if here != Focus() else link("More", Focus("more"))
    marked = with_alerts(felt, view.alerts)
    beside_the_prompt = to_move.notice(view), buy_ins.row(view, panel)
    return Screen(said, marked, panel, middle, call, undo, more, panel.second or second, main, *beside_the_prompt)
