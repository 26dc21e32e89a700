"""The panels that a round does not always need."""

from dataclasses import replace

from dealerassist.screen import buy_ins
from dealerassist.screen.focus import Focus
from dealerassist.screen.language import tr, words
from dealerassist.screen.view import DONE, ENTRY, BaseView, Button, Panel, link
from dealerassist.table import commands as c
from dealerassist.table import floor_commands as f
from dealerassist.table.closing import MISDEALS

LAST_ROUNDS = 6


def last_rounds(view: BaseView) -> Panel:
    shows = {"rounds": view.room.last_rounds(LAST_ROUNDS)}
    return Panel("rounds", tr("Last rounds"), shows, DONE if view.focus.panel else None)


def desk(view: BaseView, label: str, note: str = "") -> Button:
    return Button(label, note, href=view.room.address_of("floor-commands"))


def closed(view: BaseView) -> Panel:
    facts = [
        tr("This table is closed."),
        tr("To open it, count the tray, put a drop box on, and have a supervisor sign."),
    ]
    return Panel("notice", tr("Closed"), {"facts": facts}, desk(view, tr("Open the table")))


def stopped() -> Panel:
    """It offers nothing that leads on to a deal."""
    facts = [tr("Tap a seat to empty it, or to take its money down."), tr("Play goes on as soon as that is put right.")]
    return Panel("notice", tr("Play is stopped"), {"facts": facts}, keeps_main=False, keeps_second=False)


def held(view: BaseView) -> Panel:
    facts = [tr("The complaint: {complaint}", complaint=view.table.hold)]
    if view.table.opened:
        facts.append(tr("A supervisor can enter hands here with their PIN: tap a seat."))
    return Panel("notice", tr("On hold"), {"facts": facts}, desk(view, tr("The floor's decision")))


def more(view: BaseView, *own: Button | None) -> Panel:
    buttons = [
        link(tr("Last rounds"), Focus("rounds")),
        Button(tr("Replay or correct"), tr("a closed round"), href=view.room.address_of("closed-rounds")),
        desk(view, tr("With the floor"), tr("disputes, boxes, decks")),
        view.offer(f.Resume(None, 1), "") and link(tr("After an outage"), Focus("resume")),
        view.offer(c.Misdeal("exposed"), "") and link(tr("Misdeal"), Focus("misdeal")),
        *own,
        buy_ins.in_more(view),
        Button(tr("Change a PIN"), href=view.room.address_of("change-pin")),
        view.offer(c.Release(), tr("Leave the table")),
    ]
    return Panel("more", tr("More"), {"buttons": [*filter(None, buttons)]}, DONE)


def misdeal(view: BaseView, but: str = "") -> Panel:
    reason = view.focus.reason
    reasons = [
        link(words(label), Focus("misdeal", reason=key), current=key == reason)
        for key, label in MISDEALS.items()
        if key != but
    ]
    confirm = view.offer(c.Misdeal(reason or ""), tr("Call the misdeal"), tr("This cannot be undone"), "danger")
    noted = view.offer(c.Misdeal(reason or "", "a note"), tr("Call the misdeal"), tr("This cannot be undone"), "danger")
    on_entry = noted and replace(noted, body=noted.body | {"note": ENTRY})
    shows = {"reasons": reasons, "needs_note": bool(noted and not confirm), "takes_note": bool(noted)}
    return Panel("misdeal", tr("Why is it a misdeal?"), shows, confirm or link(tr("Cancel"), Focus()), on_entry)
