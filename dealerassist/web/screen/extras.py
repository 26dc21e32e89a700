"""The panels that a round does not always need."""

from dataclasses import replace

from flask import url_for

from dealerassist.service import reading
from dealerassist.table import commands as c
from dealerassist.table import floor_commands as f
from dealerassist.table import standing
from dealerassist.table.closing import MISDEALS
from dealerassist.table.prompt import changed_payments
from dealerassist.web.screen.focus import Focus
from dealerassist.web.screen.view import DONE, ENTRY, AnyView, Button, Panel, View, link

LAST_ROUNDS = 6


def last_rounds(view: AnyView, *actions: Button | None) -> Panel:
    rounds = reading.rounds(view.conn, view.table.id, LAST_ROUNDS)
    changes = () if view.focus.panel else changed_payments(view.table)
    shows = {"rounds": rounds, "changes": changes, "actions": actions}
    return Panel("rounds", "After the misdeal" if changes else "Last rounds", shows, DONE if view.focus.panel else None)


def collection(view: View) -> Panel:
    fees = standing.collection(view.table)
    by_seat = dict.fromkeys(sorted(seat for seat, _ in fees.spots), 0)
    for (seat, _), fee in fees.spots.items():
        by_seat[seat] += fee
    return Panel("collection", "Collection", {"by_seat": by_seat, "fees": fees})


def desk(view: AnyView, label: str, note: str = "") -> Button:
    return Button(label, note, href=url_for("rounds.desk", table=view.table.id))


def closed(view: AnyView) -> Panel:
    facts = ["This table is closed.", "To open it, count the tray, put a drop box on, and have a supervisor sign."]
    return Panel("notice", "Closed", {"facts": facts}, desk(view, "Open the table"))


def held(view: AnyView) -> Panel:
    facts = [f"The complaint: {view.table.hold}", "A supervisor can enter hands here with their PIN: tap a seat."]
    return Panel("notice", "On hold", {"facts": facts}, desk(view, "The floor's decision"))


def resume(view: View) -> Panel:
    """Who banked last on paper, and then for how many hands."""
    seat, seats = view.focus.then, sorted(view.table.play.seats)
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


def more(view: AnyView, *own: Button | None) -> Panel:
    buttons = [
        link("Last rounds", Focus("rounds")),
        Button("Replay or correct", "a closed round", href=url_for("rounds.listing", table=view.table.id)),
        desk(view, "With the floor", "disputes, boxes, decks"),
        view.offer(f.Resume(None, 1), "") and link("After an outage", Focus("resume")),
        view.offer(c.Misdeal("exposed"), "") and link("Misdeal", Focus("misdeal")),
        *own,
        Button("Change a PIN", href=url_for("login.pin_form")),
        view.offer(c.Release(), "Leave the table"),
    ]
    return Panel("more", "More", {"buttons": [*filter(None, buttons)]}, DONE)


def misdeal(view: AnyView, but: str = "") -> Panel:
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
