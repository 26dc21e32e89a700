"""What is around every panel, at a table of either kind."""

from dataclasses import replace

from dealerassist.screen import buy_ins, to_move
from dealerassist.screen.felt import Drawing, with_alerts
from dealerassist.screen.focus import Focus
from dealerassist.screen.language import tr, tr_as, words
from dealerassist.screen.view import DONE, BaseView, Button, Panel, Screen, link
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
    call = view.offer(f.CallFloor(), tr("Call floor"), focus=here)
    call = call or view.offer(f.AnswerCall(), tr("Floor called"), tr("tap to cancel"), focus=here, current=True)
    undo = panel.undo or buy_ins.undo(view)
    undo = undo or (view.offer(Undo(), tr("Undo"), words(last_tap(table))) if table.steps else None)
    more = link(tr_as("return", "Back"), Focus()) if here != Focus() else link(tr("More"), Focus("more"))
    main = replace(DONE, label=tr("Done")) if main is DONE else main
    marked = with_alerts(felt, view.alerts)
    beside_the_prompt = to_move.notice(view), buy_ins.row(view, panel)
    return Screen(said, marked, panel, middle, call, undo, more, panel.second or second, main, *beside_the_prompt)
