"""The panels that a round does not always need."""

from dataclasses import replace

from dealerassist.screen import buy_ins
from dealerassist.screen.focus import Focus
from dealerassist.screen.view import DONE, ENTRY, BaseView, Button, Panel, link
from dealerassist.table import commands as c
from dealerassist.table import floor_commands as f
from dealerassist.table.closing import MISDEALS

LAST_ROUNDS = 6


def last_rounds(view: BaseView) -> Panel:
    shows = {"rounds": view.room.last_rounds(LAST_ROUNDS)}
    return Panel("rounds", "Last rounds", shows, DONE if view.focus.panel else None)


def desk(view: BaseView, label: str, note: str = "") -> Button:
    return Button(label, note, href=view.room.address_of("floor-commands"))


def closed(view: BaseView) -> Panel:
    facts = ["This table is closed.", "To open it, count the tray, put a drop box on, and have a supervisor sign."]
    return Panel("notice", "Closed", {"facts": facts}, desk(view, "Open the table"))


def stopped() -> Panel:
    """It offers nothing that leads on to a deal."""
    facts = ["Tap a seat to empty it, or to take its money down.", "Play goes on as soon as that is put right."]
    return Panel("notice", "Play is stopped", {"facts": facts}, keeps_main=False, keeps_second=False)


def held(view: BaseView) -> Panel:
    facts = [f"The complaint: {view.table.hold}"]
    if view.table.opened:
        facts.append("A supervisor can enter hands here with their PIN: tap a seat.")
    return Panel("notice", "On hold", {"facts": facts}, desk(view, "The floor's decision"))


def more(view: BaseView, *own: Button | None) -> Panel:
    buttons = [
        link("Last rounds", Focus("rounds")),
        Button("Replay or correct", "a closed round", href=view.room.address_of("closed-rounds")),
        desk(view, "With the floor", "disputes, boxes, decks"),
        view.offer(f.Resume(None, 1), "") and link("After an outage", Focus("resume")),
        view.offer(c.Misdeal("exposed"), "") and link("Misdeal", Focus("misdeal")),
        *own,
        buy_ins.in_more(view),
        Button("Change a PIN", href=view.room.address_of("change-pin")),
        view.offer(c.Release(), "Leave the table"),
    ]
    return Panel("more", "More", {"buttons": [*filter(None, buttons)]}, DONE)


def misdeal(view: BaseView, but: str = "") -> Panel:
    reason = view.focus.reason
    reasons = [
        link(words, Focus("misdeal", reason=key), current=key == reason)
        for key, words in MISDEALS.items()
        if key != but
    ]
    confirm = view.offer(c.Misdeal(reason or ""), "Call the misdeal", "This cannot be undone", "danger")
    noted = view.offer(c.Misdeal(reason or "", "a note"), "Call the misdeal", "This cannot be undone", "danger")
    on_entry = noted and replace(noted, body=noted.body | {"note": ENTRY})
    shows = {"reasons": reasons, "needs_note": bool(noted and not confirm), "takes_note": bool(noted)}
    return Panel("misdeal", "Why is it a misdeal?", shows, confirm or link("Cancel", Focus()), on_entry)
