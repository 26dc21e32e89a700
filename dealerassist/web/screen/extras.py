"""The panels that a round does not always need."""

from dataclasses import replace

from dealerassist.service import reading
from dealerassist.table import commands as c
from dealerassist.table import standing
from dealerassist.table.events import MISDEALS
from dealerassist.table.prompt import changed_payments
from dealerassist.web.screen.focus import Focus
from dealerassist.web.screen.view import DONE, ENTRY, Panel, View, link

LAST_ROUNDS = 6


def last_rounds(view: View) -> Panel:
    rounds = reading.rounds(view.conn, view.table.id, LAST_ROUNDS)
    actions = [None if view.table.round.unclaimed else view.offer(c.AllDecline(), "Everyone declines")]
    changes = () if view.focus.panel else changed_payments(view.table)
    shows = {"rounds": rounds, "changes": changes, "actions": actions}
    return Panel("rounds", "After the misdeal" if changes else "Last rounds", shows, DONE if view.focus.panel else None)


def collection(view: View) -> Panel:
    fees = standing.collection(view.table)
    by_seat = dict.fromkeys(sorted(seat for seat, _ in fees.spots), 0)
    for (seat, _), fee in fees.spots.items():
        by_seat[seat] += fee
    return Panel("collection", "Collection", {"by_seat": by_seat, "fees": fees})


def more(view: View) -> Panel:
    buttons = [
        link("Last rounds", Focus("rounds")),
        view.offer(c.Misdeal("exposed"), "") and link("Misdeal", Focus("misdeal")),
        view.offer(c.Withdraw(), "Banker withdraws"),
        view.offer(c.Release(), "Leave the table"),
    ]
    return Panel("more", "More", {"buttons": [*filter(None, buttons)]}, DONE)


def misdeal(view: View) -> Panel:
    reason = view.focus.reason
    reasons = [link(words, Focus("misdeal", reason=key), current=key == reason) for key, words in MISDEALS.items()]
    confirm = view.offer(c.Misdeal(reason or ""), "Call the misdeal", "This cannot be undone", "danger")
    noted = view.offer(c.Misdeal(reason or "", "a note"), "Call the misdeal", "This cannot be undone", "danger")
    on_entry = noted and replace(noted, body=noted.body | {"note": ENTRY})
    shows = {"reasons": reasons, "needs_note": bool(noted and not confirm), "takes_note": bool(noted)}
    return Panel("misdeal", "Why is it a misdeal?", shows, confirm or link("Cancel", Focus()), on_entry)
