"""Between rounds: who takes the bank, and the ways to repeat the last round."""

from dataclasses import replace

from dealerassist.common.money import dollars
from dealerassist.common.refusal import Refusal
from dealerassist.screen.banked.collection import not_dropped
from dealerassist.screen.banked.money import Place
from dealerassist.screen.focus import Focus
from dealerassist.screen.view import BankedView, Button, Panel
from dealerassist.table import commands as c
from dealerassist.table.banked import betting, chips, rotation
from dealerassist.table.banked import commands as own
from dealerassist.table.banked.apply import with_events
from dealerassist.table.banked.prompt import without_wager
from dealerassist.table.banked.state import BankedTable

ROUNDS_SHOWN = 4


def panel(view: BankedView) -> Panel:
    table = view.table
    accepts = [
        view.offer(c.Accept(seat), str(seat), about="banks", names_seat=True) if seat in table.seats else None
        for seat in range(1, table.seat_count + 1)
    ]
    everyone_declines = None if table.round.unclaimed else view.offer(c.AllDecline(), "Everyone declines")
    shows = {
        "accepts": accepts if any(accepts) else [],
        "rounds": view.room.last_rounds(ROUNDS_SHOWN),
        "actions": [not_dropped(view) or everyone_declines, _same_as_last_round(view)],
    }
    return Panel("offer", "Which seat takes the bank?", shows, second=_same_again(view))


def _repeated(view: BankedView) -> BankedTable | None:
    """The table as "Same as last round" would leave it."""
    try:
        return with_events(view.table, betting.repeat(view.table, c.Repeat(), view.context))
    except Refusal:
        return None


def repeat(view: BankedView) -> Button | None:
    """The button beside the main one. With a new banker, it fills in every wager that has not been entered."""
    if view.table.round.bets_closed:
        return None
    return _same_as_last_round(view)


def _same_as_last_round(view: BankedView) -> Button | None:
    after = _repeated(view)
    if after is None:
        return None
    waiting = without_wager(after)
    onward = Place(1, waiting[0]).focus if waiting and after.round.banks else Focus()
    note = "fills what is not entered" if view.table.round.banker else _who_banks(view)
    return view.offer(c.Repeat(), "Same as last round", note, focus=onward)


def _same_again(view: BankedView) -> Button | None:
    after = _repeated(view)
    if after is None or without_wager(after):
        return None
    cents = chips.still_to_drop(after)
    note = f"{dollars(cents)} dropped, no more bets" if cents else "no more bets"
    button = view.offer(own.SameAgain(), "Same again", note)
    return button and replace(button, key=f"same-again:{cents}")


def _who_banks(view: BankedView) -> str:
    again = rotation.staying(view.table, view.context)
    assert again
    return f"{'all decline; ' if rotation.offered_every_hand(view.table) else ''}seat {again.seat} banks again"


def take_the_bank(view: BankedView) -> Button | None:
    table = view.table
    again = rotation.staying(table, view.context)
    hands = rotation.hands_banked(table, view.context, again.patron) if again else 0
    if table.round.unclaimed and hands < rotation.MAX_HANDS:
        return view.offer(c.NewGame(), "Start a new game", "so that any seat may bank")
    first = next((offer for offer in rotation.offers(table, view.context) if not offer.passed_over), None)
    if first is None or first.patron is None:
        return None
    label = f"Seat {first.seat} banks{' again' if first == again and hands else ''}"
    return view.offer(c.Accept(first.seat, first.patron), label, "with a new stake" if first == again else "")
